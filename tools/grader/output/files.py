"""Write into a teacher's directories without losing data, and name submissions from there."""

import os
import re
import shutil
from itertools import count
from pathlib import Path, PurePosixPath

from common.terminal import escape_unprintable


def format_relative_path(path: str, directory: Path) -> str:
    """Return the identifier of a submission's `path`, as seen from the resolved `directory`.

    Different paths have different identifiers, and none starts a spreadsheet formula.
    """
    base = directory.as_posix()
    if os.path.splitdrive(path)[0].lower() == os.path.splitdrive(base)[0].lower():
        relative = str(PurePosixPath(path).relative_to(base, walk_up=True))
        prefix = "" if relative.startswith("../") else "./"
        path = prefix + relative + ("/" if path.endswith("/") else "")
    return escape_unprintable(path.replace("\\", "\\\\"))


def strip_leading_dots(relative_path: str) -> str:
    """Return `relative_path` for display, without its leading ./ or ../."""
    return re.sub(r"^(\.\.?/)+", "", relative_path)


def find_unused_path(directory: Path, stem: str, suffix: str) -> Path:
    """Return the first of stem-1, stem-2 and so on that does not exist in `directory`."""
    paths = (directory / f"{stem}-{number}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())


def check_writable(directory: Path) -> None:
    """Raise ValueError unless a file can be created in `directory`."""
    # os.access ignores the access lists of Windows, so create a file.
    probe_path = directory / f".ai50-{os.getpid()}.part"
    try:
        probe_path.touch()
        probe_path.unlink()
    except OSError as error:
        raise ValueError(f"{directory}: cannot write there ({error.strerror})") from None


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file at `path` with `content`. On failure, it is left as it was."""
    destination = path.resolve()
    temporary_path = destination.with_name(f".ai50-{os.getpid()}.part")
    try:
        temporary_path.write_bytes(content)
        if destination.exists():
            shutil.copymode(destination, temporary_path)
        temporary_path.replace(destination)
    except OSError as error:
        raise OSError(f"{path}: cannot be written ({error.strerror})") from None
    finally:
        temporary_path.unlink(missing_ok=True)
