"""Exit handling and plot saving, shared by compare.py and the lecture's programs."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIGNATURE = "ai50 plot"  # Stored in each plot's metadata, to distinguish it from the user's images


@contextmanager
def handle_errors() -> Iterator[None]:
    """Exit with a one-line message on bad input, and silently on Ctrl-C or a broken pipe."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A pipe's encoding may be ASCII.
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except (OSError, ValueError) as error:
        sys.exit(f"Error: {error}")


def check_overwrite(path: Path) -> None:
    """Raise ValueError unless `path` is a new .png file or an earlier plot of ours."""
    if path.suffix.lower() != ".png" or not path.parent.is_dir():
        raise ValueError(f"{path}: expected a .png name in an existing directory")
    if path.exists():
        with path.open("rb") as file:
            if SIGNATURE.encode() not in file.read(200):
                raise ValueError(f"{path}: exists, and is not a plot of ours; choose another name")


def write_atomically(figure: Figure, path: Path, dpi: int) -> None:
    """Save `figure` as a PNG at `path`. If saving fails, an earlier file stays intact."""
    temporary_path = path.with_name(f".{path.name}-{os.getpid()}.part")
    try:
        figure.savefig(temporary_path, format="png", dpi=dpi, metadata={"Software": SIGNATURE})
        temporary_path.replace(path)
    except OSError as error:
        raise ValueError(f"{path}: cannot be saved: {error.strerror}") from None
    finally:
        with suppress(OSError):
            temporary_path.unlink()
