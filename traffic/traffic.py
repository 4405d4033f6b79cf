"""Train a convolutional neural network to tell 43 kinds of road sign apart.

    python traffic.py gtsrb model.h5

In the given code, "Ours" marks what we add to the course's.
"""

import logging
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

# Ours: TensorFlow's backend, fewer log messages and a pixel limit. These are read on import.
os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_IO_MAX_IMAGE_PIXELS", "250000000")

try:
    import cv2
    import numpy as np
    import tensorflow as tf
    from sklearn.model_selection import train_test_split
except ModuleNotFoundError as error:  # Ours: name the missing package and the remedy.
    sys.exit(f"Error: Traffic needs {error.name}, which is not installed. TensorFlow has no build "
             "for Python 3.15, so install the project with Python 3.14.")

EPOCHS = 10
IMG_WIDTH = 30
IMG_HEIGHT = 30
NUM_CATEGORIES = 43
TEST_SIZE = 0.4


def main() -> None:
    """Train on 60% of the images, test on the other 40%, and save the model if asked."""
    if len(sys.argv) not in (2, 3):
        sys.exit("Usage: python traffic.py data_directory [model.h5]")
    if len(sys.argv) == 3:  # Ours: reject an invalid path before training, not after it.
        check_model_path(sys.argv[2])

    images, labels = load_data(sys.argv[1])
    if len(images) < 2:  # Ours: the split needs an image for each side.
        sys.exit(f"Error: {sys.argv[1]}: too few images to train and test")

    # Ours: the second argument, which keeps a column for a category that has no directory.
    labels = tf.keras.utils.to_categorical(labels, NUM_CATEGORIES)
    x_train, x_test, y_train, y_test = train_test_split(
        np.array(images), np.array(labels), test_size=TEST_SIZE
    )

    model = get_model()
    model.fit(x_train, y_train, epochs=EPOCHS)
    model.evaluate(x_test, y_test, verbose=2)

    if len(sys.argv) == 3:
        save_model(model, sys.argv[2])  # Ours: the course calls model.save here.
        print(f"Model saved to {sys.argv[2]}.")


# ---- The two functions that a student fills in ----


def load_data(data_dir: str) -> tuple[list[cv2.typing.MatLike], list[int]]:
    """Return every image (resized, BGR, 0 to 255), and its label: its directory's number."""
    images, labels, skipped_paths = [], [], []
    for directory in find_category_directories(data_dir):
        for path in list_image_paths(directory):
            image = read_image(path)
            if image is None:
                skipped_paths.append(path)
                continue
            # INTER_AREA averages the pixels that it merges, where the default would skip some.
            images.append(cv2.resize(image, (IMG_WIDTH, IMG_HEIGHT), interpolation=cv2.INTER_AREA))
            labels.append(int(directory.name))
    report_loaded_images(data_dir, labels, skipped_paths)
    return images, labels


def get_model() -> tf.keras.Model:
    """Return a compiled network from raw pixels to one probability for each category."""
    if min(IMG_WIDTH, IMG_HEIGHT) < 22:
        raise ValueError("IMG_WIDTH and IMG_HEIGHT must be at least 22 for these layers")

    # Each setting that goes beyond the lecture has a row in README.md's experiments.
    layers = tf.keras.layers
    model = tf.keras.Sequential([
        layers.Input((IMG_HEIGHT, IMG_WIDTH, 3)),

        # Shift each training image, so that a sign's exact position does not matter. Keep only
        # the centre, where the symbol is. Mean 0 and variance 1 then even out the lighting.
        layers.RandomCrop(IMG_HEIGHT - 4, IMG_WIDTH - 4),
        layers.CenterCrop(IMG_HEIGHT - 10, IMG_WIDTH - 10),
        layers.GroupNormalization(groups=1, center=False, scale=False),  # 20x20x3

        # Find edges. A stride of 2 downsamples the image as pooling does, with less arithmetic.
        layers.Conv2D(24, 4, strides=2, use_bias=False),
        layers.ReLU(),
        layers.UnitNormalization(),  # 9x9x24; a faint edge now counts as much as a bold one.

        # Join edges into shapes. Batch normalisation speeds up learning, and has its own bias.
        layers.Conv2D(48, 2, use_bias=False),
        layers.MaxPooling2D(2),
        layers.BatchNormalization(momentum=0.9),
        layers.ReLU(),  # 4x4x48

        # Join shapes into the parts of a sign.
        layers.Conv2D(96, 2, use_bias=False),
        layers.BatchNormalization(momentum=0.9),
        layers.ReLU(),  # 3x3x96

        # A hidden layer weighs the parts. Dropout keeps it from relying on any one of them.
        layers.Flatten(),  # 864
        layers.Dropout(0.2),
        layers.Dense(128, use_bias=False),
        layers.BatchNormalization(momentum=0.9),
        layers.ReLU(),  # 128

        layers.Dense(NUM_CATEGORIES, activation="softmax"),
    ])

    # The learning rate decays over the whole run. An epoch of gtsrb has 500 steps.
    learning_rate = tf.keras.optimizers.schedules.CosineDecay(0.004, 500 * EPOCHS, alpha=0.01)
    model.compile(
        # Weight decay and label smoothing both reduce overfitting.
        optimizer=tf.keras.optimizers.AdamW(learning_rate, weight_decay=0.4),
        loss=tf.keras.losses.CategoricalCrossentropy(label_smoothing=0.1),
        metrics=["accuracy"],
    )
    return model


# ---- Helpers, beyond the assignment: they validate the input and save the model safely ----


def find_category_directories(data_dir: str) -> list[Path]:
    """Return the numbered subdirectories of `data_dir`, or of the one data set below it."""
    if not os.path.isdir(data_dir):
        raise ValueError(f"{data_dir}: no such directory; `make data` or `ai50 data` gets the data")
    datasets = search_datasets(Path(data_dir), max_depth=4) or [Path(data_dir)]
    if len(datasets) > 1:
        raise ValueError(f"several data sets; choose one of {', '.join(map(str, datasets))}")
    subdirectories = list_subdirectories(datasets[0])
    categories = [path for path in subdirectories
                  if path.name.isdecimal() and int(path.name) < NUM_CATEGORIES]
    invalid_names = ", ".join(path.name for path in subdirectories if path not in categories)
    if invalid_names:
        reason = f"categories are numbers from 0 to {NUM_CATEGORIES - 1}, not {invalid_names}"
        if not categories:
            raise ValueError(f"{datasets[0]}: {reason}")
        print(f"Skipped directories in {datasets[0]}: {reason}", file=sys.stderr)
    return sorted(categories, key=lambda path: int(path.name))


def search_datasets(directory: Path, max_depth: int) -> list[Path]:
    """Return `directory` if it has numbered subdirectories, or else its descendants that do."""
    subdirectories = list_subdirectories(directory)
    if any(path.name.isdecimal() for path in subdirectories):
        return [directory]
    if max_depth == 0:
        return []
    return [dataset for path in subdirectories for dataset in search_datasets(path, max_depth - 1)]


def list_subdirectories(directory: Path) -> list[Path]:
    """Return the sorted subdirectories of `directory`, except hidden ones and __MACOSX."""
    return [path for path in sorted(directory.iterdir())
            if path.is_dir() and not path.name.startswith((".", "__"))]


def list_image_paths(directory: Path) -> list[str]:
    """Return the sorted paths in `directory`, except hidden files and metadata like Thumbs.db."""
    return [os.path.join(directory, name) for name in sorted(os.listdir(directory))
            if name[0] != "." and not name.lower().endswith((".csv", ".txt", ".db", ".ini"))]


def read_image(path: str) -> cv2.typing.MatLike | None:
    """Return the image at `path`, or None if it is unreadable or larger than 1 GB."""
    with suppress(OSError, cv2.error):
        if os.path.getsize(path) <= 1e9:
            # Unlike imread, imdecode works with any file name and rejects a truncated JPEG.
            return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    return None


def report_loaded_images(data_dir: str, labels: list[int], skipped_paths: list[str]) -> None:
    """Print `skipped_paths` and the image count, or raise ValueError if `labels` is empty."""
    reason = "damaged, unsupported (such as HEIC or Git LFS), or over 250 megapixels or 1 GB"
    if not labels:
        detail = f"{skipped_paths[0]} is {reason}" if skipped_paths else "`make data` gets them"
        raise ValueError(f"{data_dir}: no usable images; {detail}")
    if skipped_paths:
        print(f"Skipped {len(skipped_paths)}, {reason}:", *skipped_paths, sep="\n  ",
              file=sys.stderr)
    print(f"Found {len(labels):,} images in {len(set(labels))} categories.", file=sys.stderr)


def check_model_path(filename: str) -> None:
    """Raise ValueError if a model could not be saved as `filename`."""
    path = Path(filename)
    if path.suffix not in (".h5", ".hdf5", ".keras"):
        raise ValueError(f"{filename}: a model's name must end in .h5 or .keras")
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(f"{filename}: expected a file name in a directory that exists")
    try:
        create_temporary_file(path).unlink()
        if path.exists():
            open(path, "ab").close()  # This tests for write access, and changes nothing.
    except OSError as error:
        raise ValueError(f"{filename}: cannot be written: {error.strerror}") from None


def create_temporary_file(path: Path) -> Path:
    """Create an empty file with the directory and suffix of `path`, and return its path."""
    temporary_path = path.resolve().with_name(f".tmp-{os.getpid()}{path.suffix}")
    open(temporary_path, "xb").close()
    return temporary_path


def save_model(model: tf.keras.Model, filename: str) -> None:
    """Save `model` to a temporary file and rename it, so that a failure keeps the old file."""
    logging.getLogger("absl").setLevel(logging.ERROR)  # The course asks for the "legacy" .h5.
    path = Path(filename)
    temporary_path = create_temporary_file(path)
    try:
        model.save(temporary_path)
        if path.exists():
            shutil.copymode(path, temporary_path)
        os.replace(temporary_path, path.resolve())
    except (OSError, RuntimeError) as error:
        raise ValueError(f"{filename}: not saved: {' '.join(str(error).split())}") from None
    finally:
        temporary_path.unlink(missing_ok=True)


if __name__ == "__main__":
    try:  # Ours: invalid input prints one line, and Ctrl-C or a closed pipe prints nothing.
        main()
    except (KeyboardInterrupt, BrokenPipeError) as error:
        os._exit(130 if isinstance(error, KeyboardInterrupt) else 1)
    except (OSError, ValueError) as error:
        sys.exit(f"Error: {error}")
