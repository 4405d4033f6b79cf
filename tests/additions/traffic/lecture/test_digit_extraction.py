"""Converting a digit to MNIST's format."""


import numpy as np
import pytest

pytest.importorskip("tensorflow")


from digit_extraction import convert_to_mnist  # noqa: E402
from digit_support import DIGITS, create_background, draw_digit  # noqa: E402


def test_stroke_width_is_normalized():
    images = (draw_digit(create_background(), 0, size=300, stroke_width=width) for width in (3, 40))
    thin, thick = map(convert_to_mnist, images)
    assert thin.sum() == pytest.approx(thick.sum(), rel=0.2)


@pytest.mark.parametrize("digit", DIGITS)
def test_digit_is_centred_on_its_centroid(digit):
    image = convert_to_mnist(draw_digit(create_background(), digit))
    centre = [np.average(indices, weights=image) for indices in np.indices(image.shape)]
    assert centre == pytest.approx([14, 14], abs=0.51)
