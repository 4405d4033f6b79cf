"""The data sets, and how each is taken from its archives."""

import hashlib
import re
import secrets
import shutil
import sys
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from .download import MAX_BYTES, download_file, show_progress

COURSE_URL = "https://cdn.cs50.net/ai/2023/x/projects"
OFFICIAL_URL = "https://sid.erda.dk/public/archives/daaeac0d7ce1152aea9b61d9f1e19370"
UCI_URL = "https://archive.ics.uci.edu/static/public/267"
KERAS_URL = "https://storage.googleapis.com/tensorflow/tf-keras-datasets"
FRAME_PATTERN = r"\d+/\d{5}_\d{5}\.ppm"
TEMPORARY_PREFIX = ".download-"
DAY_SECONDS = 24 * 60 * 60


class Archive(NamedTuple):
    """A zip file, and which of its members are the data."""

    url: str
    prefix: str  # Where the data set is in the archive
    member_pattern: str  # For the paths within the data set. A single file has none.
    file_count: int
    sha256: str | None = None
    keep_packed: bool = False  # Whether the checked archive is itself the data set


# Only matching members are unpacked, so an archive can neither write code nor leave its directory.
COURSE_DATA = {
    "shopping/shopping.csv": [Archive(
        f"{COURSE_URL}/4/shopping.zip", "shopping/shopping.csv", "", 1,
        "b3055ee355f59134d851d32641183cb4a8b45def7124d2f50442a042f358e0d9",
    )],
    "traffic/gtsrb": [Archive(f"{COURSE_URL}/5/gtsrb.zip", "gtsrb/", FRAME_PATTERN, 26640)],
    "traffic/gtsrb-small": [
        Archive(f"{COURSE_URL}/5/gtsrb-small.zip", "gtsrb-small/", FRAME_PATTERN, 840),
    ],
}
EXTRA_DATA = {
    "official": {"traffic/gtsrb-test": [
        Archive(f"{OFFICIAL_URL}/GTSRB_Final_Test_GT.zip", "", r"GT-final_test\.csv", 1),
        Archive(f"{OFFICIAL_URL}/GTSRB_Final_Test_Images.zip", "GTSRB/Final_Test/Images/",
                r"\d{5}\.ppm", 12630),
    ]},
    "lectures": {
        "shopping/lecture/data_banknote_authentication.txt": [Archive(
            f"{UCI_URL}/banknote+authentication.zip", "data_banknote_authentication.txt", "", 1,
            "d0539aaed2139ba7a587b3e34fb345ce503ff7d5d33dbf9912d8e195ce425cb9",
        )],
        "traffic/lecture/mnist.npz": [
            Archive(f"{KERAS_URL}/mnist.npz", "", r"[xy]_(train|test)\.npy", 4, keep_packed=True),
        ],
    },
}


def fetch_dataset(target: Path, archives: list[Archive], mirror: str | None) -> bool:
    """Create `target` from `archives`, or add what it lacks. The user's own files there stay.

    Return False if `target` is an existing file with other content.
    """
    if is_complete(target, archives):
        if is_modified(target, archives[0]):
            print(f"{target}: differs from the course's file, and was left as it is. To get the "
                  "course's, rename yours and run this command again.", file=sys.stderr)
            return False
        print(f"{target}: already there", flush=True)
        return True
    with create_temporary_directory(target.parent) as temporary_directory:
        staging_path = temporary_directory / "staging"
        for archive in archives:
            name = archive.url.rpartition("/")[2]
            if mirror is None or mirror.lower().startswith(("http://", "https://")):
                path = temporary_directory / name
                url = f"{mirror.rstrip('/')}/{name}" if mirror else archive.url
                download_file(url, path, download_directory=target.parent)
            elif not (path := Path(mirror, name).expanduser()).is_file():
                raise ValueError(f"{mirror}: this mirror has no {name}")
            unpack_archive(path, archive, staging_path)
        merge_into(staging_path, target)
    if not is_complete(target, archives):
        raise ValueError(f"{target}: still incomplete; is something else writing there?")
    print(f"{target}: ready", flush=True)
    return True


@contextmanager
def create_temporary_directory(parent: Path) -> Iterator[Path]:
    """Yield a new directory in `parent`. Unlike tempfile's, it has the default permissions."""
    for directory in parent.glob(TEMPORARY_PREFIX + "?" * 8):
        with suppress(OSError):  # A run that is still going may remove its own at any moment.
            paths = [directory, *directory.iterdir()]
            if time.time() - max(path.stat().st_mtime for path in paths) > DAY_SECONDS:
                shutil.rmtree(directory)  # Left by a run that was killed
    temporary_directory = parent / (TEMPORARY_PREFIX + secrets.token_hex(4))
    try:
        temporary_directory.mkdir(parents=True)
    except OSError as error:
        raise ValueError(f"cannot write in {parent.absolute()}: {error.strerror}; "
                         "run this command in another directory") from None
    try:
        yield temporary_directory
    finally:
        shutil.rmtree(temporary_directory, ignore_errors=True)


def is_modified(target: Path, archive: Archive) -> bool:
    """Return whether the single-file data set `target` has been changed or truncated."""
    if archive.sha256:
        with target.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() != archive.sha256
    return archive.keep_packed and not zipfile.is_zipfile(target)


def is_complete(target: Path, archives: list[Archive]) -> bool:
    """Return whether `target` has all the files of `archives`, and none is empty."""
    if not archives[0].member_pattern or archives[0].keep_packed:
        return target.is_file() and target.stat().st_size > 0
    names = [path.relative_to(target).as_posix() for pattern in ("*.*", "*/*.*")
             for path in target.glob(pattern) if path.is_file() and path.stat().st_size]
    return all(sum(bool(re.fullmatch(archive.member_pattern, name)) for name in names)
               >= archive.file_count for archive in archives)


def merge_into(staging_path: Path, target: Path) -> None:
    """Move from `staging_path` each file that `target` lacks, or has a truncated copy of."""
    if staging_path.is_dir() and not target.exists():
        try:
            staging_path.rename(target)
            return
        except OSError:  # Another run has just made it, or it is on another disk.
            target.mkdir(exist_ok=True)
    if not target.exists():
        shutil.move(staging_path, target)
    elif staging_path.is_dir() != target.is_dir():
        raise ValueError(f"{target}: has the name that the data needs; move it")
    elif staging_path.is_dir():
        for path in list(staging_path.iterdir()):
            merge_into(path, target / path.name)
    elif (target.stat().st_size < staging_path.stat().st_size
          and staging_path.read_bytes().startswith(target.read_bytes())):
        shutil.move(staging_path, target)


def unpack_archive(path: Path, archive: Archive, target: Path) -> None:
    """Write an archive's data as `target`, checking the count, each CRC and any SHA-256."""
    for unpacked_count, (name, content) in enumerate(read_members(path, archive), 1):
        if archive.sha256 and hashlib.sha256(content).hexdigest() != archive.sha256:
            raise ValueError(f"{path.name}: {archive.prefix} has the wrong checksum")
        if not archive.keep_packed:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_bytes(content)
        if unpacked_count % 500 == 0 or unpacked_count == archive.file_count:
            show_progress(f"Unpacking {path.name}", unpacked_count, archive.file_count)
    if archive.keep_packed:
        shutil.copyfile(path, target)


def read_members(path: Path, archive: Archive) -> Iterator[tuple[str, bytes]]:
    """Yield the path within the data set, and the content, of each selected member."""
    pattern = f"{re.escape(archive.prefix)}({archive.member_pattern})"
    try:
        with zipfile.ZipFile(path) as zip_file:
            selected = {match[1]: member for member in zip_file.infolist()
                      if (match := re.fullmatch(pattern, member.filename))}
            if len(selected) != archive.file_count:
                raise ValueError(f"{len(selected)} data files, not {archive.file_count}")
            if sum(member.file_size for member in selected.values()) > MAX_BYTES:
                raise ValueError("larger than the limit of 1 GB")
            for name, member in selected.items():
                yield name, zip_file.read(member)
    except Exception as error:  # Each compression method has exceptions of its own.
        raise ValueError(f"{path.name}: cannot unpack it: {error}") from None
