"""Synthetic images that contain no sign. They train the network to output a low confidence."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ..array_types import Pixels
from ..image_io import resize_image
from .augmentation import WORKING_SIZE

CANVAS_SIZE = 2 * WORKING_SIZE


def create_background(sign_image: Pixels, rng: np.random.Generator) -> Pixels:
    """Return a noise texture with random polygons, or an enlarged corner of `sign_image`."""
    if rng.random() < 0.15:
        corner = np.rot90(sign_image, int(rng.integers(4)))[:WORKING_SIZE // 3, :WORKING_SIZE // 3]
        return resize_image(np.ascontiguousarray(corner), WORKING_SIZE, WORKING_SIZE)

    image = create_noise_texture(rng)
    for _ in range(rng.integers(6)):
        vertices = rng.uniform(0, CANVAS_SIZE, 2) + rng.normal(0, rng.uniform(4, 45), (4, 2))
        cv2.fillPoly(image, [vertices.astype(np.int32)], sample_color(rng, rng.uniform(0, 255)))
    # Between trees or houses, the sky is a bright inverted triangle that resembles Yield.
    apex = CANVAS_SIZE * rng.uniform([0.15, 0.3], [0.85, 0.9])
    if rng.random() < 0.4:
        road_color = sample_color(rng, rng.uniform(40, 190))
        draw_triangle(image, apex, CANVAS_SIZE, road_color, 1, rng)
    if rng.random() < 0.65:
        sky_color = sample_color(rng, rng.uniform(150, 290))
        draw_triangle(image, apex, 0, sky_color, rng.uniform(1, 8), rng)
    return resize_image(image, WORKING_SIZE, WORKING_SIZE)


def create_noise_texture(rng: np.random.Generator) -> Pixels:
    """Return one random color with coarse and fine noise added."""
    size = CANVAS_SIZE, CANVAS_SIZE
    image = np.full((*size, 3), sample_color(rng, 20 + 190 * rng.random() ** 2), np.float32)
    for cell_count in rng.integers([1, 6], [7, 50]):
        grid = cell_count, cell_count
        noise = rng.normal(0, 1, (*grid, 1)) + rng.normal(0, 0.25, (*grid, 3))
        image += cv2.resize((noise * rng.uniform(0, 35)).astype(np.float32), size)
    return image.clip(0, 255).astype(np.uint8)


def draw_triangle(image: Pixels, apex: NDArray[np.float64], base_y: int, color: list[float],
                  jitter: float, rng: np.random.Generator) -> None:
    """Fill a triangle from `apex` to row `base_y`, with `jitter` pixels of noise on its sides."""
    left, right = apex[0] + CANVAS_SIZE * rng.uniform(0.1, 0.8, 2) * [-1, 1]
    outline = np.vstack([np.linspace((left, base_y), apex, 12),
                         np.linspace(apex, (right, base_y), 12)])
    outline[1:-1] += rng.normal(0, jitter, (22, 2))
    cv2.fillPoly(image, [outline.astype(np.int32)], color)


def sample_color(rng: np.random.Generator, brightness: float) -> list[float]:
    """Return a random color near `brightness`, usually with a low saturation."""
    return list((brightness * rng.normal(1, 0.03 + 0.4 * rng.random() ** 2, 3)).clip(0, 255))
