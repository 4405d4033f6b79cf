"""The synthetic images that Traffic's checks use. Each encodes its category as stripes."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

IMAGE_SIZES = (27, 25), (57, 61), (104, 98)  # (height, width): the real images vary like this.
LABELS = [category for category in range(43) for _ in IMAGE_SIZES[:2 + category % 2]]


def encode_category(category: int, width: int) -> Any:
    """Return a row of six stripes that spell `category` in binary. Any scaling keeps them."""
    return (category + 1) >> (np.arange(width) * 6 // width) & 1


def create_image(category: int, height: int, width: int) -> NDArray[np.uint8]:
    """Return an image of `category`."""
    colours = np.array([[30, 20, 40], [250, 230, 240]], np.uint8)
    return np.tile(colours[encode_category(category, width)], (height, 1, 1))


def decode_category(image: NDArray[Any]) -> int:
    """Return the category whose stripes the 30x30 `image` has, or -1."""
    grey = image.astype(float).mean(axis=2).ravel()
    if not grey.std() > 0:
        return -1
    patterns = [np.tile(encode_category(category, 30), 30) for category in range(43)]
    correlations = np.corrcoef(grey, patterns)[0, 1:]
    return int(np.argmax(correlations)) if max(correlations) > 0.6 else -1


def write_dataset(directory: str, category_count: int = 43) -> str:
    """Write the images of each category into `directory`, unless they exist, and return it."""
    if not Path(directory, "0").exists():
        for category in range(category_count):
            Path(directory, str(category)).mkdir(parents=True)
            for index, (height, width) in enumerate(IMAGE_SIZES[:LABELS.count(category)]):
                Path(directory, str(category), f"00000_{index:05}.ppm").write_bytes(
                    b"P6\n%d %d\n255\n" % (width, height)
                    + create_image(category, height, width).tobytes())
    return directory
