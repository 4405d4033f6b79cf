"""Run the pretrained model's ONNX export with OpenCV, which avoids the import of TensorFlow."""

from pathlib import Path

import cv2
import numpy as np

from .array_types import Pixels, Probabilities
from .label_mappings import SIGN_NAMES

PRETRAINED_PATH = Path(__file__).resolve().parent.with_name("signs.keras")


class OnnxBackend:
    """The pretrained model."""

    path = PRETRAINED_PATH
    width = height = 30
    channel_count = 3
    output_count = len(SIGN_NAMES)
    batch_size = 64

    def __init__(self) -> None:
        model_bytes = np.fromfile(self.path.with_suffix(".onnx"), np.uint8)
        self.network = cv2.dnn.readNetFromONNX(model_bytes)

    def run_model(self, batch: Pixels) -> Probabilities:
        """Return one row of probabilities for each image in `batch`."""
        self.network.setInput(batch)
        return self.network.forward()

    def compute_feature_maps(self, batch: Pixels) -> dict[str, Pixels]:
        """Return the outputs of the first layers for `batch[0]`, from the model's Keras file."""
        from .keras_backend import KerasBackend  # It imports TensorFlow.

        return KerasBackend(self.path).compute_feature_maps(batch)
