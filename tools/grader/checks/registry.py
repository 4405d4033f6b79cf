"""Declare a function as a check. Its docstring is its line in the report."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..results import CheckInfo
from .context import CheckContext

BEFORE_SUBMITTING = "before you hand it in"  # The report's heading for checks of the whole file

type CheckBody = Callable[[CheckContext], str | None]


class Check(NamedTuple):
    """One property of one function."""

    info: CheckInfo
    target: str  # The qualified name of the function under test, such as NimAI.get_q_value
    body: CheckBody
    dependencies: Sequence[Check] = ()
    on_blocked: CheckBody | None = None


def define_check(target: str, *, dependencies: Sequence[Check] = (), is_given: bool = False,
                 on_blocked: CheckBody | None = None) -> Callable[[CheckBody], Check]:
    """Declare a check of `target`, which may return a measurement for the end of the report.

    The check is blocked unless its `dependencies` pass; `on_blocked` may then still return the
    measurement. If `is_given`, it checks the course's code, and is listed only with a finding.
    """
    def create_check(body: CheckBody) -> Check:
        info = CheckInfo(body.__name__, target.removeprefix("NimAI."), body.__doc__ or "", is_given)
        return Check(info, target, body, dependencies, on_blocked)

    return create_check
