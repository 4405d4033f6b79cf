"""The pixel formats that a model can expect, and the conversion from OpenCV's."""

from typing import Literal, NamedTuple

import numpy as np

from .array_types import Pixels

LUMA_WEIGHTS = np.array([[0.114], [0.587], [0.299]], np.float32)  # ITU-R BT.601, in BGR order


class PixelFormat(NamedTuple):
    """A channel order and a value range."""

    name: str  # The value of --pixels
    channels: Literal["BGR", "RGB", "grayscale"]
    divisor: int

    @property
    def channel_count(self) -> int:
        """The size of the last axis of a converted image."""
        return 1 if self.channels == "grayscale" else 3

    @property
    def description(self) -> str:
        """The format in words, such as "RGB pixels, 0 to 1"."""
        return f"{self.channels} pixels, 0 to {255 // self.divisor}"

    def convert_images(self, images: Pixels) -> Pixels:
        """Convert BGR `images` with values from 0 to 255 to this format, as float32."""
        if self.channels == "RGB":
            images = images[..., ::-1]
        elif self.channels == "grayscale":
            images = images @ LUMA_WEIGHTS
        return np.asarray(np.divide(images, self.divisor, dtype=np.float32))


PIXEL_FORMATS = {pixel_format.name: pixel_format for pixel_format in (
    PixelFormat("bgr", "BGR", 1), PixelFormat("bgr/255", "BGR", 255),
    PixelFormat("rgb", "RGB", 1), PixelFormat("rgb/255", "RGB", 255),
    PixelFormat("gray", "grayscale", 1), PixelFormat("gray/255", "grayscale", 255),
)}


def list_pixel_formats(channel_count: int) -> list[PixelFormat]:
    """Return the formats that have `channel_count` channels."""
    return [pixel_format for pixel_format in PIXEL_FORMATS.values()
            if pixel_format.channel_count == channel_count]
