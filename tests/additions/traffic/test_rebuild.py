"""rebuild.py, on a small data set."""

import re

import pytest

from support import call_main

pytest.importorskip("tensorflow")

import rebuild  # noqa: E402
from signs.keras_backend import load_model  # noqa: E402
from signs.onnx_backend import PRETRAINED_PATH  # noqa: E402


def test_one_epoch_trains_and_saves_the_pretrained_architecture(reference_images, write_image,
                                                                tmp_path, capsys):
    for sign, image in enumerate(reference_images):
        for track in range(5):
            write_image(tmp_path / str(sign) / f"{track}_0.ppm", image)
    assert call_main(rebuild, tmp_path, tmp_path / "a.keras", "--epochs", 1, "--hold-out") == 0
    output = capsys.readouterr().out
    assert output.startswith("2/2 - ")  # The 172 images that are not held out fill two batches.
    assert re.search(r"^New signs: \d+\.\d\d%$", output, re.MULTILINE)
    model = load_model(tmp_path / "a.keras")
    assert model.count_params() == load_model(PRETRAINED_PATH).count_params()
    assert model.layers[-1].get_weights()[1].all()  # The biases are initialized to 0.


def test_data_set_without_all_categories_is_rejected(sign_dataset, tmp_path):
    assert call_main(rebuild, sign_dataset, tmp_path / "a.keras") == (
        f"Error: {sign_dataset}: expected the categories 0 to 42")
