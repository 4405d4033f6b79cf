"""Load a saved Keras model in safe mode, and run it."""

import json
import warnings
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from .array_types import Pixels, Probabilities
from .tensorflow_setup import keras

MAX_MODEL_MEGABYTES = 500
MAX_INPUT_SIZE = 512
DEFAULT_INPUT_SIZE = 30  # For a model that accepts any size


class KerasBackend:
    """A model from an .h5 or .keras file."""

    batch_size = 64

    def __init__(self, path: Path) -> None:
        self.path = path
        self.model = load_model(path)
        remove_output_sigmoid(self.model)
        _, height, width, *channel_axis = self.model.inputs[0].shape
        self.height: int = height or DEFAULT_INPUT_SIZE
        self.width: int = width or DEFAULT_INPUT_SIZE
        self.channel_count: int = channel_axis[0] if channel_axis else 1
        self.output_count: int = max(2, self.model.outputs[0].shape[1])

    def run_model(self, batch: Pixels) -> Probabilities:
        """Return probabilities for `batch`, whether the model outputs those or logits."""
        # A direct call avoids the time that Keras's predict spends on tracing.
        scores = np.asarray(self.model(batch, training=False), np.float64)
        if not np.isfinite(scores).all():
            raise ValueError(f"{self.path}: outputs NaN or infinity; train it again")
        if scores.min() >= 0 and np.allclose(scores.sum(axis=1), 1, atol=0.01):
            return scores
        if scores.shape[1] == 1:  # A single logit chooses between two categories.
            scores = np.hstack([np.zeros_like(scores), scores])
        exponentials = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(exponentials / exponentials.sum(axis=1, keepdims=True))

    def compute_feature_maps(self, batch: Pixels) -> dict[str, Pixels]:
        """Return the first convolution's output, and the next pooling layer's input and output."""
        layers = self.model.layers
        convolution = find_layer(layers, "Conv2D")
        if convolution is None:
            raise ValueError("--explain needs a model with a convolution among its own layers")
        tensors = {"After the first convolution": convolution.output}
        pooling = find_layer(layers[layers.index(convolution):], "Pooling2D")
        if pooling is not None and len(pooling.output.shape) == 4:
            if pooling.input is not convolution.output:
                tensors["Before pooling"] = pooling.input
            tensors["After pooling"] = pooling.output
        # A reloaded Sequential model can have been built twice, so its own input can be stale.
        first_layer = next(layer for layer in layers if type(layer).__name__ != "InputLayer")
        outputs = keras.Model(first_layer.input, tensors)(batch, training=False)
        return {title: np.asarray(outputs[title][0]) for title in tensors}


def load_model(path: Path) -> keras.Model:
    """Return the model at `path`, which must map one image to one row of scores."""
    if not path.is_file():
        raise ValueError(f"{path}: no such model file; expected one ending in .h5 or .keras")
    if path.stat().st_size > MAX_MODEL_MEGABYTES * 1e6:
        raise ValueError(f"{path}: larger than the limit of {MAX_MODEL_MEGABYTES} MB")
    try:
        with warnings.catch_warnings(action="ignore"):
            model = keras.models.load_model(path.absolute(), compile=False, safe_mode=True)
        input_shapes = [tuple(tensor.shape[1:]) for tensor in model.inputs]
        output_shapes = [tuple(tensor.shape[1:]) for tensor in model.outputs]
    except Exception:  # Keras raises many exception types for an invalid file.
        raise ValueError(f"{path}: {diagnose_load_failure(path)}") from None
    match input_shapes, output_shapes:
        case [(height, width) | (height, width, 1 | 3)], [(int(),)]:
            if max(height or 0, width or 0) <= MAX_INPUT_SIZE:
                return model
    raise ValueError(f"{path}: expected a model from one image, with 1 or 3 channels and at most "
                     f"{MAX_INPUT_SIZE} pixels a side, to one row of scores, not from "
                     f"{input_shapes} to {output_shapes}")


def diagnose_load_failure(path: Path) -> str:
    """Return the reason why Keras could not load `path`, with a remedy if there is one."""
    import h5py  # It comes with TensorFlow, so it may be missing when this module is imported.

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                version = json.loads(archive.read("metadata.json"))["keras_version"]
                config = archive.read("config.json")
        else:
            with h5py.File(path, "r") as file:
                # Keras 3's save_weights writes a group, and Keras 2's a list of names.
                if "layers" in file or "layer_names" in file.attrs:
                    return ("contains only weights; build the layers, call load_weights on this "
                            "file, and save the model with model.save")
                version, config = file.attrs["keras_version"], file.attrs["model_config"]
        major, minor = parse_version(version)
    except OSError, KeyError, ValueError, zipfile.BadZipFile:
        return "damaged, or not a complete .h5 or .keras model"
    if '"Lambda"' not in str(config):
        if major < 3:
            return (f"saved by Keras {major}.{minor}, in a format that Keras 3 cannot load; build "
                    "the same layers with get_model(), call load_weights on this file, and save it "
                    "again")
        if (major, minor) > parse_version(keras.__version__):
            return (f"saved by Keras {major}.{minor}, which is newer than the installed version; "
                    "run `pip install --upgrade keras`")
    return "damaged, or contains custom code (such as a Lambda layer), which safe mode refuses"


def parse_version(version: str | bytes) -> tuple[int, int]:
    """Return the major and minor numbers in `version`. Old .h5 files store it as bytes."""
    major, minor, *_ = str(np.array(version, str)).split(".")
    return int(major), int(minor)


def remove_output_sigmoid(model: keras.Model) -> None:
    """Remove a final sigmoid, which can round several scores up to 1 and so hide the maximum."""
    if getattr(model.layers[-1], "activation", None) is keras.activations.sigmoid:
        model.layers[-1].activation = keras.activations.linear


def find_layer(layers: list[Any], type_name: str) -> Any:
    """Return the first of `layers` whose class name contains `type_name`, or None."""
    return next((layer for layer in layers if type_name in type(layer).__name__), None)
