"""Name the road sign in each image. The sign should be centered, and fill half or more.

example: python predict.py gtsrb/14/00000_00029.ppm --explain why.png
"""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from signs.array_types import Pixels
from signs.classifier import Classifier, Prediction
from signs.command_line import create_parser, escape_unprintable, format_error, handle_errors
from signs.image_io import expand_image_argument, read_image
from signs.model_options import add_model_options, describe_classifier, load_classifier
from signs.output_files import check_overwrite


def main() -> None:
    """Classify every readable image, and exit with status 1 if any path was skipped."""
    args = parse_arguments()
    with handle_errors():
        paths = [path for argument in args.images for path in expand_image_argument(argument)]
        if args.explain:
            check_overwrite(args.explain)
            if len(paths) > 1:
                raise ValueError("--explain takes one image at a time")
        classifier = load_classifier(args)
        print(describe_classifier(classifier), file=sys.stderr)
        if classifier.list_alternative_formats():
            print("A prediction that depends on the channel order is marked unsure.",
                  file=sys.stderr)

        prediction_count = 0
        for path, prediction in classifier.classify_images(read_images(paths)):
            prediction_count += 1
            if args.json:
                print(format_json(path, prediction))
            else:
                print(f"{escape_unprintable(path)}: {format_prediction(classifier, prediction)}")
            if args.explain:
                save_explanation(classifier, prediction, args.explain)
    sys.exit(prediction_count < len(paths))


def parse_arguments() -> argparse.Namespace:
    """Parse the command line."""
    parser = create_parser(__doc__)
    parser.add_argument("images", nargs="+", metavar="IMAGE",
                        help="an image, or a directory of images")
    add_model_options(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    parser.add_argument("--explain", type=Path, metavar="OUT.png",
                        help="plot the feature maps and a heat map for one image")
    return parser.parse_intermixed_args()


def read_images(paths: list[str]) -> Iterator[tuple[str, Pixels]]:
    """Yield (path, image) for each readable path, and print an error for each other path."""
    for path in paths:
        try:
            yield path, read_image(path)
        except ValueError as error:
            reason = f"{path}: contains no images" if os.path.isdir(path) else error
            print(format_error(reason), file=sys.stderr)


def format_prediction(classifier: Classifier, prediction: Prediction) -> str:
    """Return the top categories of `prediction` with their probabilities."""
    best, *others = (f"{classifier.format_category(category)} {probability:.1%}"
                     for category, probability in prediction.ranking)
    return f"{'' if prediction.sure else 'unsure, perhaps '}{best}; then {', '.join(others)}"


def format_json(path: str, prediction: Prediction) -> str:
    """Return the line that --json prints for the image at `path`."""
    return json.dumps({"file": path, "category": prediction.category, "name": prediction.name,
                       "confidence": prediction.confidence, "sure": prediction.sure})


def save_explanation(classifier: Classifier, prediction: Prediction, path: Path) -> None:
    """Write the --explain plot for `prediction` to `path`."""
    from signs import plots  # Matplotlib is slow to import.

    title = format_prediction(classifier, prediction)
    plots.save_figure(plots.plot_explanation(classifier, prediction.image, title), path)
    print(escape_unprintable(f"Explanation saved to {path}."), file=sys.stderr)


if __name__ == "__main__":
    main()
