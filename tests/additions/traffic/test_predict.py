"""predict.py, with the pretrained model and with a user's own."""

import json
import os
import shutil

import numpy as np
import pytest

from support import call_main, run_script

cv2 = pytest.importorskip("cv2")

import predict  # noqa: E402
from signs.classifier import Classifier, Prediction  # noqa: E402

PRETRAINED_LINE = "Using the pretrained model, signs.keras.\n"


def test_missing_file_is_reported_and_skipped(stop_path, tmp_path, capsys):
    assert call_main(predict, tmp_path / "missing.png", stop_path, "--json") == 1
    output, errors = capsys.readouterr()
    assert json.loads(output) == {"file": str(stop_path), "category": 14, "name": "Stop",
                                  "confidence": pytest.approx(0.98, abs=0.01), "sure": True}
    assert errors.startswith(f"{PRETRAINED_LINE}Error: {tmp_path / 'missing.png'}: ")


def test_empty_directory_is_reported_and_skipped(stop_path, tmp_path, capsys):
    assert call_main(predict, tmp_path, stop_path) == 1
    output, errors = capsys.readouterr()
    assert output.startswith(f"{stop_path}: Stop (14) ")
    assert errors == f"{PRETRAINED_LINE}Error: {tmp_path}: contains no images\n"


@pytest.mark.skipif(os.name != "posix", reason="Windows forbids control characters in file names")
def test_control_characters_in_file_names_are_escaped(stop_path, tmp_path, capsys):
    shutil.copy(stop_path, tmp_path / "\x1b[31m\n.ppm")
    (tmp_path / "\a.ppm").touch()
    assert call_main(predict, tmp_path) == 1
    output, errors = capsys.readouterr()
    assert output.startswith(rf"{tmp_path}/\x1b[31m\n.ppm: Stop (14) ")
    assert errors == f"{PRETRAINED_LINE}Error: {tmp_path}/\\x07.ppm: damaged, or not an image\n"


@pytest.mark.windows
def test_file_name_outside_the_output_encoding_is_escaped(stop_path, tmp_path):
    shutil.copy(stop_path, tmp_path / "標.ppm")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = run_script("traffic/predict.py", tmp_path, env=environment)
    assert result.returncode == 0
    assert result.stdout.startswith(rf"{tmp_path}{os.sep}\u6a19.ppm: Stop (14) ")


@pytest.mark.parametrize("is_sure, prefix", [(True, ""), (False, "unsure, perhaps ")])
def test_format_prediction_lists_the_top_three_categories(is_sure, prefix):
    prediction = Prediction(3, "", 0.75, is_sure, [(3, 0.75), (1, 0.2), (0, 0.05)], None)
    assert predict.format_prediction(Classifier(), prediction) == (
        f"{prefix}Speed limit 60 (3) 75.0%; then Speed limit 30 (1) 20.0%, Speed limit 20 (0) 5.0%")


def test_explain_does_not_overwrite_an_input_image(stop_path, tmp_path):
    path = shutil.copy(stop_path, tmp_path / "sign.png")
    assert call_main(predict, "--explain", path, stop_path) == (  # As from --explain *.png
        f"Error: {path}: exists, and is not an ai50 plot; choose another name")
    assert path.read_bytes() == stop_path.read_bytes()


def test_explain_rejects_several_images(stop_path, tmp_path):
    error = call_main(predict, stop_path.parent, "--explain", tmp_path / "why.png")
    assert error == "Error: --explain takes one image at a time"


def test_explain_writes_a_plot_for_the_pretrained_model(keras, stop_path, tmp_path):
    assert call_main(predict, stop_path, "--explain", tmp_path / "why.png") == 0
    assert cv2.imread(str(tmp_path / "why.png")).shape == (414, 990, 3)


def test_explain_supports_a_non_square_grayscale_model(keras, stop_path, tmp_path, capsys):
    keras.Sequential([keras.Input((30, 48, 1)), keras.layers.Conv2D(2, 3), keras.layers.Flatten(),
                      keras.layers.Dense(5)]).save(model_path := tmp_path / "wide.keras")
    assert call_main(predict, stop_path, "--model", model_path, "--pixels", "gray",
                     "--explain", tmp_path / "why.png") == 0
    assert f"{model_path}: 48x30 grayscale pixels, 0 to 255.\n" in capsys.readouterr().err
    assert cv2.imread(str(tmp_path / "why.png")).shape == (414, 990, 3)


def test_alphabetical_model_reports_gtsrb_categories(save_linear_model, reference_images,
                                                     write_image, tmp_path, capsys):
    model_path = save_linear_model("rgb/255", sorted(range(43), key=str))
    paths = [write_image(tmp_path / f"{sign}.png", reference_images[sign]) for sign in (2, 14)]
    assert call_main(predict, *paths, "--model", model_path, "--json") == 0
    records = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(record["category"], record["name"]) for record in records] == [
        (2, "Speed limit 50"), (14, "Stop")]


def test_prediction_that_depends_on_a_guessed_channel_order_is_unsure(keras, write_image,
                                                                      tmp_path, capsys):
    model = keras.Sequential([keras.Input((30, 30, 3)), keras.layers.GlobalAveragePooling2D(),
                              keras.layers.Dense(5, use_bias=False)])
    model.set_weights([20 * np.eye(3, 5)])  # It predicts the brightest channel.
    model.save(model_path := tmp_path / "channels.keras")
    paths = [write_image(tmp_path / f"{name}.png", np.full((30, 30, 3), color, np.uint8))
             for name, color in [("blue", (255, 0, 0)), ("green", (0, 255, 0))]]
    assert call_main(predict, *paths, "--model", model_path) == 0
    output, errors = capsys.readouterr()
    assert [line.partition(";")[0] for line in output.splitlines()] == [
        f"{paths[0]}: unsure, perhaps category 0 100.0%", f"{paths[1]}: category 1 100.0%"]
    assert errors.endswith("A prediction that depends on the channel order is marked unsure.\n")
