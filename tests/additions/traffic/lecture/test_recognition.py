"""recognition.py, on synthetic digits."""


import numpy as np
import pytest

from support import call_main, run_script

tf = pytest.importorskip("tensorflow")

import cv2  # noqa: E402
from sklearn.datasets import load_sample_images  # noqa: E402

import recognition  # noqa: E402
from digit_extraction import BLANK_MESSAGE  # noqa: E402
from digit_support import create_background, create_grid, draw_digit  # noqa: E402

layers = tf.keras.layers


@pytest.mark.parametrize("first, second, corner", [
    (1, 0, (200, 100)), (1, 1, (140, 100)), (4, 7, (600, 400)), (7, 7, (100, 350))])
def test_two_digits_are_rejected(first, second, corner, recognize_digit):
    image = draw_digit(draw_digit(create_background(), first, (100, 100)), second, corner)
    assert recognize_digit(image) == "several marks: crop the image to one digit, with a margin"


def test_image_without_a_digit_is_rejected(recognize_digit):
    grain = np.random.default_rng(0).normal(200, 8, (600, 800, 3))
    assert recognize_digit(grain) == recognize_digit(create_background()[:1, :1]) == BLANK_MESSAGE
    blot = cv2.circle(create_background(), (400, 300), 60, 0, -1)
    dash = cv2.line(create_background(), (200, 300), (500, 310), 0, 5)
    for image in blot, dash:
        assert "too wide or too solid" in recognize_digit(image)
    images = *load_sample_images().images, create_grid(0)
    answers = [recognize_digit(image).partition(":")[0] for image in images]
    assert answers == ["unsure", "unsure", "blank"]


def test_missing_image_is_reported_and_skipped(model_path, tmp_path, capsys):
    (tmp_path / "below").mkdir()
    cv2.imwrite(str(tmp_path / "a.png"), draw_digit(create_background(), 7))
    cv2.imwrite(str(tmp_path / "below" / "b.png"), create_background())
    assert call_main(recognition, model_path, tmp_path / "missing.png", tmp_path) == 1
    output, errors = capsys.readouterr()
    assert "a.png: 7 (" in output
    assert "b.png: blank" in output
    assert errors.count("\n") == 1


@pytest.mark.parametrize("shape, activation", [((28, 28), "softmax"), ((28, 28), None),
                                           ((784,), "sigmoid")])
def test_input_shapes_and_activations_agree(shape, activation, model_path,
                                            recognize_digit, tmp_path):
    original = tf.keras.models.load_model(model_path, compile=False)
    last = layers.Dense(10, activation=activation)
    variant = tf.keras.Sequential([layers.Input(shape), layers.Reshape((28, 28, 1)),
                                  *original.layers[:-1], last])
    last.set_weights(original.layers[-1].get_weights())
    variant.save(tmp_path / "theirs.keras")
    image = draw_digit(create_background(), 7)
    assert recognize_digit(image, tmp_path / "theirs.keras") == recognize_digit(image)


@pytest.mark.parametrize("confidence, answer", [
    (0.98, "3 (98.0%)"), (0.96, "unsure: perhaps 3 (96.0%); write it more clearly")])
def test_confidence_below_the_threshold_is_unsure(confidence, answer, recognize_digit, tmp_path):
    scores = np.full(10, (1 - confidence) / 9)
    scores[3] = confidence
    fixed = tf.keras.Sequential([layers.Input((784,)), layers.Dense(10)])
    fixed.set_weights([np.zeros((784, 10)), scores])
    fixed.save(tmp_path / "fixed.keras")
    assert recognize_digit(draw_digit(create_background(), 7), tmp_path / "fixed.keras") == answer


def test_a_model_that_rescales_gets_pixels_up_to_255(model_path, recognize_digit, tmp_path):
    original = tf.keras.models.load_model(model_path, compile=False)
    inner = tf.keras.Sequential([layers.Input((28, 28, 1)), layers.Rescaling(1 / 255)])
    tf.keras.Sequential([layers.Input((28, 28, 1)), inner, original]).save(tmp_path / "r.keras")
    image = draw_digit(create_background(), 7)
    assert recognize_digit(image, tmp_path / "r.keras") == recognize_digit(image)


def test_invalid_model_error_names_the_cause(model_path, tmp_path):
    network = tf.keras.models.load_model(model_path, compile=False)
    network.save_weights(tmp_path / "m.weights.h5")
    network.set_weights([weights * np.nan for weights in network.get_weights()])
    network.save(tmp_path / "nan.keras")
    tf.keras.Sequential([layers.Input((30, 30, 3)), layers.Flatten()]).save(tmp_path / "s.keras")
    (tmp_path / "cut.h5").write_bytes(model_path.read_bytes()[:9999])
    for name, cause in [("m.weights.h5", "only weights"), ("absent.h5", "no such file"),
                        ("nan.keras", "not numbers"), ("s.keras", "not a model of digits"),
                        ("cut.h5", "damaged")]:
        assert cause in call_main(recognition, tmp_path / name, "page.png")


def test_model_loads_when_another_backend_is_configured(model_path, tmp_path, monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", "jax")
    cv2.imwrite(str(tmp_path / "a.png"), draw_digit(create_background(), 7))
    process = run_script("traffic/lecture/recognition.py", model_path, "a.png", cwd=tmp_path)
    assert process.stdout.startswith("a.png: 7 (")
