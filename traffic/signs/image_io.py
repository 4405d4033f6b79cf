"""Find, read and resize images of any size, bit depth, EXIF orientation or transparency."""

import glob
import os
from pathlib import Path

import cv2
import numpy as np

from .array_types import Pixels

# UNCHANGED keeps transparency but ignores EXIF orientation; COLOR does the reverse. With imdecode,
# this flag does both, and does not use GDAL.
DECODE_FLAGS = cv2.IMREAD_LOAD_GDAL
TIFF_SIGNATURES = (b"II*\0", b"MM\0*")
IMAGE_SUFFIXES = (".ppm", ".pgm", ".pnm", ".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".tif",
                  ".tiff", ".bmp", ".avif", ".heic", ".heif")
IGNORED_SUFFIXES = (".csv", ".txt", ".db", ".ini")  # Metadata files that accompany images


def read_image(path: str) -> Pixels:
    """Return the image at `path` as upright 8-bit BGR, composited over mid-gray."""
    try:
        with open(path, "rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size > 1e9:
                raise ValueError(f"{path}: larger than the limit of 1 GB")
            data = file.read()
        image = cv2.imdecode(np.frombuffer(data, np.uint8), DECODE_FLAGS) if data else None
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    except cv2.error:
        raise ValueError(f"{path}: damaged, or larger than the limit of 250 megapixels") from None
    if image is None:
        raise ValueError(f"{path}: {diagnose_decode_failure(data)}")

    # OpenCV premultiplies the alpha of an 8-bit TIFF while it decodes.
    is_premultiplied = data.startswith(TIFF_SIGNATURES) and image.dtype == np.uint8
    if image.dtype != np.uint8:
        max_value = 1 if image.dtype.kind == "f" else np.iinfo(image.dtype.name).max
        image = cv2.convertScaleAbs(image, alpha=255 / max_value)
    if image.ndim == 2:
        image = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
    if image.shape[2] == 4:
        image = image if is_premultiplied else cv2.cvtColor(image, cv2.COLOR_RGBA2mRGBA)
        image = image[..., :3] + (255 - image[..., 3:]) // 2
    return image


def diagnose_decode_failure(data: bytes) -> str:
    """Return the reason why OpenCV could not decode `data`."""
    if data[4:8] == b"ftyp" and b"mif1" in data[:64]:
        return "HEIC and HEIF are not supported; save the image as JPEG or PNG"
    if data.startswith(b"version https://git-lfs"):
        return "a Git LFS pointer; run `git lfs pull`"
    return "damaged, or not an image"


def resize_image(image: Pixels, width: int, height: int) -> Pixels:
    """Resize `image` by area averaging, as traffic.py does, which avoids aliasing."""
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)


def crop_center(image: Pixels, fraction: float) -> Pixels:
    """Return the central square of `image` whose side is `fraction` of the shorter side."""
    height, width = image.shape[:2]
    side = max(1, round(fraction * min(height, width)))
    top, left = (height - side) // 2, (width - side) // 2
    return image[top:top + side, left:left + side]


def list_files(directory: str) -> list[str]:
    """Return the sorted paths in `directory`, except hidden files and IGNORED_SUFFIXES."""
    return [os.path.join(directory, name) for name in sorted(os.listdir(directory))
            if not name.startswith(".") and not name.lower().endswith(IGNORED_SUFFIXES)]


def expand_image_argument(argument: str) -> list[str]:
    """Return the paths that `argument` names: a file, a directory's images, or a pattern's matches.

    A pattern with no matches and a directory with no images are returned unchanged.
    """
    # Windows shells leave * and ? to the program. A bracket is a literal character there.
    matches = [] if os.path.exists(argument) else sorted(glob.glob(argument.replace("[", "[[]")))
    return [path for match in matches or [argument] for path in find_images(match) or [match]]


def find_images(directory: str) -> list[str]:
    """Return the sorted paths of the images below `directory`, or [] if it is not a directory."""
    if not os.path.isdir(directory):
        return []
    return sorted(str(path) for path in Path(directory).rglob("[!.]*")
                  if path.suffix.lower() in IMAGE_SUFFIXES and path.is_file())
