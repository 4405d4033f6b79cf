"""The conversion of OpenCV's pixels to each pixel format."""

import numpy as np
import pytest

cv2 = pytest.importorskip("cv2")

from signs.pixel_formats import PIXEL_FORMATS  # noqa: E402


@pytest.mark.parametrize("name, code, divisor", [
    ("bgr", cv2.COLOR_BGRA2BGR, 1), ("bgr/255", cv2.COLOR_BGRA2BGR, 255),
    ("rgb", cv2.COLOR_BGR2RGB, 1), ("rgb/255", cv2.COLOR_BGR2RGB, 255),
    ("gray", cv2.COLOR_BGR2GRAY, 1), ("gray/255", cv2.COLOR_BGR2GRAY, 255),
])
def test_convert_images_matches_opencv(name, code, divisor):
    image = np.random.default_rng(0).integers(0, 256, (8, 9, 3), np.uint8)
    expected = np.atleast_3d(cv2.cvtColor(image.astype(np.float32), code)) / divisor
    [actual] = PIXEL_FORMATS[name].convert_images(image[None])
    assert actual.dtype == np.float32
    assert actual == pytest.approx(expected, rel=1e-5)
