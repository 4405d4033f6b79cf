"""`make test`: check the three submission files of this clone, whoever wrote them.

It runs the course's worked examples and the grader's checks, and prints them in that order.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO

from common.exits import handle_errors
from grader.assignments import ASSIGNMENTS
from grader.discovery.search import find_submissions
from grader.execution.supervisor import grade_own_files
from grader.output.report import format_report

ROOT = Path(__file__).resolve().parent.parent

# How long the examples may go on after the grader's checks. Reading gtsrb can take minutes on a
# slow disk, but if the grader had to interrupt a function, the examples probably hang too.
EXAMPLES_TIMEOUT_SECONDS = 900
INTERRUPTED_TIMEOUT_SECONDS = 10


def main() -> None:
    """Exit with status 1 if a worked example or a check fails."""
    argparse.ArgumentParser(description=__doc__).parse_args()
    with handle_errors(), tempfile.TemporaryFile() as log:
        submissions = [submission for name, assignment in ASSIGNMENTS.items() for submission
                       in find_submissions(ROOT / name / assignment.filename).submissions]
        print("The course's worked examples", flush=True)
        # Both parts spend most of their time importing libraries, so they run in parallel.
        with start_examples(log) as examples:
            try:
                grades = grade_own_files(submissions)
                interrupted = any(result.is_interrupted
                                  for grade in grades for result in grade.results)
                examples.wait(INTERRUPTED_TIMEOUT_SECONDS if interrupted
                              else EXAMPLES_TIMEOUT_SECONDS)
                timeout_message = ""
            except subprocess.TimeoutExpired:
                timeout_message = "\nStopped, because an example did not end.\n"
            finally:
                examples.kill()
        log.seek(0)
        print(log.read().decode(errors="replace").replace("\r\n", "\n") + timeout_message)

        print("The grader's checks")
        names = [Path(grade.submission.path).relative_to(ROOT).as_posix() for grade in grades]
        for name, grade in zip(names, grades, strict=True):
            print(f"\n{format_report(name, grade)}")
        verdicts = [f"{name} {grade.verdict}" for name, grade in zip(names, grades, strict=True)]
        examples_verdict = "failed" if examples.returncode else "passed"
        print(f"\nThe worked examples {examples_verdict}; {'; '.join(verdicts)}.")

    # Shopping and Nim can be checked on a Python that has no TensorFlow.
    has_failure = any(not grade.is_passing and not grade.is_library_missing for grade in grades)
    sys.exit(1 if examples.returncode or has_failure else 0)


def start_examples(log: IO[bytes]) -> subprocess.Popen[bytes]:
    """Start pytest on the worked examples, with its output going to `log`."""
    test_paths = [f"tests/test_{name}.py" for name in [*ASSIGNMENTS, "lectures"]]
    variables = {"KERAS_BACKEND": "tensorflow", "MPLBACKEND": "Agg", "PYTHONIOENCODING": "utf-8"}
    return subprocess.Popen(
        [sys.executable, "-m", "pytest", "--no-header", "--tb=no", "--disable-warnings",
         "--continue-on-collection-errors", *test_paths],
        cwd=ROOT, env=os.environ | variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log)


if __name__ == "__main__":
    main()
