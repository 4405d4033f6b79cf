"""The augmentation of sign images."""

import numpy as np
import pytest

pytest.importorskip("cv2")

from signs.training.augmentation import mirror_image  # noqa: E402


@pytest.mark.parametrize("category, expected", [
    (14, {(14, 0)}), (15, {(15, 0), (15, 255)}),
    (33, {(33, 0), (34, 255)}), (34, {(34, 0), (33, 255)}),
], ids=["asymmetric", "symmetric", "turn right", "turn left"])
def test_mirror_image_changes_the_category_with_the_pixels(category, expected):
    rng = np.random.default_rng(0)
    results = [mirror_image(np.uint8([[0, 255]]), category, rng) for _ in range(20)]
    assert {(label, image[0, 0]) for image, label in results} == expected
