"""Loading and running a saved Keras model."""

import re

import numpy as np
import pytest

pytest.importorskip("tensorflow")

import h5py  # noqa: E402

from signs.keras_backend import KerasBackend, load_model  # noqa: E402
from signs.onnx_backend import PRETRAINED_PATH  # noqa: E402


@pytest.fixture
def save_dense_model(keras, tmp_path):
    """Provide a function that saves a model whose logits are always `biases`."""
    def save_model(input_shape=(8, 8, 3), biases=(0, 0), activation=None, name="a.keras"):
        dense = keras.layers.Dense(len(biases), activation, kernel_initializer="zeros")
        model = keras.Sequential([keras.Input(input_shape), keras.layers.Flatten(), dense])
        dense.bias.assign(np.float32(biases))
        model.save(tmp_path / name)
        return tmp_path / name

    return save_model


@pytest.mark.parametrize("biases, activation, expected", [
    ([0, np.log(3)], "softmax", [0.25, 0.75]), ([0, np.log(3)], None, [0.25, 0.75]),
    ([30, 30 + np.log(3)], "sigmoid", [0.25, 0.75]), ([np.log(3)], "sigmoid", [0.25, 0.75]),
], ids=["softmax", "logits", "saturated sigmoid", "binary"])
def test_run_model_returns_probabilities(biases, activation, expected, save_dense_model):
    backend = KerasBackend(save_dense_model(biases=biases, activation=activation))
    [row] = backend.run_model(np.zeros((1, 8, 8, 3), np.float32))
    assert row == pytest.approx(expected, abs=1e-5)
    assert backend.output_count == 2


def test_run_model_rejects_nan(save_dense_model):
    backend = KerasBackend(save_dense_model(biases=[0, np.nan]))
    with pytest.raises(ValueError, match="outputs NaN or infinity"):
        backend.run_model(np.zeros((1, 8, 8, 3), np.float32))


@pytest.mark.parametrize("input_shape", [(8, 9, 1), (8, 9)])
def test_grayscale_model_runs_with_or_without_a_channel_axis(input_shape, save_dense_model):
    backend = KerasBackend(save_dense_model(input_shape))
    assert (backend.height, backend.width, backend.channel_count) == (8, 9, 1)
    assert backend.run_model(np.zeros((1, 8, 9, 1), np.float32)).tolist() == [[0.5, 0.5]]


def test_feature_maps_follow_the_first_convolution_and_pooling():
    maps = KerasBackend(PRETRAINED_PATH).compute_feature_maps(np.zeros((1, 30, 30, 3), np.float32))
    assert {title: values.shape for title, values in maps.items()} == {
        "After the first convolution": (28, 28, 24), "Before pooling": (26, 26, 40),
        "After pooling": (13, 13, 40)}


@pytest.mark.parametrize("input_shape", [(8, 8, 4), (64,), (513, 8, 3)])
def test_load_model_rejects_an_unsupported_input_shape(input_shape, save_dense_model):
    with pytest.raises(ValueError, match=re.escape(f"not from [{input_shape}] to [(2,)]")):
        load_model(save_dense_model(input_shape))


def test_load_model_reports_a_missing_file(tmp_path):
    with pytest.raises(ValueError, match="a.h5: no such model file"):
        load_model(tmp_path / "a.h5")


def test_load_model_reports_a_truncated_file(tmp_path):
    (tmp_path / "a.keras").write_bytes(PRETRAINED_PATH.read_bytes()[:9999])
    with pytest.raises(ValueError, match="a.keras: damaged, or not a complete"):
        load_model(tmp_path / "a.keras")


def test_load_model_reports_a_weights_file(save_dense_model, tmp_path):
    load_model(save_dense_model()).save_weights(tmp_path / "a.weights.h5")
    with pytest.raises(ValueError, match="a.weights.h5: contains only weights"):
        load_model(tmp_path / "a.weights.h5")


@pytest.mark.parametrize("version, message", [
    ("2.15.0", "saved by Keras 2.15, in a format that Keras 3 cannot load"),
    (np.bytes_("2.2.4"), "saved by Keras 2.2, in a format that Keras 3 cannot load"),
    ("99.0.0", "saved by Keras 99.0, which is newer than the installed version"),
], ids=["older", "stored as bytes", "newer"])
def test_load_model_reports_an_incompatible_keras_version(version, message, save_dense_model):
    path = save_dense_model(name="a.h5")
    with h5py.File(path, "r+") as file:  # Add a layer argument that this Keras does not have.
        config = file.attrs["model_config"].replace('"data_format"', '"time_major"')
        file.attrs.update(keras_version=version, model_config=config)
    with pytest.raises(ValueError, match=message):
        load_model(path)


@pytest.mark.parametrize("name", ["a.h5", "a.keras"])
def test_load_model_refuses_a_lambda_layer_without_running_it(name, keras, tmp_path, capsys):
    printing_layer = keras.layers.Lambda(lambda x: print("executed") or x)
    model = keras.Sequential([keras.Input((8, 8, 3)), printing_layer, keras.layers.Flatten()])
    model.save(tmp_path / name)
    capsys.readouterr()
    with pytest.raises(ValueError, match="which safe mode refuses$"):
        load_model(tmp_path / name)
    assert capsys.readouterr().out == ""
