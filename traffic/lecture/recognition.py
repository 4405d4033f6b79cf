"""Read a handwritten digit, with a model from handwriting.py.

example: python recognition.py model.h5 seven.png
"""

import argparse
import os
import sys
from functools import partial
from pathlib import Path

import numpy as np

os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # Its notice would bury a one-line error.
sys.path.append(str(Path(__file__).resolve().parents[1]))  # For the signs package
from descent import Array
from digit_extraction import DigitNotFoundError, convert_to_mnist
from signs.command_line import escape_unprintable, format_error, handle_errors
from signs.image_io import expand_image_argument, read_image
from signs.tensorflow_setup import keras

MIN_CONFIDENCE = 0.97  # Below this confidence the answer is "unsure".
INPUT_SHAPES = (28, 28, 1), (28, 28), (784,)  # The same pixels, as different networks take them


def main() -> None:
    """Read the images, or what the user draws if there are none."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, metavar="model.h5")
    parser.add_argument("images", nargs="*", default=[], metavar="IMAGE",
                        help="an image, or a directory of them (default: open a window to draw in)")
    args = parser.parse_args()
    with handle_errors():
        model = load_digit_model(args.model)
        if not args.images:
            from drawing import open_window  # Slow to import, and needed only here.

            open_window(partial(classify_image, model))

        failed = False
        for file in [file for name in args.images for file in expand_image_argument(name)]:
            try:
                image = read_image(file)[..., ::-1]  # BGR to RGB
                print(f"{escape_unprintable(file)}: {classify_image(model, image)}")
            except ValueError as error:
                print(format_error(error), file=sys.stderr)
                failed = True
    sys.exit(failed)


def load_digit_model(path: Path) -> keras.Model:
    """Return the model in a file, if it takes one of MNIST's images and gives ten scores."""
    if not path.is_file():
        raise ValueError(f"{path}: no such file; `python handwriting.py model.h5` saves a model")
    try:
        model = keras.models.load_model(path.absolute(), compile=False, safe_mode=True)
        input_shape, output_shape = model.input_shape[1:], model.output_shape[1:]
    except Exception:  # Keras raises errors of many kinds for a bad file.
        raise ValueError(f"{path}: Keras cannot open this. It may be damaged, or hold only weights "
                         "or a Lambda layer. Save the whole model again, with Keras 3.") from None
    if input_shape not in INPUT_SHAPES or output_shape != (10,):
        raise ValueError(f"{path}: not a model of digits, from 28x28 pixels to 10 scores, but from "
                         f"{input_shape} to {output_shape}; handwriting.py saves one")
    if not all(np.isfinite(weights).all() for weights in model.get_weights()):
        raise ValueError(f"{path}: has weights that are not numbers; train it again")
    # A sigmoid at the end can round several scores up to 1, which hides the best one.
    if getattr(model.layers[-1], "activation", None) is keras.activations.sigmoid:
        model.layers[-1].activation = keras.activations.linear
    return model


def has_rescaling_layer(layer: keras.Layer) -> bool:
    """Return whether `layer` contains a Rescaling layer, and so expects pixels up to 255."""
    if isinstance(layer, keras.layers.Rescaling):
        return bool(np.max(layer.scale) < 0.1)
    return any(has_rescaling_layer(inner) for inner in getattr(layer, "layers", []))


def classify_image(model: keras.Model, image: Array) -> str:
    """Return the digit in the RGB `image` with its confidence, or why none was found."""
    try:
        digit = convert_to_mnist(image) * (255 if has_rescaling_layer(model) else 1)
    except DigitNotFoundError as error:
        return str(error)
    scores = np.ravel(model(digit.reshape(1, *model.input_shape[1:]), training=False))
    if scores.min() < 0 or abs(scores.sum() - 1) > 0.01:  # The model ends without a softmax.
        scores = np.asarray(keras.ops.softmax(scores))
    prediction = f"{scores.argmax()} ({scores.max():.1%})"
    if scores.max() >= MIN_CONFIDENCE:
        return prediction
    return f"unsure: perhaps {prediction}; write it more clearly"


if __name__ == "__main__":
    main()
