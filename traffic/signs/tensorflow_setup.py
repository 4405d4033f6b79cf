"""Import TensorFlow and Keras 3 on TensorFlow's backend, with fewer log messages."""

import os
import sys
from importlib.util import find_spec

if not find_spec("tensorflow"):
    sys.exit("Error: this needs TensorFlow, which is not installed. It has no build for "
             "Python 3.15, so install the project with Python 3.14.")

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

# These override the user's settings. KERAS_BACKEND also takes precedence over keras.json, and
# legacy Keras runs a Lambda layer in an .h5 file even in safe mode.
os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ["TF_USE_LEGACY_KERAS"] = "0"

import keras  # noqa: E402
import tensorflow as tf  # noqa: E402

__all__ = ["keras", "tf"]
