"""Synthetic images and models for the tests of Traffic's commands."""

from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(scope="session")
def sign_dataset(tmp_path_factory):
    """Provide a directory with six synthetic signs in each of eight categories."""
    pytest.importorskip("cv2")
    from common import sample_signs

    directory = tmp_path_factory.mktemp("signs")
    sample_signs.write_signs(directory, 6)
    return directory


@pytest.fixture
def stop_path(sign_dataset):
    """Provide the path of a synthetic Stop sign."""
    return sign_dataset / "14" / "00000_00000.ppm"


@pytest.fixture
def write_image():
    """Provide a function that writes an image and its parent directories, and returns the path."""
    cv2 = pytest.importorskip("cv2")

    def write_image_file(path, pixels=None):
        pixels = np.full((41, 37, 3), 90, np.uint8) if pixels is None else pixels
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(path.suffix.lower(), pixels)[1].tobytes())
        return path

    return write_image_file


@pytest.fixture(scope="session")
def reference_images():
    """Provide the mean image of each of the 43 signs, at 30x30."""
    pytest.importorskip("cv2")
    from signs.format_detection import load_reference_images

    return load_reference_images(30, 30)[2 * 43:3 * 43].astype(np.uint8)


@pytest.fixture
def keras():
    """Provide the keras module, or skip the test without TensorFlow."""
    pytest.importorskip("tensorflow")
    from signs.tensorflow_setup import keras

    return keras


@pytest.fixture
def save_linear_model(keras, tmp_path):
    """Provide a function that saves a ridge regression on the reference images as a Keras model.

    Output `i` of the model stands for `signs[i]`.
    """
    from signs.format_detection import load_reference_images
    from signs.pixel_formats import PIXEL_FORMATS

    def save_model(format_name, signs=range(43), width=30, height=30, activation="softmax"):
        pixel_format = PIXEL_FORMATS[format_name]
        images = pixel_format.convert_images(load_reference_images(width, height))
        x = images.reshape(len(images), -1).astype(float)
        logits = 20 * np.tile(np.eye(43)[:, list(signs)], (5, 1))
        penalty = (64 / pixel_format.divisor) ** 2 * np.eye(len(x))
        model = keras.Sequential([keras.Input(images.shape[1:]), keras.layers.Flatten(),
                                  keras.layers.Dense(len(signs), activation, use_bias=False)])
        model.set_weights([x.T @ np.linalg.solve(x @ x.T + penalty, logits)])
        model.save(tmp_path / "linear.keras")
        return tmp_path / "linear.keras"

    return save_model


@pytest.fixture
def saved_figures(monkeypatch):
    """Provide the list of the figures that a test saves."""
    from matplotlib.figure import Figure

    figures, save = [], Figure.savefig

    def record_figure(figure, *arguments, **options):
        figures.append(figure)
        save(figure, *arguments, **options)

    monkeypatch.setattr(Figure, "savefig", record_figure)
    return figures


class PatchBackend:
    """A stub model whose confidence rises from 0.5 to 1 with the brightness of one patch."""

    path = Path("patch.keras")
    width = height = 30
    channel_count, output_count, batch_size = 3, 2, 16

    def run_model(self, batch):
        confidence = 0.5 + batch[:, 4:8, 22:26].mean(axis=(1, 2, 3)) / 510
        return np.column_stack([1 - confidence, confidence])

    def compute_feature_maps(self, batch):
        return {"Channels": batch[0]}


@pytest.fixture
def patch_classifier():
    """Provide a classifier that looks only at rows 4 to 7 and columns 22 to 25."""
    pytest.importorskip("cv2")
    from signs.classifier import Classifier

    return Classifier(PatchBackend())
