"""The command-line options that select a model, and the classifier that they describe."""

import argparse
import os
from pathlib import Path

from .classifier import Classifier
from .command_line import escape_unprintable
from .format_detection import detect_input_format
from .label_mappings import GTSRB_MAPPING, GTSRB_SIGNS, UNKNOWN_MAPPING
from .onnx_backend import OnnxBackend
from .pixel_formats import PIXEL_FORMATS, list_pixel_formats


def add_model_options(parser: argparse.ArgumentParser) -> None:
    """Add --model, --pixels and --gtsrb to `parser`."""
    parser.add_argument("--model", type=Path, metavar="FILE",
                        help="a .h5 or .keras model (default: the pretrained signs.keras)")
    parser.add_argument("--pixels", choices=PIXEL_FORMATS, type=str.lower,
                        help="the pixel format that it was trained on (default: detect it)")
    parser.add_argument("--gtsrb", action="store_true",
                        help="give GTSRB's names to all 43 outputs, whatever the model recognizes")


def load_classifier(args: argparse.Namespace) -> Classifier:
    """Return the classifier that the model options in `args` select."""
    # oneDNN prints a notice when TensorFlow is imported, which would bury a one-line error.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    if not args.model:
        if args.pixels:
            raise ValueError("--pixels describes a model of your own; name one with --model")
        return Classifier()

    from .keras_backend import KerasBackend  # It imports TensorFlow.

    backend = KerasBackend(args.model)
    candidates = list_pixel_formats(backend.channel_count)
    if args.pixels:
        if PIXEL_FORMATS[args.pixels] not in candidates:
            names = ", ".join(candidate.name for candidate in candidates)
            raise ValueError(f"{args.model}: takes {backend.channel_count}-channel images, so "
                             f"--pixels must be one of {names}, not {args.pixels}")
        candidates = [PIXEL_FORMATS[args.pixels]]

    pixel_format, mapping, named_categories = detect_input_format(backend, candidates)
    is_format_guessed = not args.pixels and mapping is UNKNOWN_MAPPING
    if args.gtsrb and backend.output_count == len(GTSRB_SIGNS):
        named_categories = frozenset(GTSRB_SIGNS)
        if mapping.category_signs != GTSRB_SIGNS:
            mapping = GTSRB_MAPPING
    # No crops: only the pretrained model was trained to be unsure of a bad one.
    return Classifier(backend, pixel_format, is_format_guessed, mapping, named_categories,
                      crop_fractions=())


def describe_classifier(classifier: Classifier) -> str:
    """Return lines that name the model, its input format and its label mapping."""
    backend = classifier.backend
    if isinstance(backend, OnnxBackend):
        return f"Using the pretrained model, {backend.path.name}."
    lines = [f"Using {backend.path}: {backend.width}x{backend.height} "
             f"{classifier.pixel_format.description}."]
    if classifier.is_format_guessed:
        lines.append("That pixel format is a guess; specify the correct one with --pixels.")
    if classifier.label_mapping.note:
        lines.append(classifier.label_mapping.note)
    return "\n".join(map(escape_unprintable, lines))
