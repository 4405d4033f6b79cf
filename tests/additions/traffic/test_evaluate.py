"""evaluate.py, with the pretrained model and with a user's own."""

import re
import shutil
from collections import Counter

import pytest

from support import call_main

cv2 = pytest.importorskip("cv2")

import evaluate  # noqa: E402
from signs.classifier import Classifier  # noqa: E402


@pytest.fixture
def write_reference_dataset(reference_images, write_image, tmp_path):
    """Provide a function that writes the reference image of `signs[i]` as category `i`."""
    def write_dataset(signs=range(43), name="data"):
        for category, sign in enumerate(signs):
            write_image(tmp_path / name / str(category) / "a.png", reference_images[sign])
        return tmp_path / name

    return write_dataset


def test_pretrained_model_scores_12601_on_the_official_test_set(find_real_data, capsys):
    assert call_main(evaluate, find_real_data("traffic/gtsrb-test")) == 0
    correct_count = re.search(r"\(([\d,]+) of 12,630", capsys.readouterr().out)[1].replace(",", "")
    assert int(correct_count) == pytest.approx(12601, abs=1)  # A near tie depends on rounding.


def test_gtsrb_small_is_relabelled_for_a_gtsrb_model(find_real_data, capsys):
    assert call_main(evaluate, find_real_data("traffic/gtsrb-small")) == 0
    assert capsys.readouterr().out.endswith("Accuracy: 100.00% (840 of 840)\n")


@pytest.mark.parametrize("format_name, model_signs, data_signs, name", [
    ("rgb/255", sorted(range(43), key=str), range(43), "data"),
    ("rgb/255", sorted(range(43), key=str), (14, 37, 0), "gtsrb-small"),
    ("rgb", (14, 37, 0), (14, 37, 0), "gtsrb-small"),
    ("gray/255", range(43), range(43), "data"),
], ids=["alphabetical", "alphabetical on gtsrb-small", "gtsrb-small", "grayscale"])
def test_model_is_scored_under_its_detected_format(
    format_name, model_signs, data_signs, name, save_linear_model, write_reference_dataset, capsys
):
    model_path = save_linear_model(format_name, model_signs)
    dataset = write_reference_dataset(data_signs, name)
    assert call_main(evaluate, dataset, "--model", model_path) == 0
    count = len(data_signs)
    assert capsys.readouterr().out.endswith(f"Accuracy: 100.00% ({count} of {count})\n")


def test_undetected_pixel_format_is_selected_on_a_sample(save_linear_model,
                                                         write_reference_dataset, capsys):
    signs = [*range(1, 43), 0]
    dataset, model_path = write_reference_dataset(signs), save_linear_model("rgb/255", signs)
    assert call_main(evaluate, dataset, "--model", model_path) == 0
    assert capsys.readouterr().out.splitlines() == [
        "The pixel format rgb/255 scored best on 43 of the images.",
        f"Using {model_path}: 30x30 RGB pixels, 0 to 1.",
        "Its label mapping is unknown, so signs have no names.",
        f"Scoring the images in {dataset}.",
        "If the model was trained on any of these, only other images are a fair test.",
        "Accuracy: 100.00% (43 of 43)",
    ]


def test_category_beyond_the_model_outputs_is_rejected(write_image, tmp_path):
    write_image(tmp_path / "43" / "a.png")
    assert call_main(evaluate, tmp_path) == (
        f"Error: {tmp_path}: has category 43, but the model has only 43 outputs")


def test_label_file_is_scored_and_plotted(sign_dataset, tmp_path, capsys):
    (tmp_path / "Images").mkdir()
    for name, category in ("a.ppm", "14"), ("b.ppm", "17"):
        shutil.copy(sign_dataset / category / "00000_00000.ppm", tmp_path / "Images" / name)
    (tmp_path / "GT-final_test.csv").write_text("Filename;Width;ClassId\na.ppm;9;14\nb.ppm;9;13\n")
    assert call_main(evaluate, tmp_path, "--plot", tmp_path / "errors.png") == 0
    assert capsys.readouterr().out.splitlines()[1:] == [
        f"Scoring the images in {tmp_path / 'Images'}, as listed in GT-final_test.csv.",
        "Accuracy: 50.00% (1 of 2)", "",
        "Weakest categories:", "    0.0% of 1    Yield (13)", "",
        "Commonest confusions:", "     1 x Yield (13) taken for No entry (17)", "",
        f"Plot saved to {tmp_path / 'errors.png'}.",
    ]
    assert cv2.imread(str(tmp_path / "errors.png")).shape == (810, 1800, 3)


def test_plot_does_not_overwrite_an_image(sign_dataset, write_image, tmp_path):
    path = write_image(tmp_path / "sign.png")
    assert call_main(evaluate, sign_dataset, "--plot", path) == (
        f"Error: {path}: exists, and is not an ai50 plot; choose another name")


@pytest.mark.parametrize("argument, directory, accuracy", [
    ("", "Test", "100.00%"), ("Train", "Train/1", "0.00%"),
])
def test_kaggle_layout_is_scored_on_the_named_split(argument, directory, accuracy, stop_path,
                                                    tmp_path, capsys):
    for name in "Train/1/a.png", "Test/a.png", "Meta/a.png":
        (tmp_path / name).parent.mkdir(parents=True)
        shutil.copy(stop_path, tmp_path / name)
    (tmp_path / "Test.csv").write_text("Width,ClassId,Path\n9,14,Test/a.png\n")
    assert call_main(evaluate, tmp_path / argument) == 0
    output = capsys.readouterr().out.replace("\\", "/")
    assert f"Scoring the images in {(tmp_path / directory).as_posix()}" in output
    assert f"Accuracy: {accuracy}" in output


@pytest.mark.parametrize("counts, expected", [
    ({(0, 14): 6, (1, 35): 6}, {0: 14, 1: 35}),
    ({(14, 14): 6, (1, 35): 8, (1, 1): 2}, {1: 35}),
    ({(14, 14): 6, (35, 35): 6}, {}),
    ({(0, 14): 6, (1, 14): 6}, {}),
    ({(0, 14): 4}, {}),
    ({(0, 14): 7, (0, 0): 3}, {}),
], ids=["all", "one", "none", "constant prediction", "too few images", "inconsistent"])
def test_find_renumbered_categories_requires_a_consistent_distinct_prediction(counts, expected):
    assert evaluate.find_renumbered_categories(evaluate.Evaluation(Counter(counts))) == expected


def test_renumbered_directory_is_reported(sign_dataset, tmp_path, capsys):
    shutil.copytree(sign_dataset / "14", tmp_path / "0")
    assert call_main(evaluate, tmp_path) == 0
    assert "it classifies the images of 0 as Stop (14).\n" in capsys.readouterr().out


def test_print_scores_lists_the_worst_results_first(capsys):
    counts = Counter({(13, 13): 1, (13, 14): 1, (14, 14): 1, (14, 13): 3, (17, 17): 2})
    evaluate.print_scores(Classifier(), evaluate.Evaluation(counts))
    assert capsys.readouterr().out.splitlines() == [
        "Accuracy: 50.00% (4 of 8)", "",
        "Weakest categories:", "   25.0% of 4    Stop (14)", "   50.0% of 2    Yield (13)", "",
        "Commonest confusions:", "     3 x Stop (14) taken for Yield (13)",
        "     1 x Yield (13) taken for Stop (14)",
    ]


def test_evaluate_images_keeps_one_example_of_each_error(patch_classifier, reference_images):
    images = (("a.png", reference_images[14], index % 2) for index in range(200))
    evaluation = evaluate.evaluate_images(patch_classifier, images)
    assert evaluation.counts == {(0, 1): 100, (1, 1): 100}
    assert list(evaluation.error_examples) == [(0, 1)]
