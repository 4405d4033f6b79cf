"""List the files below a path, including those inside zip files."""

import io
import os
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from posixpath import dirname
from typing import IO, NamedTuple

MAX_ZIP_DEPTH = 4
MAX_NESTED_ZIP_BYTES = 10**9
OTHER_ARCHIVE_SUFFIXES = ".7z", ".rar", ".tar", ".tar.gz", ".tgz"
SKIPPED_NAMES = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "site-packages",
                 "node_modules", "gtsrb", "gtsrb-small", "gtsrb-test"}


class Entry(NamedTuple):
    """A file or a directory, on the disk or in a zip file."""

    path: str  # Absolute, through any zip file. A directory's ends in a slash.
    open_file: Callable[[], IO[bytes]] = io.BytesIO
    member_size: int | None = None  # Only for a member of a zip file
    error: str = ""  # Why the directory or archive cannot be listed


def is_inside(path: str, directory: str) -> bool:
    """Return whether `path` is `directory` or lies below it."""
    return f"{path}/".startswith(f"{directory.removesuffix('/')}/")


def is_skipped(name: str) -> bool:
    """Return whether `name` is hidden, or belongs to a tool or to the course's data."""
    return name in SKIPPED_NAMES or name.startswith(".")


def walk_entries(target: Path) -> Iterator[Entry]:
    """Yield the entries at and below the resolved path `target`, and the files beside it.

    A member of a zip file can be opened only until the next entry is requested.
    """
    directory = next(path for path in (target, *target.parents) if path.is_dir())
    target_path = target.as_posix()
    for entry in walk_directory(directory, target_path, [directory]):
        for inner in expand_archive(entry, target_path, MAX_ZIP_DEPTH):
            if is_inside(inner.path, target_path) or is_inside(target_path, dirname(inner.path)):
                yield inner


def walk_directory(directory: Path, target: str, ancestors: list[Path]) -> Iterator[Entry]:
    """Yield the entries in `directory`. Follow links, except back to one of `ancestors`."""
    try:
        children = sorted(os.scandir(directory), key=lambda child: child.name)
    except OSError as error:
        yield Entry(f"{directory.as_posix()}/", error=f"It cannot be opened: {error.strerror}.")
        return
    for child in children:
        path = directory / child.name
        if is_skipped(child.name):
            continue
        if not os.path.isdir(child):
            yield Entry(path.as_posix(), partial(open_regular_file, path))
        elif is_inside(path.as_posix(), target) and (resolved := path.resolve()) not in ancestors:
            yield Entry(f"{path.as_posix()}/")
            yield from walk_directory(path, target, [*ancestors, resolved])


def open_regular_file(path: Path) -> IO[bytes]:
    """Open `path`, unless it is a pipe or a link to other data, which a report could quote."""
    if not path.is_file() or (path.is_symlink() and path.resolve().suffix != path.suffix):
        raise OSError(f"it is not a regular {path.suffix} file")
    return path.open("rb")


def expand_archive(entry: Entry, target: str, remaining_depth: int) -> Iterator[Entry]:
    """Yield `entry` or, if it is a zip file that overlaps `target`, its members."""
    lower_path = entry.path.lower()
    if not (is_inside(entry.path, target) or is_inside(target, entry.path)):
        yield entry
    elif lower_path.endswith(OTHER_ARCHIVE_SUFFIXES):
        yield entry._replace(error="It is not a zip file. Unpack it first.")
    elif not lower_path.endswith(".zip"):
        yield entry
    elif not remaining_depth or (entry.member_size or 0) > MAX_NESTED_ZIP_BYTES:
        yield entry._replace(error=f"It is over 1 GB, or inside {MAX_ZIP_DEPTH} other zip files. "
                                   "Unpack it first.")
    else:
        try:
            with entry.open_file() as source, tempfile.SpooledTemporaryFile(10**7) as copy:
                is_nested = entry.member_size is not None
                if is_nested:  # Seeking in a member would decompress it again every time.
                    shutil.copyfileobj(source, copy)
                with zipfile.ZipFile(copy if is_nested else source) as archive:
                    for member in list_members(entry.path, archive):
                        yield from expand_archive(member, target, remaining_depth - 1)
        except Exception as error:  # Each compression method has exceptions of its own.
            yield entry._replace(error=format_read_error(error))


def list_members(archive_path: str, archive: zipfile.ZipFile) -> Iterator[Entry]:
    """Yield the members of `archive`, with `archive_path` as their directory."""
    yield Entry(f"{archive_path}/")
    for member in archive.infolist():
        names = member.filename.replace("\\", "/").split("/")  # PowerShell writes backslashes.
        path = archive_path
        for name in names:
            if name in ("", ".", ".."):
                continue
            if is_skipped(name):
                yield Entry(f"{path}/")
                break
            path += f"/{name}"
        else:
            yield Entry(path if names[-1] else f"{path}/", partial(archive.open, member),
                        member.file_size)


def format_read_error(error: Exception) -> str:
    """Describe why a file cannot be read."""
    if isinstance(error, RuntimeError):  # zipfile raises it for Deflate64, and for a password.
        return ("The zip file is encrypted, or uses a compression method that Python lacks. "
                "Unpack it first.")
    return f"It cannot be read: {error}."
