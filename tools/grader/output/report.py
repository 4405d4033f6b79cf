"""Format one submission's grade for the student who wrote it."""

import textwrap
from itertools import groupby

from common.terminal import escape_unprintable

from ..results import CheckResult, Grade, Status, filter_by_status

MARKS = {Status.PASSED: "ok", Status.ADVICE: "note", Status.FAILED: "FAIL", Status.BLOCKED: "wait"}
LINE_WIDTH = 100


def list_notes(grade: Grade) -> list[str]:
    """Return the advice, the measurements and the note that end the report of `grade`."""
    notes = [*(f"Advice: {advice}" for advice in grade.advice),
             *(result.measurement for result in grade.results), grade.submission.note]
    return [note for note in notes if note]


def list_failure_lines(result: CheckResult) -> list[str]:
    """Return the details and the hint of a failed `result`."""
    lines = result.details.splitlines()
    if result.hint:
        lines.append(f"Hint:     {result.hint}")
    return lines


def format_report(name: str, grade: Grade, explain_all: bool = False) -> str:
    """Return a line for each check, and then the first failure, or all if `explain_all`."""
    lines = [f"{escape_unprintable(name)}: {grade.verdict}", *list_check_lines(grade)]
    if grade.error:
        lines.append(wrap_line(grade.error, 2, 2))
    failures = filter_by_status(grade.results, Status.FAILED)
    for index, failure in enumerate(failures if explain_all else failures[:1]):
        heading = "Then fix" if index else "Fix first"
        lines += ["", f"{heading}: {failure.check.function} ({failure.check.title})"]
        lines += [wrap_line(line, 2, 12) for line in list_failure_lines(failure)]
    for note in list_notes(grade):
        text, *commands = note.split("\n")  # A command is never wrapped.
        lines += ["", wrap_line(text, 0, 2), *(f"    {command}" for command in commands)]
    return "\n".join(map(escape_unprintable, "\n".join(lines).split("\n")))


def list_check_lines(grade: Grade) -> list[str]:
    """Return the checks by function. One of the given code is listed only with a finding."""
    listed = [result for result in grade.results if not result.check.is_given
              or result.status not in (Status.PASSED, Status.BLOCKED)]
    lines = []
    for function, group in groupby(listed, lambda result: result.check.function):
        results = list(group)
        if results[0].status == Status.UNIMPLEMENTED:
            lines.append(f"  {function}: {results[0].details}")
        elif filter_by_status(results, Status.BLOCKED) != results:
            lines.append(f"  {function}")
            lines += [f"    {MARKS[result.status]:6}{result.check.title}" for result in results]
        elif not results[0].details.endswith(".py"):  # A failed import blocks every function.
            lines.append(f"  {function}: waits for {results[0].details}")
    return lines


def wrap_line(text: str, indent: int, hanging_indent: int) -> str:
    """Wrap `text` to LINE_WIDTH."""
    return textwrap.fill(escape_unprintable(text), LINE_WIDTH, initial_indent=" " * indent,
                         subsequent_indent=" " * hanging_indent, break_on_hyphens=False)
