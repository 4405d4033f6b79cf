"""Grade submissions in worker processes, and enforce the timeout and the memory limit."""

import json
import os
import re
import signal
import tempfile
import threading
import time
from collections.abc import Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..assignments import Submission
from ..results import CheckInfo, CheckResult, Grade, Status
from .events import (
    CALL_INTERVAL_SECONDS,
    EVENTS_FILE,
    LOG_FILE,
    OUTPUT_FILE,
    PREVIOUS_RESULTS_FILE,
    PRIVATE_DIRECTORY,
    decode_result,
)
from .processes import WorkerProcess
from .sandbox import get_unavailability_reason

DEFAULT_TIMEOUT_SECONDS = 60  # For one call, as check50 allows
STARTUP_TIMEOUT_SECONDS = 600  # For importing a library, on a slow disk
POLL_SECONDS = 0.1
MAX_MEMORY_BYTES = 4 * 10**9  # No correct solution comes near this. A runaway loop soon does.
MAX_OUTPUT_BYTES = 10**7  # Past this, a file of printed text is truncated.
MAX_WORKERS = 8
LOOP_QUESTION = "Is there a loop that never ends?"
CRASH_MESSAGE = "Python itself crashed, or the code ended the process."


class Limits(NamedTuple):
    """The restrictions on each submission."""

    use_sandbox: bool
    timeout_seconds: int = DEFAULT_TIMEOUT_SECONDS


def grade_submissions(submissions: Iterable[Submission], limits: Limits) -> Generator[list[Grade]]:
    """Yield batches of grades as they finish. Closing the generator kills every worker."""
    stop_event = threading.Event()
    with ThreadPoolExecutor(min(os.process_cpu_count() or 1, MAX_WORKERS)) as pool:
        try:
            pending = {pool.submit(grade_submission, submission, limits, stop_event)
                       for submission in submissions}
            while pending:  # On Windows, Ctrl-C is handled only between two waits.
                finished, pending = wait(pending, 0.2, FIRST_COMPLETED)
                if finished:
                    yield [future.result() for future in finished]
        finally:
            stop_event.set()
            pool.shutdown(cancel_futures=True)


def grade_own_files(submissions: list[Submission]) -> list[Grade]:
    """Return the grades of one person's `submissions` in order, in the sandbox if there is one."""
    limits = Limits(use_sandbox=not get_unavailability_reason())
    # Traffic comes last and takes longest, so it starts first.
    batches = grade_submissions(reversed(submissions), limits)
    grades = {grade.submission.path: grade for batch in batches for grade in batch}
    return [grades[submission.path] for submission in submissions]


def grade_submission(submission: Submission, limits: Limits, stop_event: threading.Event) -> Grade:
    """Return the grade of `submission`, from a private copy in a temporary directory."""
    if submission.error:
        return Grade(submission, error=submission.error)
    try:
        with tempfile.TemporaryDirectory(prefix="ai50-", ignore_cleanup_errors=True) as name:
            directory = Path(name).resolve()
            grade = Supervisor(submission, directory, limits, stop_event).run_checks()
            if not grade.is_passing:  # On a full disk, even a correct submission fails.
                (directory / "free-space").write_bytes(bytes(2**20))
            return grade
    except (OSError, ValueError) as error:
        return Grade(submission, error=f"The checks could not run. {error}")


class Supervisor:
    """Runs one submission's checks, with a new worker after each timeout or crash."""

    def __init__(self, submission: Submission, control_directory: Path, limits: Limits,
                 stop_event: threading.Event) -> None:
        assert submission.assignment
        self.submission = submission
        self.filename = submission.assignment.filename
        self.directory = control_directory
        self.limits = limits
        self.stop_event = stop_event
        self.results: list[CheckResult] = []
        self.grade: Grade | None = None  # Set when the last event arrives
        self.current_check: CheckInfo | None = None
        self.current_library = ""
        self.deadline = 0.0

    def run_checks(self) -> Grade:
        """Start workers until every check has a result."""
        (self.directory / PRIVATE_DIRECTORY).mkdir()
        self.submission.copy_to(self.directory / PRIVATE_DIRECTORY)
        while True:
            interruption = self.run_worker()
            if self.grade:
                return self.grade
            if self.current_check is None or self.stop_event.is_set():
                problem = (f"{self.current_library} does not load." if self.current_library
                           else "The checks could not run.")
                return Grade(self.submission, error=f"{problem} {interruption}")
            self.results.append(
                CheckResult(self.current_check, Status.FAILED, interruption, is_interrupted=True))

    def run_worker(self) -> str:
        """Run one worker to its end. If it did not finish the checks, return the reason."""
        (self.directory / PREVIOUS_RESULTS_FILE).write_text(json.dumps(self.results))
        (self.directory / OUTPUT_FILE).touch()
        self.current_check = None
        self.deadline = time.monotonic() + STARTUP_TIMEOUT_SECONDS
        with (self.directory / EVENTS_FILE).open("w+b") as events_file:
            worker = WorkerProcess(self.directory, self.filename, self.limits.use_sandbox)
            try:
                while not worker.wait_for_exit(POLL_SECONDS) and not self.stop_event.is_set():
                    self.read_events(events_file)
                    if violation := self.enforce_limits(worker):
                        return violation
            finally:
                worker.kill_process_tree()
            self.read_events(events_file)
        return self.format_crash(worker.process.returncode)

    def read_events(self, events_file: BinaryIO) -> None:
        """Handle the complete lines that the worker has appended to `events_file`."""
        *lines, partial_line = events_file.read().split(b"\n")
        events_file.seek(-len(partial_line), os.SEEK_CUR)
        for line in lines:
            match json.loads(line):
                case ["library", name]:
                    self.current_library = name
                case ["start", fields]:
                    self.current_check, self.current_library = CheckInfo(*fields), ""
                case ["result", fields]:
                    self.results.append(decode_result(fields))
                    self.current_check = None
                case ["error", [message, is_library_missing]]:
                    self.grade = Grade(self.submission, (), message, is_library_missing)
                case ["end", _]:
                    self.grade = Grade(self.submission, tuple(self.results))
            seconds = self.limits.timeout_seconds if self.current_check else STARTUP_TIMEOUT_SECONDS
            self.deadline = time.monotonic() + seconds + CALL_INTERVAL_SECONDS

    def enforce_limits(self, worker: WorkerProcess) -> str:
        """Return the limit that `worker` has exceeded as a message, or an empty string."""
        for path in self.directory / LOG_FILE, self.directory / OUTPUT_FILE:
            if path.stat().st_size > MAX_OUTPUT_BYTES:
                os.truncate(path, 0)
        if worker.measure_memory() > MAX_MEMORY_BYTES:
            return f"Stopped at {MAX_MEMORY_BYTES / 10**9:g} GB of memory. {LOOP_QUESTION}"
        if time.monotonic() > self.deadline:
            worker.request_stack()
            return self.format_timeout()
        return ""

    def read_log(self) -> str:
        """Return the worker's standard error."""
        return (self.directory / LOG_FILE).read_text("utf-8", errors="replace")

    def format_timeout(self) -> str:
        """Describe a timeout, with the line of the submission that was running."""
        if self.current_check is None:
            return f"Stopped after {STARTUP_TIMEOUT_SECONDS} seconds."
        message = f"Stopped after {self.limits.timeout_seconds} seconds. {LOOP_QUESTION}"
        copy_pattern = rf"{self.current_check.name}[/\\]{re.escape(self.filename)}"
        if frame := re.search(rf'{copy_pattern}", line (\d+) in (\S+)', self.read_log()):
            message += f"\nAt:       {self.filename}, line {frame[1]}, in {frame[2]}"
        return message

    def format_crash(self, exit_status: int) -> str:
        """Describe a worker's unexpected exit with `exit_status`."""
        if self.current_check:
            return CRASH_MESSAGE
        if -exit_status in signal.valid_signals():  # Windows has other negative statuses.
            return f"Python was terminated: {signal.strsignal(-exit_status)}."
        return self.read_log().strip().rpartition("\n")[2][:300]
