"""The result of one check, and the grade that a submission's results add up to."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from .assignments import Submission


class Status(StrEnum):
    """The outcomes of a check."""

    PASSED = "passed"
    ADVICE = "advice"  # Passed, with advice
    FAILED = "failed"
    UNIMPLEMENTED = "unimplemented"  # The function is still the starter file's stub.
    BLOCKED = "blocked"  # A check that this one depends on has not passed.


PASSING = Status.PASSED, Status.ADVICE
FAILING = Status.FAILED, Status.UNIMPLEMENTED


class CheckInfo(NamedTuple):
    """What identifies a check in a report."""

    name: str
    function: str
    title: str
    is_given: bool  # Not about a function that the student writes


class CheckResult(NamedTuple):
    """The outcome of one check."""

    check: CheckInfo
    status: Status
    details: str = ""  # For a blocked check, the name of the function that blocks it
    hint: str = ""
    measurement: str = ""  # For the end of the report
    is_interrupted: bool = False  # By a timeout, the memory limit or a crash


def filter_by_status(results: Iterable[CheckResult], *statuses: Status) -> list[CheckResult]:
    """Return the `results` that have one of `statuses`."""
    return [result for result in results if result.status in statuses]


class Grade(NamedTuple):
    """A submission's results or, in `error`, the reason that it was not graded."""

    submission: Submission
    results: tuple[CheckResult, ...] = ()
    error: str = ""
    is_library_missing: bool = False

    @property
    def is_passing(self) -> bool:
        """Whether the submission passed, with or without advice."""
        return not self.error and not filter_by_status(self.results, *FAILING)

    @property
    def advice(self) -> list[str]:
        """The advice on the file, and then on its directory."""
        advised = filter_by_status(self.results, Status.ADVICE)
        return [*(result.details for result in advised), *self.submission.advice]

    @property
    def verdict(self) -> str:
        """The outcome of the whole submission."""
        if self.error:
            return "not graded"
        if not self.is_passing:
            return "failed"
        return "passed with advice" if self.advice else "passed"

    def count_parts(self) -> tuple[int, int]:
        """Return how many parts pass all their checks, and the total.

        Each function that the student writes is a part, and so is the program as a whole.
        """
        assert self.submission.assignment
        functions = self.submission.assignment.signatures
        failing_parts = {result.check.function if result.check.function in functions else "program"
                         for result in self.results if result.status not in PASSING}
        part_count = len(functions) + 1
        return part_count - len(failing_parts), part_count
