"""Checks of the whole file, which all assignments share: importing it, running it, and check50."""

import importlib.util
import os
import runpy
import sys
from collections.abc import Callable, Mapping
from types import ModuleType

from ..assignments import ASSIGNMENTS
from .context import CheckContext
from .exceptions import Advice, CapturedException, CheckFailure, InputRequested
from .values import evaluate_or_none

MAIN_GUARD = '`if __name__ == "__main__":`'
REPEATED_IMPORT_HINT = ("check50 imports your file several times in one process, and that fails. "
                        f"Move any line that wraps or closes sys.stdout under {MAIN_GUARD}.")
PICKLE_HINT = ("check50 does not put your file in sys.modules, so a process pool or pickle cannot "
               "find its functions. Use a plain loop.")
DATACLASS_HINT = ("check50 does not put your file in sys.modules, which a dataclass needs on "
                  "Python 3.14 if its types are strings. Remove `from __future__ import "
                  "annotations`, and any quotes around those types.")


def import_or_fail(context: CheckContext) -> ModuleType:
    """Return the submission as a module, or fail with the reason that importing it fails."""
    try:
        code = context.code
    except SyntaxError as error:
        location = [context.quote_line(error.lineno)] if error.lineno else []
        text = evaluate_or_none(lambda: importlib.util.decode_source(context.path.read_bytes()))
        raise CheckFailure(f"Got:      {type(error).__name__}: {error.msg}", *location,
                           hint="Save the file as UTF-8." if text is None else "") from None

    result = context.call_submission(lambda: (context.import_submission(code), os.getcwd()))
    if isinstance(result, CapturedException):
        hint, frame_index = result.hint, -1
        if isinstance(result.error, SystemExit | InputRequested):
            hint = f"This line runs on import. Put it under {MAIN_GUARD}, or remove it."
            frame_index = 0
        raise CheckFailure(*context.quote_exception(result, frame_index), *context.quote_output(),
                           hint=hint)

    module: ModuleType = result[0]
    has_moved = not os.path.samefile(result[1], context.path.parent)
    if has_moved and ASSIGNMENTS[context.path.stem].has_data:
        raise CheckFailure("Got:      a change of the working directory",
                           hint="check50 keeps its data in the directory that it starts in. "
                                "Remove the os.chdir that runs on import.")
    return module


def run_command(context: CheckContext, *arguments: str) -> str:
    """Run the submission as `python FILE ARGUMENTS` does, and return that command line."""
    sys.argv[1:] = arguments
    command = " ".join(["python", context.path.name, *arguments])
    context.reset_streams()
    result = context.call_submission(runpy.run_path, str(context.path), run_name="__main__")
    if isinstance(result, CapturedException) and not result.is_successful_exit():
        context.fail_check(command, "the program to run to its end", result)
    return command


def expect_constants(context: CheckContext, constants: Mapping[str, float]) -> None:
    """Advise against submitting values other than `constants`."""
    changed = [f"{name} = {value}" for name, value in constants.items()
               if repr(getattr(context.module, name, value)) != repr(value)]
    if changed:
        raise Advice("You may change a constant for an experiment, but restore the course's value "
                     f"before you submit the file: {', '.join(changed)}.")


def expect_check50_compatibility(context: CheckContext,
                                 use_module: Callable[[ModuleType], None]) -> None:
    """Import the submission in each way that check50 differs from Python, and call `use_module`."""
    def import_repeatedly() -> None:
        for _ in range(3):
            context.import_submission()

    def import_unregistered() -> None:
        context.import_submission(register=False)

    def use_unregistered() -> None:
        module = context.import_submission()
        del sys.modules[module.__name__]
        use_module(module)

    scenarios = [(import_repeatedly, REPEATED_IMPORT_HINT), (use_unregistered, PICKLE_HINT)]
    if sys.version_info[:2] == ASSIGNMENTS[context.path.stem].server_python == (3, 14):
        scenarios.insert(0, (import_unregistered, DATACLASS_HINT))
    for run_scenario, hint in scenarios:
        context.reset_streams()
        result = context.call_submission(run_scenario)
        if isinstance(result, CapturedException):
            context.reset_streams()
            # If an ordinary import fails too, the hint is not true.
            context.require_result(lambda: use_module(context.import_submission()))
            raise CheckFailure(*context.quote_exception(result), hint=hint)
