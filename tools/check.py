"""Run the course's own check50 and style50 on a clean copy of your files.

check50 refuses a directory of over 10,000 files, so it cannot run beside gtsrb/. The copy holds
only what the course's servers receive: the assignment's file, and Traffic's README.md.

example: ai50 check path/to/nim
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from posixpath import basename, dirname

from common.exits import handle_errors
from common.terminal import escape_unprintable
from grader.assignments import Submission, format_missing_library
from grader.discovery.search import find_submissions

ROOT = Path(__file__).resolve().parent.parent
SLUG = "ai50/projects/2024/x"
MARKS = {True: ":)", False: ":(", None: ":|"}
LIBMAGIC_REMEDY = ("style50 needs the system library libmagic. On macOS, run: brew install "
                   "libmagic. On Debian or Ubuntu, run: sudo apt install libmagic1")

# check50 3.5 fails every check under "forkserver", which is Linux's default from Python 3.14.
CHECK50_SCRIPT = """
import multiprocessing
from check50.__main__ import main
multiprocessing.set_start_method({start_method!r})
main()
"""


@handle_errors()
def main() -> None:
    """Exit with status 1 unless every check passes. Style counts only in this clone's files."""
    options = parse_arguments()
    if sys.platform == "win32":
        raise ValueError("check50 does not run on Windows. Use `ai50 test` here, and check50 in "
                         "WSL or at https://cs50.dev")
    if not (find_spec("check50") and find_spec("style50")):
        raise ValueError("this needs the course's tools: python -m pip install check50 style50")

    outcomes, has_style_error = [], False
    for submission in [found for path in options.paths for found in list_submissions(path)]:
        print(escape_unprintable(os.path.relpath(submission.path)))
        if problem := find_problem(submission):
            print(f":( {escape_unprintable(problem)}\n")
            outcomes.append(False)
            continue
        with tempfile.TemporaryDirectory(prefix="ai50-") as temporary_directory:
            path = Path(temporary_directory, "copy", basename(submission.path))
            path.parent.mkdir()
            submission.copy_to(path.parent)
            outcomes += run_check50(path, options.checks)
            score = run_style50(path)
        if Path(submission.path) == ROOT / path.stem / path.name and score != 1:
            has_style_error = True
    print(f"{sum(outcomes)} of {len(outcomes)} checks passed.")
    if has_style_error:
        raise ValueError("a model answer must score 1 for style")
    sys.exit(0 if all(outcomes) else 1)


def parse_arguments() -> argparse.Namespace:
    """Return the command line's options."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", default=["."], metavar="PATH",
                        help="where your shopping.py, nim.py or traffic.py is (default: .)")
    parser.add_argument("--checks", metavar="DIR",
                        help="a copy of the course's checks, to run without a network")
    return parser.parse_args()


def list_submissions(path: str) -> list[Submission]:
    """Return the submissions at `path`, except for other versions beside a correctly named file."""
    def get_required_path(submission: Submission) -> str:
        assert submission.assignment
        return f"{dirname(submission.path)}/{submission.assignment.filename}"

    discovery = find_submissions(Path(os.path.expanduser(path)))
    submissions = [submission for submission in discovery.submissions if submission.assignment]
    paths = {submission.path for submission in submissions}
    return [submission for submission in submissions
            if get_required_path(submission) not in paths - {submission.path}]


def find_problem(submission: Submission) -> str:
    """Return why check50 cannot run on `submission`, or an empty string."""
    assert submission.assignment
    if "tensorflow" in submission.assignment.libraries and not find_spec("tensorflow"):
        return f"{submission.assignment.filename} {format_missing_library('tensorflow')}"
    return submission.error or submission.note


def build_check50_command(assignment_name: str, checks: str | None,
                          start_method: str = "fork") -> list[str]:
    """Return Python's arguments for check50, with the course's checks or the copy in `checks`."""
    source = ["--local", f"{SLUG}/{assignment_name}"]
    if checks:
        directory = Path(os.path.expanduser(checks), assignment_name)
        if not directory.is_dir():
            raise ValueError(f"{checks}: holds no directory of checks named {assignment_name}")
        source = ["--dev", str(directory.resolve())]
    return ["-c", CHECK50_SCRIPT.format(start_method=start_method), *source, "-o", "json"]


def run_check50(path: Path, checks: str | None) -> list[bool]:
    """Print check50's line for each check of the file at `path`, and return whether each passed."""
    # "spawn" gives the file real standard streams, as the course's servers do. What it prints
    # then goes to check50's standard output, so the results need a file of their own.
    results_path = path.parent.with_name("results.json")
    command = build_check50_command(path.stem, checks, start_method="spawn")
    process = run_python(path.parent, *command, "--output-file", str(results_path))
    try:
        report = json.loads(results_path.read_bytes())
    except OSError, ValueError:
        report = {"error": {"value": get_last_line(process.stderr)}}
    if "error" in report:
        remedy = "" if checks else " It needs git and a network, or else --checks DIR."
        message = " ".join(str(report["error"]["value"]).split())
        print(f":( check50 could not run.{remedy} It says: {escape_unprintable(message)}")
        return [False]

    for result in report["results"]:
        print(MARKS[result["passed"]], result["description"])
        if not result["passed"]:
            print("   ", escape_unprintable(result["cause"]["rationale"]))
    return [bool(result["passed"]) for result in report["results"]]


def run_style50(path: Path) -> float | None:
    """Print and return style50's score of the file at `path`, or print why it has none."""
    process = run_python(path.parent, "-m", "style50", "-o", "json", path.name)
    try:
        [result] = json.loads(process.stdout)["files"]
    except ValueError:
        reason = get_last_line(process.stderr)
        result = {"error": LIBMAGIC_REMEDY if "libmagic" in reason else f"style50 failed: {reason}"}
    if "error" in result:
        print(f"Style: no score. {escape_unprintable(result['error'])}\n", flush=True)
        return None

    score: float = result["score"]
    rounded_down = math.floor(round(score * 100, 6)) / 100  # Only a perfect score shows as 1.00.
    remedy = f" To see why, run: style50 {path.name}" if score < 1 else ""
    print(f"Style: {rounded_down:.2f} of 1.{remedy}\n", flush=True)
    return score


def run_python(directory: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    """Run Python in `directory`, and capture its output."""
    return subprocess.run([sys.executable, "-P", *arguments], cwd=directory, text=True,
                          errors="replace", stdin=subprocess.DEVNULL, capture_output=True)


def get_last_line(text: str) -> str:
    """Return the last line of `text` that is not blank."""
    return text.strip().rpartition("\n")[2]


if __name__ == "__main__":
    main()
