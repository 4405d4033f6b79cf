"""The protocol between the supervisor and a worker: one JSON array a line, in a file.

    ["library", name]              The worker is importing a library.
    ["start", CheckInfo]           A check starts.
    ["call", null]                 The check calls the submission again.
    ["result", CheckResult]        The check has ended.
    ["error", [message, flag]]     The submission cannot be graded. The flag: a library is missing.
    ["end", null]                  Every check has a result.
"""

import json
import time
from typing import Any, TextIO

from ..results import CheckInfo, CheckResult, Status

# The files in a worker's control directory. Inside the sandbox, only the last one is reachable.
PREVIOUS_RESULTS_FILE = "previous-results"
EVENTS_FILE = "events"
OUTPUT_FILE = "output"  # The submission's standard output
LOG_FILE = "log"  # The worker's standard error, with its stack after a timeout
PRIVATE_DIRECTORY = "private"

CALL_INTERVAL_SECONDS = 0.1  # At most one "call" event is emitted in this time.


class EventWriter:
    """The worker's side of the protocol."""

    def __init__(self, file: TextIO) -> None:
        self.file = file
        self.last_event_time = 0.0

    def emit_event(self, kind: str, payload: object = None) -> None:
        """Write one event."""
        self.file.write(json.dumps([kind, payload]) + "\n")
        self.file.flush()
        self.last_event_time = time.monotonic()

    def emit_start(self, check: CheckInfo) -> None:
        """Announce `check`."""
        self.emit_event("start", check)

    def emit_call(self) -> None:
        """Restart the timeout, so that many slow calls are not taken for an infinite loop."""
        if time.monotonic() - self.last_event_time > CALL_INTERVAL_SECONDS:
            self.emit_event("call")

    def emit_result(self, result: CheckResult) -> None:
        """Report the `result` of the current check."""
        self.emit_event("result", result)


def decode_result(fields: list[Any]) -> CheckResult:
    """Return the CheckResult that JSON encoded as `fields`."""
    check, status, *other_fields = fields
    return CheckResult(CheckInfo(*check), Status(status), *other_fields)
