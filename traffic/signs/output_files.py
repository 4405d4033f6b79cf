"""Write output files without losing a user's data."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Written into each plot, to distinguish it from a user's own image.
PLOT_METADATA = {"Software": "ai50 plot"}


def check_overwrite(path: Path) -> None:
    """Raise ValueError unless `path` names a new PNG file or an earlier plot."""
    if path.suffix.lower() != ".png" or not path.parent.is_dir():
        raise ValueError(f"{path}: expected a .png name in a directory that exists")
    if path.exists():
        with path.open("rb") as file:
            if PLOT_METADATA["Software"].encode() not in file.read(200):
                raise ValueError(f"{path}: exists, and is not an ai50 plot; choose another name")


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path, and rename it to `path` on success. A failure leaves `path` as is."""
    temporary_path = path.resolve().with_name(f".tmp-{os.getpid()}{path.suffix}")
    try:
        temporary_path.touch(exist_ok=False)
        try:
            yield temporary_path
            if path.exists():
                shutil.copymode(path, temporary_path)
            temporary_path.replace(path.resolve())
        finally:
            temporary_path.unlink(missing_ok=True)
    except BrokenPipeError:
        raise  # The block printed to a closed pipe, which handle_errors ends silently.
    except OSError as error:
        raise ValueError(f"{path}: not saved: {error.strerror or error}") from None
