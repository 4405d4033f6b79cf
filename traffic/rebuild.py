"""Rebuild the pretrained model: a wider network, trained on every image, with augmentation.

example: python rebuild.py gtsrb signs.keras
"""

import argparse
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from signs.array_types import Labels, Pixels
from signs.command_line import create_parser, handle_errors
from signs.cross_validation import FOLD_COUNT, assign_folds
from signs.datasets import find_dataset_directory, read_category_directories
from signs.image_io import resize_image
from signs.label_mappings import SIGN_NAMES
from signs.output_files import write_atomically
from signs.tensorflow_setup import keras
from signs.training import network
from signs.training.augmentation import INPUT_SIZE, WORKING_SIZE
from traffic import check_model_path, save_model

EPOCHS = 50


def main() -> None:
    """Train from a seed, and save the model without optimizer state, for Keras and as ONNX."""
    args = parse_arguments()
    with handle_errors():
        check_model_path(args.model)
        if args.epochs < 1:
            raise ValueError("--epochs must be 1 or more")
        onnx_path = Path(args.model).with_suffix(".onnx")
        if onnx_path.exists() and not find_spec("tf2onnx"):
            raise ValueError(f"{onnx_path} must be rebuilt too; run `pip install tf2onnx` first")
        paths, images, labels = load_training_set(Path(args.data))
        is_held_out = np.zeros(len(labels), bool)
        if args.hold_out:  # Seeds 0 to 4 hold out each fold in turn.
            folds = assign_folds(paths, labels.tolist(), args.seed // FOLD_COUNT)
            is_held_out[folds[args.seed % FOLD_COUNT]] = True

        keras.utils.set_random_seed(args.seed)
        model = network.build_model()
        is_training = ~is_held_out
        network.train_model(model, images[is_training], labels[is_training], args.epochs, args.seed)
        if args.hold_out:
            accuracy = compute_accuracy(model, images[is_held_out], labels[is_held_out])
            print(f"New signs: {accuracy:.2%}")

        inference_model = network.build_model()
        inference_model.set_weights(model.get_weights())
        save_model(inference_model, args.model)
        print(f"Model saved to {args.model}.")
        if find_spec("tf2onnx"):
            export_onnx(inference_model, onnx_path)
            print(f"ONNX export saved to {onnx_path}.")


def parse_arguments() -> argparse.Namespace:
    """Parse the command line."""
    parser = create_parser(__doc__)
    parser.add_argument("data", help="the directory with all 43 categories")
    parser.add_argument("model", help="the .keras file to write; an .onnx file goes beside it")
    parser.add_argument("--epochs", type=int, default=EPOCHS, help=f"default: {EPOCHS}")
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument("--hold-out", action="store_true",
                        help="exclude a fifth of the signs from training, and score on them")
    return parser.parse_args()


def load_training_set(root: Path) -> tuple[tuple[str, ...], Pixels, Labels]:
    """Return the paths, the images at WORKING_SIZE and the labels of the data set in `root`."""
    paths, images, labels = zip(*(
        (path, resize_image(image, WORKING_SIZE, WORKING_SIZE), label)
        for path, image, label in read_category_directories(find_dataset_directory(root))
    ), strict=True)
    if set(labels) != set(range(len(SIGN_NAMES))):
        raise ValueError(f"{root}: expected the categories 0 to {len(SIGN_NAMES) - 1}")
    return paths, np.array(images), np.array(labels)


def compute_accuracy(model: keras.Model, images: Pixels, labels: Labels) -> float:
    """Return the accuracy of `model` on `images`, which are resized to INPUT_SIZE first."""
    inputs = np.array([resize_image(image, INPUT_SIZE, INPUT_SIZE) for image in images])
    return float(np.mean(model.predict(inputs, verbose=0).argmax(axis=1) == labels))


def export_onnx(model: keras.Model, path: Path) -> None:
    """Write `model` to `path` atomically, in the ONNX format that OpenCV runs."""
    model(np.zeros((1, *model.input_shape[1:])))  # Keras exports only a model that has been called.
    with write_atomically(path) as temporary_path:
        model.export(str(temporary_path), format="onnx", verbose=False)


if __name__ == "__main__":
    main()
