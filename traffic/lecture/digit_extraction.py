"""Find the one digit on a page, and redraw it the way that MNIST's were prepared."""

import cv2
import numpy as np

from background_removal import normalize_image, remove_background, resize_longer_side
from descent import Array

MIN_CONTRAST = 24  # Between a stroke and the background, out of 255
LOW_THRESHOLD, HIGH_THRESHOLD = 0.12, 0.3  # For hysteresis, as fractions of the maximum intensity
MIN_LENGTH_RATIO = 0.1  # A component shorter than this fraction of the longest is ignored.
MAX_VERTICAL_GAP, MAX_HORIZONTAL_GAP = 0.5, 0.15  # As fractions of the second longest component
MAX_CLUTTER = 0.12  # The background's variation, as a fraction of the strokes' intensity
MAX_ASPECT_RATIO = 1.4  # A digit's width divided by its height
MAX_THICKNESS = 0.35  # The stroke width, as a fraction of the digit's size

BLANK_MESSAGE = "blank: no digit stands out; use a darker pen, come closer, and leave a margin"


class DigitNotFoundError(Exception):
    """The image does not show exactly one digit. The network would still predict one."""


def convert_to_mnist(image: Array) -> Array:
    """Return the digit, light on dark and centred in 28x28, or raise DigitNotFoundError."""
    digit = extract_digit(image)
    size = max(digit.shape)
    contours, _ = cv2.findContours(digit // 128, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    length = sum(cv2.arcLength(contour, True) for contour in contours)
    thickness = 2 * (digit >= 128).sum() / max(1, length)
    if thickness > MAX_THICKNESS * size or size > MAX_ASPECT_RATIO * len(digit):
        raise DigitNotFoundError(
            "unsure: the mark is too wide or too solid; show one upright digit")

    # Downscaling would erase a thin stroke, so dilate it to MNIST's stroke width.
    kernel_size = int(size / 7.5 - thickness)
    if kernel_size > 1:
        kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (kernel_size, kernel_size))
        digit = cv2.dilate(np.pad(digit, kernel_size // 2), kernel)

    # MNIST has 20 pixels, but 19 is more accurate on real digits.
    small = resize_longer_side(digit, 19).astype(np.float32)
    rows, columns = np.indices(small.shape)
    shift_x, shift_y = (14 - np.average(indices, weights=small) for indices in (columns, rows))
    return cv2.warpAffine(small / small.max(), np.array([[1, 0, shift_x], [0, 1, shift_y]]).round(),
                          (28, 28))


def extract_digit(image: Array) -> Array:
    """Return the digit's strokes, cropped, from 0 to 255."""
    foreground, intensity = remove_background(normalize_image(image))
    if intensity.max() < MIN_CONTRAST:
        raise DigitNotFoundError(BLANK_MESSAGE)
    strokes = find_strokes(intensity)
    if measure_clutter(foreground, strokes) > MAX_CLUTTER:
        raise DigitNotFoundError(
            "unsure: the paper around the mark is not bare; show one digit on paper")
    median_intensity = np.median(intensity[strokes > 0])
    x, y, width, height = cv2.boundingRect(strokes)
    digit = (intensity * strokes)[y:y + height, x:x + width]
    return cv2.convertScaleAbs(digit, alpha=255 / median_intensity)


def find_strokes(intensity: Array) -> Array:
    """Return a mask of the long components, if they are close enough to be one digit."""
    mask = (intensity > LOW_THRESHOLD * intensity.max()).astype("uint8")
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(mask)
    *_, width, height, area = boxes.T
    sizes = np.maximum(width, height)
    lengths = sizes - area / sizes  # Less the thickness, so that a dot has almost no length
    lengths[~np.isin(range(len(boxes)), labels[intensity > HIGH_THRESHOLD * intensity.max()])] = 0
    if lengths.max() < max(intensity.shape) / 50:
        raise DigitNotFoundError(BLANK_MESSAGE)
    strokes: Array = (lengths > MIN_LENGTH_RATIO * lengths.max()).astype("uint8")[labels]

    # Close the small gaps, and one mark must be left. Digits stand side by side, so a gap across
    # must be narrower, unless the second mark lies flat like the bar of a 5.
    second = np.argsort(lengths)[-2]
    is_flat = width[second] > 2 * height[second]
    horizontal_gap = MAX_VERTICAL_GAP if is_flat else MAX_HORIZONTAL_GAP
    kernel = np.ones((1 + round(MAX_VERTICAL_GAP * lengths[second]),
                      1 + round(horizontal_gap * lengths[second])))
    count, _ = cv2.connectedComponents(cv2.dilate(strokes, kernel))
    if count > 2:  # The background is one component.
        raise DigitNotFoundError("several marks: crop the image to one digit, with a margin")
    return strokes


def measure_clutter(intensity: Array, strokes: Array) -> float:
    """Return the background's variation around `strokes`, as a fraction of their intensity."""
    size = max(cv2.boundingRect(strokes)[2:])
    near, far = (cv2.dilate(strokes, np.ones((1 + size // n,) * 2)) for n in (10, 2))
    band = cv2.medianBlur(intensity, 3)[far > near]  # The median smooths the grain of the paper.
    if not band.size:
        return np.inf
    light, dark = np.percentile(band, [10, 70])  # The darkest 30% may be printed lines.
    return float((dark - light) / intensity[strokes > 0].mean())
