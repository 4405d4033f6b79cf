"""What a check uses to call the submission, and to report the expected and the actual result."""

import functools
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, BinaryIO, NoReturn, TextIO

from .exceptions import (
    ANSI_FORMATTING,
    CapturedException,
    CheckFailure,
    InputRequested,
    raise_if_not_gradable,
)
from .values import format_value, is_close, round_value

type Function = Callable[..., Any]
type Mistakes = Iterable[tuple[str, Function]]  # Each hint, with a function that makes its mistake
type Hints = Mapping[str, object]  # Each hint, with its condition or a function that evaluates it

PLAIN_DIRECTORY = Path(__file__).resolve().parents[2] / "plain"
RETURNS_NONE = "The result is None. Is a `return` missing, or does it return a value that is None?"


@functools.cache
def load_reference(name: str) -> ModuleType:
    """Return the plain solution of the assignment `name`, which gives the expected results."""
    path = PLAIN_DIRECTORY / f"{name}.py"
    module = ModuleType(name)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


class CheckContext:
    """One check's copy of the submission, at `path`, in an otherwise empty directory."""

    module: ModuleType  # Freshly imported for this check

    def __init__(self, path: Path, output_file: BinaryIO, on_call: Callable[[], None]) -> None:
        self.path = path
        self.output_file = output_file  # The standard output of the latest call
        self.on_call = on_call  # Restarts the timeout
        self.streams: list[TextIO] = []

    @functools.cached_property
    def code(self) -> CodeType:
        """The compiled submission. Reading it may raise SyntaxError."""
        return compile(self.path.read_bytes(), self.path, "exec")

    def import_submission(self, code: CodeType | None = None, register: bool = True) -> ModuleType:
        """Execute the submission, or `code`, as a new module; in sys.modules if `register`."""
        module = ModuleType(self.path.stem)
        module.__file__ = str(self.path)
        sys.modules.pop(module.__name__, None)
        if register:
            sys.modules[module.__name__] = module
        exec(code or self.code, vars(module))
        return module

    def reset_streams(self) -> None:
        """Give the submission new standard streams, which it may wrap or close."""
        output_descriptor = os.dup(self.output_file.fileno())
        sys.stdout = os.fdopen(output_descriptor, "a", encoding="utf-8", errors="replace")
        sys.stderr = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
        self.streams += [sys.stdout, sys.stderr]

    def close(self) -> None:
        """Close the streams that reset_streams opened."""
        for stream in self.streams:
            with suppress(ValueError, OSError):  # The submission may have detached it.
                stream.close()

    def read_output(self) -> str:
        """Return the last 100 KB that the latest call printed."""
        with suppress(ValueError):  # The submission may have closed the stream.
            sys.stdout.flush()
        self.output_file.seek(max(0, self.output_file.seek(0, os.SEEK_END) - 100_000))
        return self.output_file.read().decode(errors="replace")

    def quote_output(self) -> list[str]:
        """Return report lines for the last three lines that the latest call printed."""
        lines = map(str.strip, ANSI_FORMATTING.sub("", self.read_output()).splitlines())
        return [f"Printed:  {line[:85]}" for line in lines if line][-3:]

    def quote_line(self, line_number: int) -> str:
        """Return the report line that quotes the submission at `line_number`."""
        lines = self.path.read_text("utf-8-sig", "replace").split("\n")
        text = lines[line_number - 1].strip() if line_number <= len(lines) else ""
        return f"At:       {self.path.name}, line {line_number}: {text[:200]}"

    def quote_exception(self, captured: CapturedException, frame_index: int = -1) -> list[str]:
        """Return report lines for an exception, with its location in the submission."""
        lines = [f"Got:      {format_value(captured)}"]
        if captured.frames:
            lines.append(self.quote_line(captured.frames[frame_index][1]))
        return lines

    def capture_exception(self, error: BaseException) -> CapturedException:
        """Return `error` as a result, unless it means that the submission cannot be graded."""
        raise_if_not_gradable(error, self.path)
        return CapturedException(error, self.path)

    def call_submission(self, function: Function, *arguments: Any, **keywords: Any) -> Any:
        """Return the result of `function` or a CapturedException. The call has its own timeout."""
        with suppress(ValueError):
            sys.stdout.flush()
        if self.output_file.seek(0, os.SEEK_END):
            self.output_file.truncate(0)
        self.on_call()
        try:
            return function(*arguments, **keywords)
        except (Exception, SystemExit, InputRequested) as error:
            return self.capture_exception(error)
        finally:
            os.chdir(self.path.parent)  # The submission may have changed directory.

    def require_result(self, function: Function, *arguments: Any) -> Any:
        """Return the result of a call that succeeded in an earlier check, or fail this one."""
        result = self.call_submission(function, *arguments)
        if isinstance(result, CapturedException):
            raise CheckFailure(*self.quote_exception(result), *self.quote_output(),
                               hint=result.hint)
        return result

    def fail_check(self, call: str, expected: object, actual: object,
                   hints: Hints | None = None) -> NoReturn:
        """Fail the check on the latest call, with the first of `hints` whose condition holds."""
        output_lines = self.quote_output()  # A condition may call the submission again.
        actual_lines, hint = [f"Got:      {format_value(actual)}"], ""
        if isinstance(actual, CapturedException):
            actual_lines, hint = self.quote_exception(actual), actual.hint
        for text, condition in (hints or {}).items():
            if not hint and (condition() if callable(condition) else condition):
                hint = text
        if not hint and actual is None:
            hint = RETURNS_NONE
        raise CheckFailure(f"Call:     {call}", f"Expected: {expected}", *actual_lines,
                           *output_lines, hint=hint)

    def compare_cases(self, cases: Sequence[tuple[Any, ...]], format_call: Function,
                      compute_actual: Function, compute_expected: Function, mistakes: Mistakes = (),
                      tolerance: float = 1e-9, hints: Hints | None = None) -> None:
        """Compare two functions on `cases`, and name a mistake that explains every result."""
        results = [self.call_submission(compute_actual, *case) for case in cases]
        for case, actual in zip(cases, results, strict=True):
            expected = compute_expected(*case)
            if not is_close(actual, expected, tolerance):
                matches = {hint: True for hint, mistake in mistakes
                           if is_close(results, [mistake(*other) for other in cases], tolerance)}
                self.call_submission(compute_actual, *case)  # Again, for its output
                self.fail_check(format_call(*case), round_value(expected), actual,
                                {**matches, **(hints or {})})
