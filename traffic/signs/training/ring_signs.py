"""Synthetic signs with text in a red ring: GTSRB's speed limits, and limits that it lacks.

Both kinds are rendered in the same way, so that the network must read the text. If it trains on
only the unknown ones, it learns to give every clean drawing a low confidence.
"""

import cv2
import numpy as np

from ..array_types import Pixels
from ..image_io import resize_image
from .augmentation import WORKING_SIZE

EMPTY_RING_CATEGORY = 15  # "No vehicles"
SPEED_CATEGORIES = {"20": 0, "30": 1, "50": 2, "60": 3, "70": 4, "80": 5, "100": 7, "120": 8}
CENTER = WORKING_SIZE // 2


def sample_unknown_text(rng: np.random.Generator) -> str:
    """Return text that none of the 43 signs has: a height, a weight, another speed or letters."""
    return str(rng.choice([
        f"{rng.uniform(2, 5):.1f}m", f"{rng.uniform(2, 9):.1f}t",
        f"{rng.integers(2, 16)}{rng.choice(['m', 't'])}", rng.choice(["10", "40", "90", "130"]),
        "".join(rng.choice(list("AEFHKMNPRTUVWXY"), rng.integers(1, 4))),
    ]))


def sample_empty_ring(ring_images: Pixels, rng: np.random.Generator) -> Pixels:
    """Return one of `ring_images`, or a clean drawing of an empty ring."""
    if rng.random() < 0.5:
        return np.asarray(ring_images[rng.integers(len(ring_images))])
    shape = 4 * WORKING_SIZE, 4 * WORKING_SIZE, 3
    image = np.full(shape, rng.choice([0, 127, 255, 255]), np.uint8)
    red = rng.uniform([0, 0, 170], [50, 50, 255]).tolist()
    for radius, color in (rng.integers(90, 100), red), (rng.integers(68, 78), [255] * 3):
        cv2.circle(image, (4 * CENTER, 4 * CENTER), int(radius), color, cv2.FILLED)
    return resize_image(image, WORKING_SIZE, WORKING_SIZE)


def render_text(text: str, ring: Pixels, rng: np.random.Generator) -> Pixels:
    """Return `ring` with `text` at its center, in a random font weight and width."""
    canvas = np.zeros((100, 260), np.uint8)
    cv2.putText(canvas, text, (15, 70), cv2.FONT_HERSHEY_SIMPLEX, 2, [255], int(rng.integers(1, 3)))
    canvas = np.asarray(cv2.dilate(canvas, np.ones(rng.integers(1, 4, 2), np.uint8)))
    left, top, width, height = cv2.boundingRect(canvas)
    half_width = int(rng.integers(10, 14)) + (len(text) > 2)
    half_height = int(rng.integers(7, 11) if text.isdecimal() else rng.integers(5, 10))

    mask = np.zeros((WORKING_SIZE, WORKING_SIZE), np.uint8)
    mask[CENTER - half_height:CENTER + half_height, CENTER - half_width:CENTER + half_width] = (
        resize_image(canvas[top:top + height, left:left + width], 2 * half_width, 2 * half_height))
    if "m" in text and half_height < 8:  # A height limit has two arrowheads.
        arrows = np.array([[(25, 15), (35, 15), (30, 21)], [(25, 45), (35, 45), (30, 39)]])
        cv2.fillPoly(mask, list(arrows.astype(np.int32)), [255])
    opacity = cv2.GaussianBlur(mask, (5, 5), rng.uniform(0.2, 1.1)) * rng.uniform(0.7, 1)
    return np.asarray(ring * (1 - opacity[..., None] / 255), np.uint8)
