"""Classify images with the pretrained model or a user's own, and name the categories."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .array_types import Pixels, Probabilities
from .backend import Backend, compute_probabilities
from .image_io import crop_center, read_image, resize_image
from .label_mappings import GTSRB_MAPPING, GTSRB_SIGNS, SIGN_NAMES, LabelMapping
from .onnx_backend import OnnxBackend
from .pixel_formats import PIXEL_FORMATS, PixelFormat, list_pixel_formats

SURE_THRESHOLD = 0.6  # A prediction with a lower confidence is "unsure".
CROP_THRESHOLD = 0.9  # A prediction with a lower confidence is retried on the center crops.
RANKING_LENGTH = 3
CHUNK_PIXEL_COUNT = 10**6  # The resized images that are in memory together


class Prediction(NamedTuple):
    """The most probable category of an image."""

    category: int
    name: str | None
    confidence: float
    sure: bool
    ranking: list[tuple[int, float]]  # The top categories with their probabilities, best first
    image: Pixels  # The view that gave this prediction, at the model's size


@dataclass(frozen=True)
class Classifier:
    """A model with its input format and labels. The defaults describe the pretrained model."""

    backend: Backend = field(default_factory=OnnxBackend)
    pixel_format: PixelFormat = PIXEL_FORMATS["bgr"]
    is_format_guessed: bool = False
    label_mapping: LabelMapping = GTSRB_MAPPING
    named_categories: frozenset[int] = frozenset(GTSRB_SIGNS)
    crop_fractions: tuple[float, ...] = (1, 0.7, 0.5)  # Of the shorter side, for a loose crop

    def identify(self, file: str | Path) -> Prediction:
        """Return the prediction for one image file."""
        [(_, prediction)] = self.classify_images([(file, read_image(str(file)))])
        return prediction

    def classify_images[Key](
        self, keyed_images: Iterable[tuple[Key, Pixels]]
    ) -> Iterator[tuple[Key, Prediction]]:
        """Yield (key, prediction) for each (key, BGR image), with only one chunk in memory."""
        keyed_views = ((key, self._create_views(image)) for key, image in keyed_images)
        # A chunk has several batches, because its retries are slow in batches of a few images.
        batch_pixel_count = self.backend.batch_size * self.backend.width * self.backend.height
        chunk_size = self.backend.batch_size * max(1, CHUNK_PIXEL_COUNT // batch_pixel_count)
        for chunk in batched(keyed_views, chunk_size, strict=False):
            keys, views = zip(*chunk, strict=True)
            yield from zip(keys, self._create_predictions(*self._select_views(views)), strict=True)

    def get_name(self, category: int) -> str | None:
        """Return the name of the sign in `category`, or None if it is unknown."""
        if category not in self.named_categories:
            return None
        return SIGN_NAMES[self.label_mapping.category_signs[category]]

    def format_category(self, category: int) -> str:
        """Return "Stop (14)", or "category 14" if the name is unknown."""
        name = self.get_name(category)
        return f"{name} ({category})" if name else f"category {category}"

    def list_alternative_formats(self) -> list[PixelFormat]:
        """Return the formats with another channel order that the model might expect instead."""
        if not self.is_format_guessed:
            return []
        return [other for other in list_pixel_formats(self.backend.channel_count)
                if other.divisor == self.pixel_format.divisor and other != self.pixel_format]

    def _create_views(self, image: Pixels) -> list[Pixels]:
        """Return `image` and its center crops, each at the model's size."""
        views = [image, *(crop_center(image, fraction) for fraction in self.crop_fractions)]
        return [resize_image(view, self.backend.width, self.backend.height) for view in views]

    def _select_views(self, views: tuple[list[Pixels], ...]) -> tuple[list[Pixels], Probabilities]:
        """Return each image's first view that reaches CROP_THRESHOLD, or else its whole view."""
        images = [image_views[0] for image_views in views]
        rows = compute_probabilities(self.backend, self.pixel_format, images)
        for view_index in range(1, len(views[0])):
            indices = np.flatnonzero(rows.max(axis=1) < CROP_THRESHOLD).tolist()
            if not indices:
                break
            crops = [views[index][view_index] for index in indices]
            crop_rows = compute_probabilities(self.backend, self.pixel_format, crops)
            for index, crop, row in zip(indices, crops, crop_rows, strict=True):
                # Each extra view can give a false positive, so SURE_THRESHOLD is not enough.
                if row.max() >= CROP_THRESHOLD:
                    images[index], rows[index] = crop, row
        return images, rows

    def _create_predictions(self, images: list[Pixels], rows: Probabilities) -> list[Prediction]:
        """Return a prediction for each row. It is unsure if a guessed channel order decides it."""
        top_outputs = np.argsort(-rows, axis=1, kind="stable")[:, :RANKING_LENGTH]
        top_probabilities = np.take_along_axis(rows, top_outputs, axis=1)
        is_sure = top_probabilities[:, 0] >= SURE_THRESHOLD
        for other in self.list_alternative_formats():
            other_rows = compute_probabilities(self.backend, other, images)
            is_sure &= other_rows.argmax(axis=1) == top_outputs[:, 0]

        predictions = []
        for image, outputs, probabilities, sure in zip(
            images, top_outputs.tolist(), top_probabilities.tolist(), is_sure.tolist(), strict=True
        ):
            categories = map(self.label_mapping.get_category, outputs)
            ranking = list(zip(categories, probabilities, strict=True))
            category, confidence = ranking[0]
            predictions.append(Prediction(category, self.get_name(category), round(confidence, 4),
                                          sure, ranking, image))
        return predictions
