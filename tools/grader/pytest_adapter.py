"""The module that `pytest --solution` collects: one test for each result of the grader."""

import warnings
from pathlib import Path

import pytest

from common.terminal import escape_unprintable
from grader.assignments import is_class
from grader.discovery.search import find_submissions
from grader.execution.supervisor import grade_own_files
from grader.output.report import list_failure_lines
from grader.results import FAILING, CheckResult, Grade, Status


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Grade the solution, and give test_check a case for each result."""
    target = Path(metafunc.config.getoption("--solution")).expanduser()
    try:
        submissions = [submission for submission in find_submissions(target).submissions
                       if not submission.is_table_only]
    except (OSError, ValueError) as error:
        pytest.fail(str(error), pytrace=False)
    if is_class(submissions):
        pytest.fail(f"{target}: holds several files for one assignment. Name one of them, or use "
                    "`ai50 test`.", pytrace=False)

    cases = []
    for grade in grade_own_files(submissions):
        name = Path(grade.submission.path).name
        cases += [pytest.param(grade, result, id=f"{name}-{result.check.name}")
                  for result in grade.results] or [pytest.param(grade, None, id=name)]
    metafunc.parametrize("grade, result", cases)


def test_check(grade: Grade, result: CheckResult | None) -> None:
    if result is None:
        pytest.fail(f"not graded: {grade.error}", pytrace=False)
    if result is grade.results[0]:
        for advice in grade.advice:
            warnings.warn(f"Advice: {advice}", stacklevel=1)
    if result.status == Status.BLOCKED:
        pytest.skip(f"waits for {result.details}")
    if result.status in FAILING:
        lines = [f"{result.check.function}: {result.check.title}", *list_failure_lines(result)]
        pytest.fail("\n".join(map(escape_unprintable, lines)), pytrace=False)
