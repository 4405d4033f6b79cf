"""Check a student's shopping.py, nim.py or traffic.py, or those of a whole class.

On Linux, the code runs in a sandbox. Elsewhere it runs with your rights, so a class is refused
unless you pass --no-sandbox.

example: ai50 test path/to/nim
example: ai50 test submissions.zip --csv grades.csv --reports reports
"""

import argparse
import os
import shlex
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from posixpath import basename
from typing import TYPE_CHECKING

from common.exits import handle_errors
from common.terminal import escape_unprintable
from grader.assignments import Submission, is_class
from grader.discovery.lms import NAME_PATTERNS
from grader.discovery.search import find_submissions
from grader.execution.sandbox import get_unavailability_reason
from grader.execution.supervisor import DEFAULT_TIMEOUT_SECONDS, Limits, grade_submissions
from grader.output.report import format_report
from grader.output.report_files import ReportWriter
from grader.output.summary import format_table
from grader.results import Grade

if TYPE_CHECKING:
    from grader.output.gradebook import Gradebook


def main() -> None:
    """Print reports or a table, and exit with status 1 unless every submission passes."""
    options = parse_arguments()
    with handle_errors():
        if not 1 <= options.seconds <= 86400:
            raise ValueError(f"--seconds must be from 1 to 86400, not {options.seconds}")
        output_paths = [path for path in (options.csv, options.reports) if path]
        discovery = find_submissions(options.target, output_paths, options.lms)
        show_table = bool(options.lms) or is_class(discovery.submissions)
        limits = Limits(choose_sandbox(options.no_sandbox, show_table), options.seconds)
        gradebook = open_gradebook(options.csv) if options.csv else None
        report_writer = ReportWriter(options.reports) if options.reports else None

        root = options.target.resolve().as_posix()
        has_table = show_table or gradebook
        submissions = [submission for submission in discovery.submissions
                       if has_table or not submission.is_table_only]
        grades = grade_and_save(submissions, limits, gradebook, report_writer, root, show_table)

        named_grades = [(shorten_path(grade.submission.path, root), grade) for grade in grades]
        if show_table:
            print(format_table(named_grades))
            footer = list_table_notes(grades, discovery.other_paths, root, options)
        else:
            print("\n\n".join(format_report(name, grade) for name, grade in named_grades))
            footer = [f"{shorten_path(submission.path, root)} was not graded. {submission.error}"
                      for submission in discovery.submissions
                      if submission not in submissions and not submission.path.endswith("/")]
        for line in footer + (gradebook.change_messages if gradebook else []):
            print(escape_unprintable(line))
        sys.stdout.flush()
        if save_error := format_save_error(gradebook, report_writer):
            raise ValueError(save_error)
    sys.exit(0 if all(grade.is_passing for grade in grades) else 1)


def parse_arguments() -> argparse.Namespace:
    """Return the command line's options."""
    def parse_path(text: str) -> Path:
        return Path(os.path.expanduser(text))

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", nargs="?", default=".", type=parse_path, metavar="PATH",
                        help="a student's work or a class's, perhaps zipped (default: .)")
    parser.add_argument("--csv", type=parse_path, metavar="FILE",
                        help="add or update a row for each submission in this table")
    parser.add_argument("--reports", type=parse_path, metavar="DIRECTORY",
                        help="write each submission's full report into this directory")
    parser.add_argument("--lms", choices=NAME_PATTERNS, default="",
                        help="read each student's name and ID from this site's file names")
    parser.add_argument("--seconds", type=int, default=DEFAULT_TIMEOUT_SECONDS, metavar="N",
                        help="the timeout for one call of a function (default: %(default)s)")
    parser.add_argument("--no-sandbox", action="store_true",
                        help="run the code with your rights: it can read and change your files")
    return parser.parse_args()


def choose_sandbox(is_disabled: bool, is_required: bool) -> bool:
    """Return whether to use the sandbox, or raise ValueError if it `is_required` but missing."""
    if is_disabled:
        return False
    reason = get_unavailability_reason()
    if reason and is_required:
        raise ValueError(
            f"a class is graded only in the sandbox, and this computer has none ({reason}). "
            "Without it, students' code can read and change your files. Grade on Linux 6.7 or "
            "later, name one file, or pass --no-sandbox if you trust all of the code")
    return not reason


def open_gradebook(path: Path) -> Gradebook:
    """Return the gradebook at `path`. Its lock is slow to import, so only --csv pays for it."""
    from grader.output.gradebook import Gradebook

    return Gradebook(path)


def shorten_path(path: str, root: str) -> str:
    """Return `path` relative to `root`, the path that was given."""
    return basename(path) if path == root else path.removeprefix(f"{root}/")


def grade_and_save(submissions: list[Submission], limits: Limits, gradebook: Gradebook | None,
                   report_writer: ReportWriter | None, root: str,
                   show_progress: bool) -> list[Grade]:
    """Return the grades of `submissions`, sorted by path. Each is saved as soon as it arrives."""
    if show_progress:
        mode = "in a sandbox" if limits.use_sandbox else "with your rights"
        print(f"Grading {len(submissions)} submissions. Their code runs {mode}.", file=sys.stderr)
    grades: list[Grade] = []
    try:
        with closing(grade_submissions(submissions, limits)) as batches:
            for batch in batches:
                grades += batch
                for writer in filter(None, [gradebook, report_writer]):
                    writer.save_grades(batch)
                if show_progress:
                    name = escape_unprintable(shorten_path(batch[-1].submission.path, root))
                    print(f"[{len(grades)}/{len(submissions)}] {name}", file=sys.stderr)
    finally:
        if gradebook and grades:
            gradebook.finish_saving()
        if len(grades) < len(submissions) and (gradebook or report_writer):
            outcome = format_save_error(gradebook, report_writer) or (
                f"Stopped. {len(grades)} of {len(submissions)} were saved.")
            for line in [*(gradebook.change_messages if gradebook else []), outcome]:
                print(escape_unprintable(line), file=sys.stderr)
    return sorted(grades, key=lambda grade: grade.submission.path)


def format_save_error(gradebook: Gradebook | None, report_writer: ReportWriter | None) -> str:
    """Return what could not be saved as one line, or an empty string."""
    errors = [gradebook.error] if gradebook and gradebook.error else []
    if report_writer and report_writer.errors:
        errors.append(f"{report_writer.errors[0]}. Unsaved reports: {len(report_writer.errors)}")
    return "; ".join(errors)


def list_table_notes(grades: list[Grade], other_paths: list[str], root: str,
                     options: argparse.Namespace) -> list[str]:
    """Return the lines below a table, on all that its rows leave out."""
    notes = Counter(grade.submission.note for grade in grades if grade.submission.note)
    lines = [f"Graded under another name: {count}. {note}" for note, count in notes.items()]
    if other_paths:
        names = ", ".join(shorten_path(path, root) for path in other_paths)
        lines.append(f"Not a submission: {names}.")
    if options.lms and (count := sum(not grade.submission.upload for grade in grades)):
        lines.append(f"Rows whose names are not in the format of --lms {options.lms}: {count}.")
    if graded := [grade for grade in grades if not grade.error]:
        example = min(graded, key=lambda grade: grade.is_passing)
        path = (options.target / shorten_path(example.submission.path, root)).as_posix()
        lines.append(f"For one file's full report, name it: ai50 test {shlex.quote(path)}")
    return lines


if __name__ == "__main__":
    main()
