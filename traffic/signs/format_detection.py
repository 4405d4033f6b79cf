"""Detect a model's pixel format and label mapping from its predictions for reference images."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from .array_types import Pixels, Probabilities
from .backend import Backend, compute_probabilities
from .image_io import read_image, resize_image
from .label_mappings import KNOWN_MAPPINGS, SIGN_NAMES, UNKNOWN_MAPPING, LabelMapping
from .pixel_formats import PixelFormat

REFERENCE_PATH = Path(__file__).with_name("typical.png")  # Each sign's mean image, in one row
BRIGHTNESS_GAINS = (0.5, 0.75, 1, 1.4, 1.8)


class Detection(NamedTuple):
    """What the reference images show about a model."""

    pixel_format: PixelFormat
    label_mapping: LabelMapping
    recognized_categories: frozenset[int]  # Those predicted correctly at least once


class Score(NamedTuple):
    """A model's result on the reference images. The confidence breaks a tie in accuracy."""

    accuracy: float
    total_confidence: float


def load_reference_images(width: int, height: int) -> Pixels:
    """Return the 43 mean images at the first brightness, then at the second, and so on."""
    images = [resize_image(image, width, height)
              for image in np.hsplit(read_image(str(REFERENCE_PATH)), len(SIGN_NAMES))]
    return np.array([(image * float(gain)).clip(0, 255)
                     for gain in BRIGHTNESS_GAINS for image in images])


def detect_input_format(backend: Backend, candidates: list[PixelFormat]) -> Detection:
    """Return the first known label mapping that the model matches, with its best candidate."""
    images = list(load_reference_images(backend.width, backend.height))
    probabilities = {candidate: compute_probabilities(backend, candidate, images)
                     for candidate in candidates}
    for mapping in KNOWN_MAPPINGS:
        signs = [mapping.category_signs[category] for category in mapping.output_categories]
        scores, recognized_outputs = {}, {}
        for candidate, rows in probabilities.items():
            # The axes are brightness, expected output and actual output.
            selected = rows.reshape(len(BRIGHTNESS_GAINS), len(SIGN_NAMES), -1)[:, signs]
            is_correct = selected.argmax(axis=2) == np.arange(len(signs))
            scores[candidate] = Score(is_correct.mean(), selected.max(axis=2)[is_correct].sum())
            recognized_outputs[candidate] = np.flatnonzero(is_correct.any(axis=0)).tolist()
        if max(scores.values()).accuracy > mapping.detection_threshold:
            best = select_pixel_format(probabilities, scores)
            categories = frozenset(map(mapping.get_category, recognized_outputs[best]))
            return Detection(best, mapping, categories)
    # Without labels, only saturation is evidence, and only of the value range.
    best = select_pixel_format(probabilities, dict.fromkeys(candidates, Score(0, 0)))
    return Detection(best, UNKNOWN_MAPPING, frozenset())


def select_pixel_format(probabilities: dict[PixelFormat, Probabilities],
                        scores: dict[PixelFormat, Score]) -> PixelFormat:
    """Choose the channel order with the best score in each value range, and then the range."""
    ranking = sorted(scores, key=scores.__getitem__, reverse=True)
    if len(ranking) == 1:
        return ranking[0]
    raw = next(candidate for candidate in ranking if candidate.divisor == 1)
    scaled = next(candidate for candidate in ranking if candidate.divisor == 255)
    # A model trained on values from 0 to 1 often classifies raw values too, but it saturates.
    raw_saturates = (probabilities[raw].max(axis=1) > 0.99999).mean() > 0.75
    scaled_responds = np.ptp(probabilities[scaled], axis=0).max() > 0.5
    required_gain = -0.25 if raw_saturates and scaled_responds else 0.1
    return scaled if scores[scaled].accuracy - scores[raw].accuracy > required_gain else raw
