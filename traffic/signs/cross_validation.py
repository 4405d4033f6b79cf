"""Score any traffic.py on the course's split, and on physical signs held out of training."""

import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from .array_types import Labels, Pixels
from .datasets import find_dataset_directory, list_category_directories
from .image_io import list_files
from .solutions import SolutionError, run_solution
from .tensorflow_setup import keras, tf

FOLD_COUNT = 5
FOLD_DIRECTORY = "fold"  # The argument of load_data: a relative path, like the course's "gtsrb"
DATA_DIR_HINT = "It must read the directory that its argument names, or no sign can be held out"


class Examples(NamedTuple):
    """The images and labels that a solution's load_data returned."""

    images: Pixels
    labels: Labels


class TrainingResult(NamedTuple):
    """The size, training time and accuracies of one trained model."""

    parameter_count: int
    seconds: float
    split_accuracy: float  # On other frames of the training signs, as in the course's split
    held_out_accuracy: float


def assign_folds(paths: Sequence[str], labels: Sequence[int], seed: int = 0) -> list[Labels]:
    """Return the indices of the `paths` in each fold. All frames of a sign are in one fold."""
    # GTSRB recorded each physical sign as one track of 30 frames, named SIGN_FRAME.ppm.
    tracks = [f"{label}/{Path(path).name.partition('_')[0]}"
              for path, label in zip(paths, labels, strict=True)]
    track_counts = Counter(dict(zip(tracks, labels, strict=True)).values())
    if min(track_counts.values()) < FOLD_COUNT:
        raise ValueError(f"to hold signs out, each category needs {FOLD_COUNT} different signs or "
                         "more, in files named SIGN_FRAME.ppm as in gtsrb")
    splitter = StratifiedGroupKFold(FOLD_COUNT, shuffle=True, random_state=seed)
    return [indices for _, indices in splitter.split(paths, labels, tracks)]


def load_folds(solution_path: Path, dataset: Path) -> list[Examples]:
    """Divide `dataset` into folds, and return each as the solution's load_data reads it.

    load_data does not return file names, so each fold is copied to a temporary directory. The
    solution is copied there too, in case it resolves its argument against `__file__`.
    """
    categories = list_category_directories(find_dataset_directory(dataset))
    frames = [(path, label) for label, directory in categories
              for path in list_files(str(directory))]
    if not frames:
        raise ValueError(f"{dataset}: no images; `make data` or `ai50 data` gets them")
    folds: list[Examples] = []
    for indices in assign_folds([path for path, _ in frames], [label for _, label in frames]):
        with tempfile.TemporaryDirectory() as temporary_directory:
            for index in indices:
                path, label = frames[index]
                directory = Path(temporary_directory, FOLD_DIRECTORY, str(label))
                directory.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, directory / Path(path).name)
            solution_copy = Path(temporary_directory, solution_path.name)
            shutil.copyfile(solution_path, solution_copy)
            with run_solution(solution_copy, str(solution_path)) as solution:
                fold = call_load_data(solution, dataset)
                if folds:
                    check_distinct(folds[0], fold)
                folds.append(fold)
    return folds


def call_load_data(solution: ModuleType, dataset: Path) -> Examples:
    """Return what `solution` loads from FOLD_DIRECTORY, which holds one fold of `dataset`."""
    fold_directory = Path(FOLD_DIRECTORY).resolve()
    count = len(list_category_directories(fold_directory))
    try:
        images, labels = solution.load_data(FOLD_DIRECTORY)
    except FileNotFoundError as error:
        if error.filename is None:
            raise
        missing_path = Path(error.filename).resolve()
        if missing_path == fold_directory / str(count):
            message = f"{dataset} has only {count} categories, so set NUM_CATEGORIES = {count}"
        elif missing_path.is_relative_to(fold_directory):
            relative_path = missing_path.relative_to(fold_directory)
            message = f"load_data looked for {relative_path}, which is not in {dataset}"
        else:
            message = f"load_data looked for {error.filename}. {DATA_DIR_HINT}"
        raise SolutionError(message).with_traceback(error.__traceback__) from None
    if len(images) == 0:
        raise SolutionError(f"load_data found no images. {DATA_DIR_HINT}")
    return Examples(np.array(images), np.array(labels, np.intp))


def check_distinct(first_fold: Examples, other_fold: Examples) -> None:
    """Raise SolutionError if most of the images in `first_fold` are also in `other_fold`."""
    first_images = {image.tobytes() for image in first_fold.images}
    other_images = {image.tobytes() for image in other_fold.images}
    if len(first_images & other_images) > len(first_images) / 2:
        raise SolutionError(f"load_data gave the same images for two directories. {DATA_DIR_HINT}")


def split_folds(folds: list[Examples], seed: int, test_size: float) -> list[Examples]:
    """Return the training frames, the other frames of the same signs, and the held-out fold."""
    held_out = folds[seed % FOLD_COUNT]
    images = np.concatenate([fold.images for fold in folds if fold is not held_out])
    labels = np.concatenate([fold.labels for fold in folds if fold is not held_out])
    # The training set is as large as the course's main would make it.
    training_size = round((len(labels) + len(held_out.labels)) * (1 - test_size))
    if training_size >= len(labels):
        raise SolutionError(f"TEST_SIZE = {test_size} is too small, because the new signs alone "
                            "are a fifth of the images; use the course's 0.4")
    permutation = np.random.default_rng(seed).permutation(len(labels))
    subsets = np.split(permutation, [training_size])
    return [*(Examples(images[indices], labels[indices]) for indices in subsets), held_out]


def train_and_evaluate(build_model: Callable[[ModuleType], keras.Model], solution: ModuleType,
                       folds: list[Examples], seed: int) -> TrainingResult:
    """Train `build_model(solution)` as the course's main would, and score it on both test sets."""
    training_set, *test_sets = split_folds(folds, seed, solution.TEST_SIZE)
    tf.get_logger().setLevel("ERROR")  # A series of models triggers its retracing warning.
    keras.backend.clear_session()
    keras.utils.set_random_seed(seed)
    model = build_model(solution)
    one_hot_labels = keras.utils.to_categorical(training_set.labels, solution.NUM_CATEGORIES)
    start_time = time.perf_counter()
    model.fit(training_set.images, one_hot_labels, epochs=solution.EPOCHS, verbose=0)
    seconds = time.perf_counter() - start_time
    accuracies = [np.mean(model.predict(images, verbose=0).argmax(axis=1) == labels)
                  for images, labels in test_sets]
    return TrainingResult(model.count_params(), seconds, *map(float, accuracies))
