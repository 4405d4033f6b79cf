"""The options --model, --pixels and --gtsrb."""

import argparse

import pytest

pytest.importorskip("cv2")

from signs.model_options import (  # noqa: E402
    add_model_options,
    describe_classifier,
    load_classifier,
)

ROTATED_SIGNS = [*range(1, 43), 0]  # No known mapping has this order.


def load_from_options(*options):
    parser = argparse.ArgumentParser()
    add_model_options(parser)
    return load_classifier(parser.parse_args(map(str, options)))


def test_pixels_without_a_model_is_rejected():
    with pytest.raises(ValueError, match="^--pixels describes a model of your own"):
        load_from_options("--pixels", "rgb")


def test_pixels_with_the_wrong_channel_count_is_rejected(save_linear_model):
    with pytest.raises(ValueError, match="must be one of gray, gray/255, not rgb$"):
        load_from_options("--model", save_linear_model("gray"), "--pixels", "RGB")


def test_unknown_mapping_has_a_guessed_format_and_no_names(save_linear_model):
    model_path = save_linear_model("rgb/255", ROTATED_SIGNS, width=48)
    classifier = load_from_options("--model", model_path)
    assert classifier.format_category(13) == "category 13"
    assert describe_classifier(classifier).splitlines() == [
        f"Using {model_path}: 48x30 BGR pixels, 0 to 1.",
        "That pixel format is a guess; specify the correct one with --pixels.",
        "Its label mapping is unknown, so signs have no names.",
    ]


def test_pixels_and_gtsrb_override_the_detection(save_linear_model):
    model_path = save_linear_model("rgb/255", ROTATED_SIGNS)
    classifier = load_from_options("--model", model_path, "--pixels", "rgb/255", "--gtsrb")
    assert classifier.format_category(13) == "Yield (13)"
    assert describe_classifier(classifier) == f"Using {model_path}: 30x30 RGB pixels, 0 to 1."


def test_gtsrb_keeps_a_detected_alphabetical_order(save_linear_model, reference_images):
    model_path = save_linear_model("rgb", sorted(range(43), key=str))
    classifier = load_from_options("--model", model_path, "--gtsrb")
    [(_, prediction)] = classifier.classify_images([("key", reference_images[14])])
    assert (prediction.category, prediction.name) == (14, "Stop")


def test_gtsrb_small_model_keeps_its_own_category_numbers(save_linear_model):
    classifier = load_from_options("--model", save_linear_model("bgr", (14, 37, 0)))
    assert classifier.format_category(0) == "Stop (0)"
