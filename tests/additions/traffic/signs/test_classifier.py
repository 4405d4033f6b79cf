"""Classification with the pretrained model and with a stub backend."""

from itertools import count

import numpy as np
import pytest

cv2 = pytest.importorskip("cv2")

from matplotlib.figure import Figure  # noqa: E402

from common import sample_signs  # noqa: E402
from signs.classifier import Classifier  # noqa: E402


def test_identify_names_a_large_image_with_a_transparent_background(write_image, tmp_path):
    sign = cv2.resize(sample_signs.draw_sign(14, np.zeros(3, int))[8:92, 8:92], (1500, 1500))
    alpha = np.where(sign.any(axis=2), 255, 0).astype(np.uint8)
    prediction = Classifier().identify(write_image(tmp_path / "a.png", np.dstack([sign, alpha])))
    assert (prediction.name, prediction.sure) == ("Stop", True)


@pytest.mark.parametrize("margin", [40, 65, 90])
def test_identify_names_a_loosely_cropped_sign(margin, stop_path, write_image, tmp_path):
    sign = cv2.resize(cv2.imread(str(stop_path)), (120, 120))
    padded = cv2.copyMakeBorder(sign, *[margin] * 4, cv2.BORDER_REPLICATE)
    prediction = Classifier().identify(write_image(tmp_path / "a.png", padded))
    assert (prediction.name, prediction.sure) == ("Stop", True)


def draw_ring_sign(text, path):
    """Write a red ring around `text`, in a font that is not in the training data."""
    figure = Figure((4, 4))
    figure.text(0.5, 0.48, text, size=250 / len(text), ha="center", va="center", zorder=3)
    axes = figure.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[])
    axes.plot(0, 0, "o", markersize=250, markeredgewidth=32, color="#c1121c", markerfacecolor="w")
    figure.savefig(path)
    return path


def test_identify_names_a_drawn_speed_limit(tmp_path):
    prediction = Classifier().identify(draw_ring_sign("50", tmp_path / "a.png"))
    assert (prediction.name, prediction.sure) == ("Speed limit 50", True)


def test_identify_is_unsure_of_a_sign_outside_gtsrb(tmp_path):
    assert Classifier().identify(draw_ring_sign("3,8m", tmp_path / "a.png")).sure is False


def test_identify_is_unsure_of_a_triangle_of_sky(write_image, tmp_path):
    scene = np.random.default_rng(0).integers(20, 70, (200, 340, 3), np.uint8)
    cv2.fillPoly(scene, [np.array([(60, 0), (280, 0), (170, 130)])], (250, 240, 235))
    assert Classifier().identify(write_image(tmp_path / "a.png", scene)).sure is False


@pytest.mark.parametrize("brightness, confidence", [(153, 0.5), (230, 0.951)])
def test_crop_is_used_only_above_the_crop_threshold(brightness, confidence, patch_classifier):
    image = np.zeros((60, 60, 3), np.uint8)
    image[18:24, 36:42] = brightness  # Only the smallest crop puts this on the stub's patch.
    [(_, prediction)] = patch_classifier.classify_images([("key", image)])
    assert prediction.confidence == confidence


def test_classify_images_keeps_each_key_with_its_image_across_batches(patch_classifier):
    values = np.random.default_rng(0).integers(0, 256, 33).tolist()  # Two batches and one image
    keyed_images = [(value, np.full((30, 30, 3), value, np.uint8)) for value in values]
    results = list(patch_classifier.classify_images(keyed_images))
    assert [key for key, _ in results] == values
    assert [prediction.confidence for _, prediction in results] == pytest.approx(
        [0.5 + value / 510 for value in values], abs=1e-4)


def test_classify_images_reads_only_one_chunk_ahead(patch_classifier):
    counter = count()
    next(patch_classifier.classify_images((key, np.zeros((9, 9, 3), np.uint8)) for key in counter))
    assert next(counter) == 69 * 16  # The whole batches of 30x30 images in a million pixels
