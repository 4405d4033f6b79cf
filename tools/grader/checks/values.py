"""Compare and format whatever a submission returns, without raising an exception."""

import textwrap
from collections.abc import Callable
from typing import Any


class Description(str):
    """A result described in words, which a report shows without quotes."""


def evaluate_or_none(expression: Callable[[], Any]) -> Any:
    """Return the value of `expression`, or None if it raises an exception."""
    try:
        return expression()
    except Exception:
        return None


def is_close(actual: Any, expected: Any, tolerance: float = 1e-9) -> bool:
    """Return whether `actual` is within `tolerance` of the number or sequence `expected`."""
    if isinstance(expected, list | tuple):
        return bool(evaluate_or_none(lambda: len(actual) == len(expected) and all(
            is_close(*pair, tolerance) for pair in zip(actual, expected, strict=True))))
    return bool(evaluate_or_none(
        lambda: bool(abs(actual - expected) <= tolerance * max(1, abs(expected)))))


def format_value(value: object) -> str:
    """Return `value` as one line of limited length."""
    if isinstance(value, Description):
        return value
    return textwrap.shorten(repr(value), 250, placeholder=" ...")


def round_value(value: Any) -> Any:
    """Round a number, or a tuple of numbers, to six decimals."""
    return tuple(map(round_value, value)) if isinstance(value, tuple) else round(value, 6)
