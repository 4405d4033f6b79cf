"""Summarise each grade as one row of cells, and a class as a table for the terminal."""

from common.terminal import escape_unprintable

from ..results import FAILING, PASSING, Grade, Status, filter_by_status
from .report import list_failure_lines, list_notes

TERMINAL_COLUMNS = "Verdict", "Score", "Checks passed", "Fix first"


def format_check_count(grade: Grade) -> str:
    """Return how many checks passed, such as "12 of 18, 3 waiting".

    All checks of the given code count as one, so every file of an assignment has the same total.
    """
    given = [result for result in grade.results if result.check.is_given]
    worst = filter_by_status(given, *FAILING) or filter_by_status(given, Status.BLOCKED) or given
    counted = [*(result for result in grade.results if not result.check.is_given), *worst[:1]]
    passed = f"{len(filter_by_status(counted, *PASSING))} of {len(counted)}"
    blocked_count = len(filter_by_status(counted, Status.BLOCKED))
    return f"{passed}, {blocked_count} waiting" if blocked_count else passed


def summarise_grade(grade: Grade) -> dict[str, str]:
    """Return the cells of `grade` by heading. If it was not graded, it has no score."""
    cells = {"Verdict": grade.verdict, "Checks passed": "", "Fix first": grade.error,
             "Details": "", "Score": "", "Parts passed": ""}
    details = list_notes(grade)
    if not grade.error:
        passed_count, part_count = grade.count_parts()
        cells["Checks passed"] = format_check_count(grade)
        cells["Score"] = str(round(100 * passed_count / part_count))
        cells["Parts passed"] = f"{passed_count} of {part_count}"
    if failures := filter_by_status(grade.results, *FAILING):
        first = failures[0]
        if first.status == Status.FAILED:
            cells["Fix first"] = f"{first.check.function}: {first.check.title}"
            details = list_failure_lines(first) + details
        else:
            cells["Fix first"] = f"{first.check.function}: {first.details}"
    cells["Details"] = " | ".join(" ".join(line.split()) for line in details)
    return {heading: escape_unprintable(cell) for heading, cell in cells.items()}


def format_table(named_grades: list[tuple[str, Grade]]) -> str:
    """Return a row for each name and grade, in aligned columns, and the number that passed."""
    rows = [["Submission", *TERMINAL_COLUMNS]]
    for name, grade in named_grades:
        cells = summarise_grade(grade)
        rows.append([escape_unprintable(name), *(cells[heading] for heading in TERMINAL_COLUMNS)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
    passed_count = sum(grade.is_passing for _, grade in named_grades)
    return "\n".join([*lines, "", f"{passed_count} of {len(named_grades)} passed."])
