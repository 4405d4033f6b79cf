"""Score a saved model on numbered category directories, or on GTSRB's official test set.

example: python evaluate.py gtsrb-test --plot errors.png
"""

import argparse
import heapq
import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from signs.array_types import CategoryPair, Pixels
from signs.classifier import Classifier
from signs.command_line import create_parser, escape_unprintable, handle_errors
from signs.datasets import LABEL_FILENAMES, LabelledImage, find_dataset, list_dataset, read_dataset
from signs.image_io import read_image, resize_image
from signs.label_mappings import GTSRB_SIGNS, SMALL_SIGNS
from signs.model_options import add_model_options, describe_classifier, load_classifier
from signs.output_files import check_overwrite
from signs.pixel_formats import list_pixel_formats

MAX_LISTED_ROWS = 5
SAMPLE_SIZE = 200  # The number of images on which each pixel format is tried


@dataclass
class Evaluation:
    """A model's results. Their size depends on the number of categories, not of images."""

    counts: Counter[CategoryPair] = field(default_factory=Counter)  # The confusion matrix
    error_examples: dict[CategoryPair, Pixels] = field(default_factory=dict)
    directories: set[str] = field(default_factory=set)

    def count_correct(self) -> int:
        """Return the number of images whose predicted category is their label."""
        return sum(count for (label, predicted), count in self.counts.items() if label == predicted)

    def count_labels(self) -> Counter[int]:
        """Return the number of images with each label."""
        label_counts: Counter[int] = Counter()
        for (label, _), count in self.counts.items():
            label_counts[label] += count
        return label_counts


def main() -> None:
    """Print the accuracy, the weakest categories and the most frequent confusions."""
    args = parse_arguments()
    with handle_errors():
        if args.plot:
            check_overwrite(args.plot)
        dataset = find_dataset(args.data)
        classifier = load_classifier(args)
        if classifier.is_format_guessed:
            classifier = tune_pixel_format(classifier, dataset)

        images = read_dataset(dataset)
        if classifier.label_mapping.category_signs == GTSRB_SIGNS and is_gtsrb_small(dataset):
            print("gtsrb-small's directories 0, 1 and 2 are scored as signs 14, 37 and 0.")
            images = ((path, image, SMALL_SIGNS[label]) for path, image, label in images)
        evaluation = evaluate_images(classifier, images)
        max_label, output_count = max(evaluation.count_labels()), classifier.backend.output_count
        if max_label >= output_count:
            raise ValueError(f"{dataset}: has category {max_label}, but the model has only "
                             f"{output_count} outputs")

        print(describe_classifier(classifier))
        print_data_source(dataset, evaluation, is_pretrained=not args.model)
        print_scores(classifier, evaluation)
        if args.plot:
            from signs import plots  # Matplotlib is slow to import.

            figure = plots.plot_errors(classifier, evaluation.counts, evaluation.error_examples)
            plots.save_figure(figure, args.plot)
            print(f"\nPlot saved to {escape_unprintable(str(args.plot))}.")


def parse_arguments() -> argparse.Namespace:
    """Parse the command line."""
    parser = create_parser(__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="a directory of categories, or "
                        f"one with {' or '.join(LABEL_FILENAMES)} and its images")
    add_model_options(parser)
    parser.add_argument("--plot", type=Path, metavar="FILE.png",
                        help="plot a confusion matrix and misclassified images")
    return parser.parse_args()


def is_gtsrb_small(dataset: Path) -> bool:
    """Return whether `dataset` has gtsrb-small's name, and only its categories."""
    return ("gtsrb-small" in dataset.resolve().parts
            and all(label < len(SMALL_SIGNS) for _, label in list_dataset(dataset)))


def evaluate_images(classifier: Classifier, images: Iterable[LabelledImage]) -> Evaluation:
    """Classify each of `images` once, without crops, and count the results."""
    single_pass = replace(classifier, crop_fractions=(), is_format_guessed=False)
    keyed_images = (((path, label), image) for path, image, label in images)
    evaluation = Evaluation()
    for (path, label), prediction in single_pass.classify_images(keyed_images):
        evaluation.directories.add(os.path.dirname(path))
        evaluation.counts[label, prediction.category] += 1
        if prediction.category != label:
            evaluation.error_examples.setdefault((label, prediction.category), prediction.image)
    return evaluation


def tune_pixel_format(classifier: Classifier, dataset: Path) -> Classifier:
    """Return `classifier` with the best format on a sample, if its accuracy there exceeds 50%."""
    backend, rng = classifier.backend, np.random.default_rng(0)
    sample = []
    for path, label in heapq.nsmallest(SAMPLE_SIZE, list_dataset(dataset), lambda _: rng.random()):
        with suppress(ValueError):  # The full pass reports an unreadable image.
            image = resize_image(read_image(path), backend.width, backend.height)
            sample.append((path, image, label))

    candidates = [replace(classifier, pixel_format=pixel_format, is_format_guessed=False)
                  for pixel_format in list_pixel_formats(backend.channel_count)]
    # The first candidate wins a tie, so start with the guessed value range.
    candidates.sort(key=lambda other: other.pixel_format.divisor != classifier.pixel_format.divisor)
    correct_counts = [evaluate_images(other, sample).count_correct() for other in candidates]
    if max(correct_counts) <= len(sample) / 2:
        return classifier
    best = candidates[correct_counts.index(max(correct_counts))]
    print(f"The pixel format {best.pixel_format.name} scored best on {len(sample)} of the images.")
    return best


def print_data_source(dataset: Path, evaluation: Evaluation, is_pretrained: bool) -> None:
    """Print where the images are, with a warning if they might be training images."""
    directory = os.path.commonpath(evaluation.directories) or "."
    listing = f", as listed in {dataset.name}" if dataset.is_file() else ""
    print(escape_unprintable(f"Scoring the images in {directory}{listing}."))
    if is_pretrained and dataset.name not in LABEL_FILENAMES:
        print("The model was trained on all of gtsrb, so only other images are a fair test.")
    elif dataset.is_dir():
        print("If the model was trained on any of these, only other images are a fair test.")


def find_renumbered_categories(evaluation: Evaluation) -> dict[int, int]:
    """Map each label whose images consistently get another category to that category."""
    counts, label_counts = evaluation.counts, evaluation.count_labels()
    modes: dict[int, int] = {}
    for (label, predicted), _ in counts.most_common():
        modes.setdefault(label, predicted)
    # A poor model predicts one category for several labels, which is not a renumbering.
    mode_counts = Counter(modes.values())
    return {label: mode for label, mode in modes.items()
            if mode != label and mode_counts[mode] == 1
            and counts[label, mode] >= 5 and counts[label, mode] / label_counts[label] >= 0.8}


def print_scores(classifier: Classifier, evaluation: Evaluation) -> None:
    """Print the accuracy and, if there are errors, the categories that have the most."""
    counts, format_category = evaluation.counts, classifier.format_category
    correct_count, image_count = evaluation.count_correct(), counts.total()
    print(f"Accuracy: {correct_count / image_count:.2%} ({correct_count:,} of {image_count:,})")
    if correct_count == image_count:
        return
    if renumbered := find_renumbered_categories(evaluation):
        label, predicted = min(renumbered.items())
        print("The directories seem to be numbered differently from the model's categories. For "
              f"example, it classifies the images of {label} as {format_category(predicted)}.")

    print("\nWeakest categories:")
    recalls = sorted((counts[label, label] / total, label, total)
                     for label, total in evaluation.count_labels().items()
                     if counts[label, label] < total)
    for recall, label, total in recalls[:MAX_LISTED_ROWS]:
        print(f"  {recall:6.1%} of {total:<4} {format_category(label)}")

    print("\nCommonest confusions:")
    errors = [(label, predicted, count) for (label, predicted), count in counts.most_common()
              if label != predicted]
    for label, predicted, count in errors[:MAX_LISTED_ROWS]:
        print(f"  {count:4} x {format_category(label)} taken for {format_category(predicted)}")


if __name__ == "__main__":
    main()
