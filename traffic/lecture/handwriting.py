"""Train the lecture's network on handwritten digits.

example: python handwriting.py model.h5
"""

import argparse
import logging
import sys
from contextlib import nullcontext
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1]))  # For the signs package
from descent import Array
from signs.command_line import handle_errors
from signs.output_files import write_atomically
from signs.tensorflow_setup import keras

EPOCHS = 10
MNIST_PATH = Path(__file__).resolve().with_name("mnist.npz")


def main() -> None:
    """Train on MNIST's 60,000 digits, test on its other 10,000, and save the model if asked."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", default=str(MNIST_PATH), metavar="mnist.npz",
                        help="the digits (default: the file beside this script)")
    parser.add_argument("model", nargs="?", metavar="model.h5", help="where to save the model")
    args = parser.parse_args()
    if not args.model and not args.data.lower().endswith(".npz"):  # The model's name came alone.
        args.data, args.model = str(MNIST_PATH), args.data
    logging.getLogger("absl").setLevel(logging.ERROR)  # It warns against the course's .h5 format.
    with handle_errors():
        if args.model and not args.model.endswith((".h5", ".hdf5", ".keras")):
            raise ValueError(f"{args.model}: a model's name must end in .h5 or .keras")
        training, test = load_digits(args.data, "train"), load_digits(args.data, "test")
        if args.model and Path(args.model).exists():
            Path(args.model).open("ab").close()  # This raises OSError for a read-only model.
        # The file is created first, so that an unwritable directory fails before training.
        with write_atomically(Path(args.model)) if args.model else nullcontext() as temporary_path:
            model = get_model()
            model.fit(*training, epochs=EPOCHS)
            model.evaluate(*test, verbose=2)
            if temporary_path:
                save_model(model, temporary_path)
        if args.model:
            print(f"Model saved to {args.model}.")


def load_digits(filename: str, split: str) -> tuple[Array, Array]:
    """Return images from 0 (paper) to 1 (ink), and one-hot labels."""
    if not Path(filename).exists():
        raise ValueError(f"{filename}: no such file; `make data lectures` gets MNIST")
    try:
        with np.load(filename) as file:
            labels = np.eye(10, dtype=np.float32)[file[f"y_{split}"]]
            return file[f"x_{split}"].reshape(len(labels), 28, 28, 1) / np.float32(255), labels
    except Exception:  # NumPy raises errors of many kinds for a bad file.
        raise ValueError(f"{filename}: not MNIST; `make data lectures` gets it") from None


def get_model() -> keras.Model:
    """Return the lecture's network, compiled."""
    layers = keras.layers
    model = keras.Sequential([
        layers.Input((28, 28, 1)),
        layers.Conv2D(32, 3, activation="relu"),  # 26x26x32
        layers.MaxPooling2D(2),  # 13x13x32
        layers.Flatten(),  # 5,408
        layers.Dense(128, activation="relu"),
        layers.Dropout(0.5),
        layers.Dense(10, activation="softmax"),
    ])
    model.compile("adam", "categorical_crossentropy", metrics=["accuracy"])
    return model


def save_model(model: keras.Model, path: Path) -> None:
    """Save `model` to `path`, or raise OSError."""
    try:
        model.save(path)
    except RuntimeError as error:  # This is how h5py reports a full disk.
        raise OSError(str(error).splitlines()[0]) from None


if __name__ == "__main__":
    main()
