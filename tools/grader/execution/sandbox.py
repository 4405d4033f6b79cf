"""Confine a worker with Landlock, Linux's sandbox for unprivileged processes."""

import os
import sys
from pathlib import Path

MINIMUM_ABI = 4  # The first version of Landlock with rules for TCP
TOOLS_DIRECTORY = Path(__file__).resolve().parents[2]
SYSTEM_PATHS = [
    "/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share",
    "/nix/store", "/etc", "/sys", "/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat",
    "/dev/random", "/dev/urandom", "/dev/zero",
]


def get_unavailability_reason() -> str:
    """Return why this computer has no sandbox, or an empty string if it has one."""
    if sys.platform != "linux":
        return "it needs Linux"
    try:
        import landlockpy

        if landlockpy.abi_version() < MINIMUM_ABI:
            return "it needs Linux 6.7 or later, with Landlock enabled"
    except ModuleNotFoundError:
        return "it needs landlockpy, which is not installed"
    except OSError as error:
        return f"Landlock is blocked: {error.strerror}"
    return ""


def list_readable_paths() -> list[Path]:
    """Return the paths of Python, the system and the grader that exist."""
    # Not a whole prefix: a virtual environment may be the directory that holds the class.
    python_paths = [Path(prefix, name) for prefix in (sys.prefix, sys.base_prefix)
                    for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    search_paths = [*sys.path, *os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)]
    paths = [*python_paths, *map(Path, search_paths + SYSTEM_PATHS),
             TOOLS_DIRECTORY / "grader", TOOLS_DIRECTORY / "plain"]
    return [path for path in paths if os.path.exists(path)]


def enter_sandbox(private_directory: Path) -> None:
    """Irreversibly restrict this process and its children to writing in `private_directory`."""
    from landlockpy import AccessFS, Ruleset, Scope

    read_and_write = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
    # A ruleset denies all that no rule allows, so every TCP port is denied.
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as ruleset:
        for path in list_readable_paths():
            listing = AccessFS.READ_DIR if path.is_dir() else AccessFS.NONE
            ruleset.allow_path(path, AccessFS.READ_FILE | AccessFS.EXECUTE | listing)
        ruleset.allow_path(private_directory,
                           ruleset.handled_fs & ~(AccessFS.MAKE_BLOCK | AccessFS.MAKE_CHAR))
        ruleset.allow_path(os.devnull, read_and_write)
        if os.path.isdir("/dev/shm"):  # For the semaphores of multiprocessing
            ruleset.allow_path("/dev/shm",
                               read_and_write | AccessFS.MAKE_REG | AccessFS.REMOVE_FILE)
        ruleset.restrict()
