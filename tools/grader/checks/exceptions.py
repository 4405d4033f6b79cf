"""The exceptions that end a check, and the diagnosis of those that a submission raises."""

import errno
import random
import re
import sys
import traceback
from pathlib import Path

from ..assignments import ASSIGNMENTS, format_missing_library

ANSI_FORMATTING = re.compile(r"\x1b\[[\d;]*m|\x08")  # Keras's colours and backspaces
ALLOWED_LIBRARIES = "numpy", "pandas"  # In every assignment
REMOVED_MODULES = {
    "aifc", "asynchat", "asyncore", "audioop", "binhex", "cgi", "cgitb", "chunk", "crypt",
    "distutils", "formatter", "imghdr", "imp", "lib2to3", "mailcap", "msilib", "nis", "nntplib",
    "ossaudiodev", "parser", "pipes", "smtpd", "sndhdr", "spwd", "sunau", "symbol", "telnetlib",
    "uu", "xdrlib",
}


class CheckFailure(Exception):
    """A failed check. It has a `hint` only if the result is the one that a known mistake gives."""

    def __init__(self, *lines: str, hint: str = "") -> None:
        super().__init__("\n".join(lines))
        self.hint = hint
        self.attribution: tuple[str, str] | None = None  # A function and title, if not the check's


class Advice(Exception):
    """A check that passed, with advice."""


class InputRequested(BaseException):
    """Raised by input(). It passes through any `except Exception` in the submission."""


class NotGradedError(BaseException):
    """A problem with this computer, which is no verdict on the submission."""


class MissingLibraryError(NotGradedError):
    """A library that the course allows is not installed."""


def raise_if_not_gradable(error: BaseException, path: Path) -> None:
    """Raise NotGradedError if `error` is not the fault of the submission at `path`."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        raise NotGradedError(str(error))
    if isinstance(error, ModuleNotFoundError):
        if error.name in (*ALLOWED_LIBRARIES, *ASSIGNMENTS[path.stem].libraries):
            raise MissingLibraryError(f"Checking {path.name} {format_missing_library(error.name)}")
        if error.name in sys.stdlib_module_names:
            raise NotGradedError(f"{path.name} needs {error.name}, a standard module that this "
                                 "installation of Python lacks. Remove the import if it is unused.")


class CapturedException:
    """The result of a call that raised `error`, in the submission at `path`."""

    def __init__(self, error: BaseException, path: Path) -> None:
        self.error = error
        self.hint = get_exception_hint(error, path)
        # Python computes its "Did you mean" from the frames, so format before clearing them.
        summary = traceback.TracebackException.from_exception(error, limit=0, compact=True)
        self.message = ANSI_FORMATTING.sub("", "".join(summary.format_exception_only()))
        traceback.clear_frames(error.__traceback__)  # Free the memory of a runaway loop.
        self.frames = [(frame.f_code.co_name, line_number)
                       for frame, line_number in traceback.walk_tb(error.__traceback__)
                       if frame.f_code.co_filename == str(path)]

    def __repr__(self) -> str:
        if isinstance(self.error, InputRequested):
            return "a call to input(), but a check has no standard input"
        if isinstance(self.error, SystemExit):
            return f"a call to sys.exit({self.error.code!r})"
        return self.message

    def is_successful_exit(self) -> bool:
        """Return whether this is only a sys.exit with status 0."""
        return isinstance(self.error, SystemExit) and not self.error.code


def get_exception_hint(error: BaseException, path: Path) -> str:
    """Return the hint for a mistake that `error` alone shows, or an empty string."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    code = frame.f_code
    is_in_submission = code.co_filename == str(path)
    signatures = ASSIGNMENTS[path.stem].signatures

    def format_signature_hint(function: str) -> str:
        return ("The parameters differ from the course's. Restore them: "
                f"def {function}({', '.join(signatures[function])}):")

    match error:
        case NotImplementedError() if is_in_submission:
            return "This line of the starter file is still reached. Remove it, or return before it."
        case ModuleNotFoundError(name=str(name)) if is_in_submission and "." not in name:
            if name in REMOVED_MODULES:
                return f"Python has removed {name} from its standard library. Remove the import."
            return (f"check50 receives only {path.name}. If {name} is a module of your own, move "
                    f"its code into {path.name}. If it is a library, remove the import.")
        case NameError(name=str(name)) if is_in_submission and name not in code.co_varnames:
            parameters = [text.partition("=")[0] for text in signatures.get(code.co_name, ())]
            if name in parameters:
                return format_signature_hint(code.co_name)
        case TypeError() if frame.f_globals is vars(random):
            if any(isinstance(value, set | frozenset) for value in frame.f_locals.values()):
                return f"random.{code.co_name} cannot pick from a set. Convert the set with list()."
        case TypeError():
            # The grader's own calls, like the course's, always have the course's arguments.
            mismatch = re.match(r"(?:NimAI\.)?(\w+)\(\) (got an unexpected|takes|missing)",
                                str(error))
            is_course_call = not is_in_submission or code.co_name in ("main", "train", "update")
            if mismatch and mismatch[1] in signatures and is_course_call:
                return format_signature_hint(mismatch[1])
    return ""
