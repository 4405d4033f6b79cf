"""Random geometric and photometric augmentation of sign images."""

import cv2
import numpy as np

from ..array_types import Pixels
from ..image_io import resize_image

INPUT_SIZE = 30
WORKING_SIZE = 2 * INPUT_SIZE  # Images are warped at this size, and then downsampled.

# The category of each sign's mirror image. A sign that is absent here must not be mirrored.
SYMMETRIC_SIGNS = (11, 12, 13, 15, 17, 18, 22, 26, 30, 35)
MIRROR_PAIRS = {19: 20, 33: 34, 36: 37, 38: 39}
MIRRORED_CATEGORIES = ({sign: sign for sign in SYMMETRIC_SIGNS} | MIRROR_PAIRS
                       | {second: first for first, second in MIRROR_PAIRS.items()})


def mirror_image(image: Pixels, category: int, rng: np.random.Generator) -> tuple[Pixels, int]:
    """Return `image` and `category`, mirrored with probability 0.5 if the result is a sign."""
    if category in MIRRORED_CATEGORIES and rng.random() < 0.5:
        return cv2.flip(image, 1), MIRRORED_CATEGORIES[category]
    return image, category


def warp_image(image: Pixels, rng: np.random.Generator, zoom: float,
               background: Pixels | None = None) -> Pixels:
    """Scale `image` by `zoom`, with a random rotation, shear and shift, over any `background`."""
    center = np.full(2, (WORKING_SIZE - 1) / 2)
    linear = cv2.getRotationMatrix2D((0, 0), rng.triangular(-18, 0, 18), zoom)[:, :2]
    linear = linear + zoom * rng.triangular(-0.12, 0, 0.12, (2, 2))
    max_shift = WORKING_SIZE * max(0.09, (1 - zoom) / 2)
    shift = center - linear @ center + rng.triangular(-max_shift, 0, max_shift, 2)
    matrix, size = np.column_stack([linear, shift]), (WORKING_SIZE, WORKING_SIZE)
    warped = cv2.warpAffine(image, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    if background is None:
        return warped
    # Feather the edge, so that the network cannot locate the sign by a visible seam.
    mask = cv2.blur(cv2.warpAffine(np.ones(size, np.float32), matrix, size), (5, 5))
    mask = (2 * mask - 1).clip(0, 1) if rng.random() < 0.5 else mask
    background = cv2.convertScaleAbs(background, alpha=rng.uniform(0.6, 1.8) * image.mean() / 128)
    return cv2.blendLinear(warped, background, mask, 1 - mask)


def simulate_camera(image: Pixels, rng: np.random.Generator) -> Pixels:
    """Return `image` at INPUT_SIZE, with random blur, occlusion and lighting."""
    image = resize_image(image, INPUT_SIZE, INPUT_SIZE).astype(np.float32)
    if rng.random() < 0.3:
        sigma_x, sigma_y = rng.uniform(0.1, 1.2, 2)
        image = cv2.GaussianBlur(image, (5, 5), sigma_x, sigmaY=sigma_y)
    elif rng.random() < 0.4:  # Sharpen, because the warp's interpolation blurs.
        image = image + rng.uniform(0.3, 1.5) * (image - cv2.blur(image, (3, 3)))
    if rng.random() < 0.3:
        image = add_occlusion(image, rng)
    return stretch_contrast(image, rng) if rng.random() < 0.08 else vary_lighting(image, rng)


def add_occlusion(image: Pixels, rng: np.random.Generator) -> Pixels:
    """Draw a random line or rectangle on `image`, in place, and return it."""
    color = image.mean() * rng.uniform(0.2, 1.8) * rng.uniform(0.8, 1.2, 3)
    if rng.random() < 0.3:
        start, end = rng.integers(-5, len(image) + 5, (2, 2)).tolist()
        return cv2.line(image, start, end, color.tolist(), int(rng.integers(1, 3)))
    (top, left), (height, width) = rng.integers(0, len(image) - 3, 2), rng.integers(2, 12, 2)
    image[top:top + height, left:left + width] = color
    return image


def vary_lighting(image: Pixels, rng: np.random.Generator) -> Pixels:
    """Return `image` with random gamma, gain, tint and noise, and sometimes a shadow."""
    if rng.random() < 0.3:
        y, x = np.indices(image.shape[:2]) - len(image) / 2
        angle = rng.uniform(0, 2 * np.pi)
        image[x * np.cos(angle) + y * np.sin(angle) > rng.uniform(-8, 8)] *= rng.uniform(0.35, 1)
    gamma, gain = np.exp(rng.uniform(-0.4, 0.4, 2)).tolist()
    adjusted = 255 * gain * (image.clip(0) / 255) ** gamma * rng.uniform(0.9, 1.1, 3)
    return np.asarray(rng.normal(adjusted, rng.uniform(0, 0.05) * adjusted.mean()).clip(0, 255))


def stretch_contrast(image: Pixels, rng: np.random.Generator) -> Pixels:
    """Return `image` with full contrast and higher saturation, to resemble a vector drawing."""
    margin = len(image) // 4
    black, white = np.percentile(image[margin:-margin, margin:-margin], [8, 88])
    stretched = 255 * (image - black) / max(white - black, 10)
    gray = stretched.mean(axis=2, keepdims=True)
    return np.asarray((gray + rng.uniform(1, 2.5) * (stretched - gray)).clip(0, 255))
