"""The interface between the classifier and the library that runs a model."""

from itertools import batched
from pathlib import Path
from typing import Protocol

import numpy as np

from .array_types import Pixels, Probabilities
from .pixel_formats import PixelFormat


class Backend(Protocol):
    """A loaded model. Its methods take a batch that is already in the model's pixel format."""

    path: Path
    width: int
    height: int
    channel_count: int
    output_count: int
    batch_size: int

    def run_model(self, batch: Pixels) -> Probabilities:
        """Return one row of probabilities for each image in `batch`."""

    def compute_feature_maps(self, batch: Pixels) -> dict[str, Pixels]:
        """Return the outputs of the first layers for `batch[0]`, by title."""


def compute_probabilities(backend: Backend, pixel_format: PixelFormat,
                          images: list[Pixels]) -> Probabilities:
    """Return one row of probabilities for each of the BGR `images`, which have the model's size."""
    return np.concatenate([backend.run_model(pixel_format.convert_images(np.array(batch)))
                           for batch in batched(images, backend.batch_size, strict=False)])
