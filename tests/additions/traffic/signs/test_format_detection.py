"""The detection of a model's pixel format and label mapping."""

import pytest

pytest.importorskip("tensorflow")

from signs.format_detection import detect_input_format  # noqa: E402
from signs.keras_backend import KerasBackend  # noqa: E402
from signs.label_mappings import UNKNOWN_MAPPING  # noqa: E402
from signs.pixel_formats import list_pixel_formats  # noqa: E402


def detect_from_file(model_path):
    backend = KerasBackend(model_path)
    return detect_input_format(backend, list_pixel_formats(backend.channel_count))


@pytest.mark.parametrize("format_name, size, activation", [
    ("bgr", 48, "softmax"), ("rgb", 30, None), ("bgr/255", 30, "sigmoid"),
    ("rgb/255", 32, "softmax"), ("gray", 30, "softmax"), ("gray/255", 32, "softmax"),
])
def test_pixel_format_is_detected(format_name, size, activation, save_linear_model):
    model_path = save_linear_model(format_name, width=size, height=size, activation=activation)
    assert detect_from_file(model_path).pixel_format.name == format_name


@pytest.mark.parametrize("signs", [list(range(43)), sorted(range(43), key=str), [14, 37, 0]],
                         ids=["gtsrb", "alphabetical", "gtsrb-small"])
def test_label_mapping_is_detected(signs, save_linear_model):
    pixel_format, mapping, categories = detect_from_file(save_linear_model("rgb/255", signs))
    assert pixel_format.name == "rgb/255"
    assert [mapping.category_signs[category] for category in mapping.output_categories] == signs
    assert categories == set(range(len(signs)))


def test_only_categories_that_the_model_predicts_are_recognized(save_linear_model):
    detection = detect_from_file(save_linear_model("bgr", range(30)))
    assert detection.recognized_categories == set(range(30))


def test_unknown_mapping_gives_only_the_value_range(save_linear_model):
    pixel_format, mapping, categories = detect_from_file(
        save_linear_model("rgb/255", [*range(1, 43), 0]))
    assert (pixel_format.name, mapping, categories) == ("bgr/255", UNKNOWN_MAPPING, set())
