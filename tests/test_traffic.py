"""Traffic's worked examples, which any correct traffic.py passes."""

import importlib
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("tensorflow")

import traffic  # noqa: E402


@pytest.fixture(autouse=True)
def reset_module(monkeypatch):
    """Start each example afresh, with all 43 categories: a student may have left it at 3."""
    importlib.reload(traffic)
    monkeypatch.setattr(traffic, "NUM_CATEGORIES", 43)


def test_get_model_gives_43_outputs_for_each_image():
    images = np.zeros((4, traffic.IMG_HEIGHT, traffic.IMG_WIDTH, 3), np.float32)
    assert traffic.get_model()(images, training=False).shape == (4, 43)


def test_load_data_finds_26640_images_of_43_signs(find_real_data, monkeypatch):
    monkeypatch.chdir(Path(find_real_data("traffic/gtsrb")).parent)
    monkeypatch.setattr(traffic, "IMG_WIDTH", 30)
    monkeypatch.setattr(traffic, "IMG_HEIGHT", 30)
    images, labels = traffic.load_data("gtsrb")
    counts = Counter(labels)
    assert len(images) == 26640
    assert {image.shape for image in images} == {(30, 30, 3)}
    assert (len(counts), min(counts.values()), max(counts.values())) == (43, 150, 1500)
