"""Start a worker with a clean environment, and measure and kill its process tree."""

import os
import signal
import site
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from .events import LOG_FILE, PRIVATE_DIRECTORY
from .sandbox import TOOLS_DIRECTORY

# The only variables that a submission inherits: Python and its libraries need them to start.
INHERITED_VARIABLES = [
    "PATH", "LANG", "LC_ALL", "LC_CTYPE", "PYTHONHOME", "PYTHONPATH", "LD_LIBRARY_PATH",
    "DYLD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE",
    "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROCESSOR_ARCHITECTURE",
]
DIRECTORY_VARIABLES = ["HOME", "TMPDIR", "USERPROFILE", "TEMP", "TMP", "APPDATA", "LOCALAPPDATA"]
FIXED_VARIABLES = {  # One core for each submission, no window, and repeatable results
    "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "TF_NUM_INTRAOP_THREADS": "1",
    "TF_NUM_INTEROP_THREADS": "1", "CUDA_VISIBLE_DEVICES": "-1", "MPLBACKEND": "Agg",
    "PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8",
}

# The tools directory leaves sys.path again, so that a submission cannot import our commands.
BOOTSTRAP = ("import sys; sys.path.insert(0, sys.argv[1]); from grader.execution import worker; "
             "del sys.path[0]; worker.main(*sys.argv[2:])")


def build_environment(private_directory: Path) -> dict[str, str]:
    """Return a worker's variables, with `private_directory` as home and temporary directory."""
    inherited = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
    directories = dict.fromkeys(DIRECTORY_VARIABLES, str(private_directory))
    # Packages from `pip install --user` are otherwise looked up below the home directory.
    return inherited | directories | FIXED_VARIABLES | {"PYTHONUSERBASE": site.getuserbase()}


class WorkerProcess:
    """A worker that checks the file `filename` in the private directory of `control_directory`."""

    def __init__(self, control_directory: Path, filename: str, use_sandbox: bool) -> None:
        self.private_directory = control_directory / PRIVATE_DIRECTORY
        self.descendants: set[psutil.Process] = set()
        with (control_directory / LOG_FILE).open("ab") as log:
            log.truncate(0)
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", BOOTSTRAP, TOOLS_DIRECTORY, control_directory,
                 filename, "sandbox" if use_sandbox else "no-sandbox"],
                cwd=self.private_directory, env=build_environment(self.private_directory),
                stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=log,
                start_new_session=True)

    def wait_for_exit(self, timeout_seconds: float) -> bool:
        """Return whether the worker exits within `timeout_seconds`."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout_seconds)
        return self.process.returncode is not None

    def measure_memory(self) -> int:
        """Return the resident bytes of the largest process in the tree, and record the tree."""
        with suppress(psutil.Error):
            worker = psutil.Process(self.process.pid)
            descendants = worker.children(recursive=True)
            self.descendants.update(descendants)
            return max(int(process.memory_info().rss) for process in [worker, *descendants])
        return 0

    def request_stack(self) -> None:
        """Make the worker write its stack to the log and exit."""
        assert self.process.stdin
        self.process.stdin.close()
        if not self.wait_for_exit(1) and sys.platform != "win32":
            self.process.send_signal(signal.SIGUSR1)
            self.wait_for_exit(1)

    def kill_process_tree(self) -> None:
        """Kill the worker and its descendants. An orphan is found by its working directory."""
        self.process.kill()
        self.process.communicate()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if process in self.descendants or self.is_in_private_directory(process):
                    process.kill()

    def is_in_private_directory(self, process: psutil.Process) -> bool:
        """Return whether the working directory of `process` is at or below the private one."""
        return Path(process.cwd()).is_relative_to(self.private_directory)
