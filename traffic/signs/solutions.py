"""Import a student's traffic.py, and report its failures in one line."""

import importlib.util
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType
from unittest.mock import patch

MAX_MESSAGE_LENGTH = 300


class SolutionError(Exception):
    """A fault that we detected in a solution. Its message needs no exception name."""


def load_solution(path: Path) -> ModuleType:
    """Import the Python file at `path` as a new module."""
    spec = importlib.util.spec_from_file_location("solution", path)
    if not spec or not spec.loader:
        raise SolutionError("not a Python file")
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@contextmanager
def run_solution(path: Path, display_name: str) -> Iterator[ModuleType]:
    """Yield the file at `path` as a new module, with its directory as the working directory.

    An exception or exit in the block becomes a ValueError that starts with `display_name`.
    """
    path = path.absolute()
    try:
        # The solution must not print into the table, or read the whole data set from sys.argv.
        with chdir(path.parent), redirect_stdout(sys.stderr), patch("sys.argv", [path.name]):
            yield load_solution(path)
    except BrokenPipeError:
        raise
    except (Exception, SystemExit) as error:
        line_numbers = [frame.lineno for frame in traceback.extract_tb(error.__traceback__)
                        if frame.filename == str(path)]
        location = f"{display_name}: line {line_numbers[-1]}" if line_numbers else display_name
        raise ValueError(f"{location}: {format_exception(error)}") from None


def format_exception(error: BaseException) -> str:
    """Return `error` as one line of at most MAX_MESSAGE_LENGTH characters."""
    if isinstance(error, SolutionError):
        message = str(error)
    elif isinstance(error, SystemExit):
        message = f"called sys.exit({'' if error.code is None else repr(error.code)})"
    else:
        message = f"{type(error).__name__}: {error}"
    return " ".join(message.split())[:MAX_MESSAGE_LENGTH].removesuffix(":")
