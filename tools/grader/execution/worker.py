"""The process that runs one submission's checks. Only the supervisor starts it."""

import _thread
import builtins
import faulthandler
import importlib
import json
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

from ..assignments import ASSIGNMENTS
from ..checks.exceptions import (
    InputRequested,
    MissingLibraryError,
    NotGradedError,
    raise_if_not_gradable,
)
from .events import (
    EVENTS_FILE,
    OUTPUT_FILE,
    PREVIOUS_RESULTS_FILE,
    PRIVATE_DIRECTORY,
    EventWriter,
    decode_result,
)
from .runner import CheckRunner
from .sandbox import enter_sandbox


def main(control_path: str, filename: str, sandbox_mode: str) -> NoReturn:
    """Emit the events of every remaining check, and exit without joining any thread."""
    control_directory = Path(control_path)
    path = control_directory / PRIVATE_DIRECTORY / filename
    previous_results = json.loads((control_directory / PREVIOUS_RESULTS_FILE).read_bytes())
    # A file that is already open stays usable inside the sandbox.
    events = EventWriter((control_directory / EVENTS_FILE).open("a", encoding="utf-8"))
    output_file = (control_directory / OUTPUT_FILE).open("a+b", buffering=0)
    try:
        if sandbox_mode == "sandbox":
            enter_sandbox(path.parent)  # It confines only the threads that start later.
        watch_supervisor()
        builtins.input = refuse_input
        import_libraries(path, events)
        CheckRunner(path, map(decode_result, previous_results), events, output_file).run_checks()
        events.emit_event("end")
    except (NotGradedError, OSError) as error:
        events.emit_event("error", [str(error), isinstance(error, MissingLibraryError)])
    os._exit(0)


def watch_supervisor() -> None:
    """Dump the stack and exit when the supervisor closes the standard input, or dies."""
    pipe_descriptor, log_descriptor = os.dup(0), os.dup(2)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait_for_end_of_file() -> None:
        os.read(pipe_descriptor, 1)
        faulthandler.dump_traceback(log_descriptor)
        os._exit(1)

    # This thread is invisible to a submission that joins every threading.Thread.
    _thread.start_new_thread(wait_for_end_of_file, ())
    if sys.platform != "win32":  # For a call that never releases the global interpreter lock
        faulthandler.register(signal.SIGUSR1, log_descriptor, chain=True)


def refuse_input(prompt: object = "") -> NoReturn:
    """Replace input()."""
    raise InputRequested


def import_libraries(path: Path, events: EventWriter) -> None:
    """Import the starter file's libraries, whose failure is not the submission's fault."""
    for library in ASSIGNMENTS[path.stem].libraries:
        events.emit_event("library", library)
        try:
            importlib.import_module(library)
        except Exception as error:
            raise_if_not_gradable(error, path)
            raise NotGradedError(f"{library} does not load. {error!r}") from None
