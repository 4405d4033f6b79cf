"""Remove an image's background: paper, shadows, printed lines and anything at the border."""

import cv2
import numpy as np

from descent import Array

MIN_SIZE, MAX_SIZE = 200, 800  # An image's longer side is brought between these.
BLUR_SIZES = (3, 3), (5, 5), (9, 9)
THRESHOLD_STEP = 6  # Between the thresholds that are tried, out of 255
BORDER_FRACTION = 0.03  # On each side, as a fraction of the image's width or height


def resize_longer_side(image: Array, side: int) -> Array:
    """Give the longer side this length: shrink by averaging, or enlarge smoothly."""
    height, width = (max(1, round(side * n / max(image.shape[:2]))) for n in image.shape[:2])
    method = cv2.INTER_AREA if side < max(image.shape[:2]) else cv2.INTER_CUBIC
    return cv2.resize(image, (width, height), interpolation=method)


def crop_border(image: Array) -> Array:
    """Return a view of `image` without its border, where a frame or a scrollbar may be."""
    top, left = (int(BORDER_FRACTION * length) for length in image.shape)
    return image[top:image.shape[0] - top, left:image.shape[1] - left]


def normalize_image(image: Array) -> Array:
    """Return the RGB `image` in grayscale, resized, with dark strokes on a light background."""
    image = resize_longer_side(image, int(np.clip(max(image.shape[:2]), MIN_SIZE, MAX_SIZE)))
    # The strokes have the highest contrast, both locally and against the whole image.
    grey = resize_longer_side(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), MIN_SIZE)
    local_contrast = crop_border(grey - cv2.medianBlur(grey, 61).astype(int))
    global_contrast = crop_border(grey - np.median(grey))
    if all(contrast.max() > -contrast.min() for contrast in (local_contrast, global_contrast)):
        image = 255 - image
    return np.asarray(image.min(axis=2))  # A stroke of any colour is dark in some channel.


def remove_background(image: Array) -> tuple[Array, Array]:
    """Return each pixel's contrast with the background: for all foreground, and for strokes."""
    # Closing removes every dark region that is narrower than its window.
    window = max(image.shape) // 3 | 1
    background = cv2.morphologyEx(image, cv2.MORPH_CLOSE, np.ones((window, window)))
    foreground = background - image

    # Blurring fades printed lines sooner than a pen's wider line. Keep the blur that leaves most.
    candidates = (np.minimum(remove_border_components(255 - cv2.blur(image, size)),
                             cv2.blur(foreground, size)) for size in BLUR_SIZES)
    strokes = max(candidates, key=np.max)
    edge = np.concatenate([foreground[0], foreground[-1], foreground[:, 0], foreground[:, -1]])
    max_intensity = crop_border(cv2.blur(foreground, BLUR_SIZES[0])).max()
    if strokes.max() < 0.4 * max_intensity and edge.mean() < 0.1 * foreground.max():
        strokes = foreground  # The edge is nearly empty, so the digit itself is at the border.

    illumination = background.clip(100)  # Dividing by this compensates for shadows.
    return (cv2.divide(foreground, illumination, scale=255),
            cv2.divide(strokes, illumination, scale=255))


def remove_border_components(intensity: Array) -> Array:
    """Return `intensity` without the components that reach the border, such as printed lines.

    A digit that crosses printed lines separates from them at thresholds above their intensity.
    So each pixel accumulates the thresholds at which it is not connected to the border.
    """
    result = np.zeros_like(intensity)
    for threshold in range(int(intensity.min()) + THRESHOLD_STEP, intensity.max(), THRESHOLD_STEP):
        foreground = np.ones(np.add(intensity.shape, 2), np.uint8)
        crop_border(foreground[1:-1, 1:-1])[:] = crop_border(intensity) >= threshold
        cv2.floodFill(foreground, None, (0, 0), 0, flags=8)
        result += THRESHOLD_STEP * foreground[1:-1, 1:-1]
    return result
