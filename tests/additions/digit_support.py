"""Draw synthetic digits, for the tests of traffic/lecture."""

import numpy as np
import pytest

cv2 = pytest.importorskip("cv2")

# Each digit's strokes, in a box of 10 by 10. Those of the 4 and of the 5 do not touch.
DIGITS = {
    0: [[(5, 0), (2, 2), (2, 8), (5, 10), (8, 8), (8, 2), (5, 0)]],
    1: [[(5, 0), (5, 10)]],
    4: [[(2, 0), (1, 6), (6, 6)], [(6.8, 0), (6.8, 10)]],
    5: [[(2, 0), (2, 4), (7, 5), (7, 9), (2, 10)], [(3.5, 0), (8, 0)]],
    7: [[(1, 0), (8, 0), (4, 10)]],
}


def create_background(shade=240):
    return np.full((600, 800, 3), shade, np.uint8)


def create_grid(colour, tilt=0):
    """Return squared paper with lines of `colour`, rotated by `tilt` degrees."""
    lines = np.full((1200, 1200, 3), 240, np.uint8)
    lines[::30] = lines[:, ::30] = colour
    return cv2.warpAffine(lines, cv2.getRotationMatrix2D((600, 600), tilt, 1), (1200, 1200))[
        300:900, 200:1000].copy()


def draw_digit(image, digit, corner=(300, 200), size=150, color=(120, 30, 20), stroke_width=5):
    """Draw `digit` on `image`, and return the image."""
    strokes = [np.int32(np.array(stroke) * size / 10 + corner) for stroke in DIGITS[digit]]
    return cv2.polylines(image, strokes, False, color, stroke_width)
