"""The training batches of the pretrained model."""

import numpy as np
import pytest

pytest.importorskip("cv2")

from signs.training.batches import NEGATIVE_COUNT, generate_batches  # noqa: E402


def generate_batch(seed):
    images = np.random.default_rng(0).integers(0, 256, (3, 60, 60, 3), np.uint8)
    return next(generate_batches(images, np.array([14, 15, 33]), np.random.default_rng(seed)))


def test_same_seed_generates_the_same_batch():
    assert np.array_equal(generate_batch(1)[0], generate_batch(1)[0])


def test_pixel_values_span_0_to_255():
    images, _ = generate_batch(1)
    assert (images.min(), images.max()) == (0, 255)


def test_negative_examples_have_uniform_targets():
    _, targets = generate_batch(1)
    assert targets[:NEGATIVE_COUNT] == pytest.approx(1 / 43)


def test_mirroring_adds_only_the_opposite_turn():
    _, targets = generate_batch(1)
    assert set(targets[NEGATIVE_COUNT + 1:].argmax(axis=1)) == {14, 15, 33, 34}
