"""The pretrained model's two files."""

import numpy as np
import pytest

pytest.importorskip("cv2")

from signs.format_detection import load_reference_images  # noqa: E402
from signs.onnx_backend import PRETRAINED_PATH, OnnxBackend  # noqa: E402


@pytest.mark.parametrize("suffix", [".keras", ".onnx"])
def test_pretrained_file_is_at_most_3_megabytes(suffix):
    assert PRETRAINED_PATH.with_suffix(suffix).stat().st_size <= 3e6


def test_onnx_export_matches_the_keras_model(keras):
    noise = np.random.default_rng(0).integers(0, 256, (20, 30, 30, 3))
    batch = np.concatenate([load_reference_images(30, 30), noise]).astype(np.float32)
    expected = np.asarray(keras.models.load_model(PRETRAINED_PATH)(batch))
    assert OnnxBackend().run_model(batch) == pytest.approx(expected, abs=1e-4)
