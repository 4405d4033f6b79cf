"""Find and read labelled images, from numbered category directories or from a label file."""

import sys
from collections.abc import Iterator
from pathlib import Path

from .array_types import Pixels
from .command_line import escape_unprintable
from .image_io import list_files, read_image
from .label_files import list_labelled_files

LabelledImage = tuple[str, Pixels, int]  # An image's path, its pixels and its category

OFFICIAL_LABEL_FILENAME = "GT-final_test.csv"
LABEL_FILENAMES = (OFFICIAL_LABEL_FILENAME, "Test.csv")  # The second is Kaggle's.
FIRST_TEST_IMAGE = "00000.ppm"  # Training images have names like 00000_00000.ppm.
MAX_SEARCH_DEPTH = 4


def find_dataset(path: Path) -> Path:
    """Return the label file that `path` is or contains, or else the parent of its categories."""
    for label_path in path, *(path / filename for filename in LABEL_FILENAMES):
        if label_path.is_file():
            return label_path
    lacks_categories = path.is_dir() and not search_datasets(path, MAX_SEARCH_DEPTH)
    if lacks_categories and (test_image := find_first_test_image(path)):
        return find_official_labels(test_image.parent)
    return find_dataset_directory(path)


def find_first_test_image(root: Path) -> Path | None:
    """Return GTSRB's first test image if it is at most MAX_SEARCH_DEPTH below `root`."""
    return next((path for depth in range(MAX_SEARCH_DEPTH + 1)
                 for path in root.glob("*/" * depth + FIRST_TEST_IMAGE)), None)


def find_official_labels(image_directory: Path) -> Path:
    """Return the label file beside GTSRB's test images, or raise an error on how to get it."""
    label_path = image_directory / OFFICIAL_LABEL_FILENAME
    if not label_path.is_file():
        raise ValueError(f"{image_directory}: has GTSRB's test images but not {label_path.name}, "
                         "which is a separate download; extract GTSRB_Final_Test_GT.zip there, or "
                         "get both with `make data official` or `ai50 data traffic official`")
    return label_path


def find_dataset_directory(root: Path) -> Path:
    """Return the one directory, at most MAX_SEARCH_DEPTH below `root`, that has categories."""
    if not root.is_dir():
        raise ValueError(f"{root}: no such directory; `make data` or `ai50 data` gets the images")
    matches = search_datasets(root, MAX_SEARCH_DEPTH)
    if len(matches) > 1:
        raise ValueError(f"{root}: several data sets; choose one of {', '.join(map(str, matches))}")
    if not matches:
        names = ", ".join(directory.name for directory in list_subdirectories(root)[:5])
        advice = f"categories are numbers, not {names}" if names else "`make data` gets the images"
        raise ValueError(f"{root}: no directories named 0, 1, 2...; {advice}")
    return matches[0]


def search_datasets(directory: Path, max_depth: int) -> list[Path]:
    """Return `directory` if it has numbered subdirectories, or else its descendants that do."""
    children = list_subdirectories(directory)
    if any(child.name.isdecimal() for child in children):
        return [directory]
    if max_depth == 0:
        return []
    return [match for child in children for match in search_datasets(child, max_depth - 1)]


def list_subdirectories(directory: Path) -> list[Path]:
    """Return the sorted subdirectories, except hidden ones and those like __MACOSX."""
    return [path for path in sorted(directory.iterdir())
            if not path.name.startswith((".", "__")) and path.is_dir()]


def list_category_directories(dataset: Path) -> list[tuple[int, Path]]:
    """Return (category, directory) for each numbered subdirectory of `dataset`, in order."""
    return sorted((int(directory.name), directory) for directory in list_subdirectories(dataset)
                  if directory.name.isdecimal())


def list_dataset(dataset: Path) -> Iterator[tuple[str, int]]:
    """Yield (path, category) for each file in `dataset`, a result of find_dataset."""
    if dataset.is_file():
        return list_labelled_files(dataset)
    return ((path, category) for category, directory in list_category_directories(dataset)
            for path in list_files(str(directory)))


def read_dataset(dataset: Path) -> Iterator[LabelledImage]:
    """Yield each image in `dataset`. Every image that a label file lists must be readable."""
    if dataset.is_file():
        return ((path, read_image(path), category) for path, category in list_dataset(dataset))
    return read_category_directories(dataset)


def read_category_directories(dataset: Path) -> Iterator[LabelledImage]:
    """Yield the readable images in `dataset`'s categories, and report what was skipped."""
    image_count, skip_reasons = 0, []
    for path, category in list_dataset(dataset):
        try:
            image = read_image(path)
        except ValueError as error:
            skip_reasons.append(str(error))
            continue
        image_count += 1
        yield path, image, category
    skip_reasons += [f"{directory}: categories are numbers"
                     for directory in list_subdirectories(dataset)
                     if not directory.name.isdecimal()]
    if not image_count:
        raise ValueError("; ".join([f"{dataset}: no usable images", *skip_reasons[:1]]))
    if skip_reasons:
        print(f"Skipped {len(skip_reasons)}:", *map(escape_unprintable, skip_reasons),
              sep="\n  ", file=sys.stderr)
