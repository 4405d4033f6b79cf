"""The contents of the --explain and --plot figures."""

import shutil
from collections import Counter
from importlib.util import find_spec

import numpy as np
import pytest

from support import call_main

pytest.importorskip("cv2")

from signs import plots  # noqa: E402
from signs.classifier import Classifier  # noqa: E402


def get_images_by_title(figure):
    return {axes.get_title(): [image.get_array() for image in axes.images]
            for axes in figure.axes if axes.get_title()}


def test_plot_errors_draws_the_matrix_and_the_most_frequent_error_first():
    counts = Counter({(13, 13): 1, (13, 14): 1, (14, 14): 1, (14, 13): 3})
    examples = {(13, 14): np.uint8([[[1, 2, 3]]]), (14, 13): np.uint8([[[4, 5, 6]]])}
    images = get_images_by_title(plots.plot_errors(Classifier(), counts, examples))
    assert [(title, image.tolist()) for title, [image] in images.items()] == [
        ("Confusion matrix", [[1, 1], [3, 1]]),
        ("Stop (14)\n> Yield (13)", [[[6, 5, 4]]]), ("Yield (13)\n> Stop (14)", [[[3, 2, 1]]])]


def test_heat_map_peaks_on_the_patch_that_the_model_uses(patch_classifier):
    image = np.zeros((30, 30, 3), np.uint8)
    image[4:8, 22:26] = 255
    figure = plots.plot_explanation(patch_classifier, image, "")
    _, heat_map = get_images_by_title(figure)["Where it looked"]
    assert heat_map[4:8, 22:26].max() == heat_map.max()
    assert heat_map.max() == pytest.approx(0.4, abs=0.01)
    assert heat_map[20:, :10].max() == 0


def test_flat_heat_map_is_replaced_by_a_message(patch_classifier, capsys):
    figure = plots.plot_explanation(patch_classifier, np.full((30, 30, 3), 255, np.uint8), "")
    assert list(get_images_by_title(figure)) == ["The input"]
    assert capsys.readouterr().err == f"{plots.NO_HEAT_MAP_MESSAGE}\n"


@pytest.mark.skipif(not find_spec("tensorflow"), reason="needs TensorFlow")
@pytest.mark.parametrize("activation, rows", [("relu", 2), (None, 3)])
def test_explain_draws_no_row_twice(activation, rows, saved_figures, synthetic_signs, tmp_path):
    import keras
    from keras import layers

    import predict

    keras.utils.set_random_seed(0)
    between = [] if activation else [layers.ReLU()]
    keras.Sequential([layers.Input((30, 30, 3)), layers.Conv2D(2, 3, activation=activation),
                      *between, layers.MaxPooling2D(2), layers.Flatten(), layers.Dense(3)]
                     ).save(tmp_path / "m.h5")
    assert call_main(predict, synthetic_signs / "14" / "00000_00000.ppm",
                     "--model", tmp_path / "m.h5", "--explain", tmp_path / "why.png") == 0
    assert len(saved_figures[0].subfigs[1].subfigs) == rows


@pytest.mark.parametrize("error_count, title",
                         [(0, "No errors"), (1, "1 error:"), (2, "2 errors")])
def test_evaluate_plot_title_counts_errors(error_count, title, saved_figures,
                                           synthetic_signs, tmp_path):
    import evaluate

    pairs = [("14", "14"), ("17", "17")] + [("14", "17")] * error_count
    for index, (sign, directory) in enumerate(pairs):
        (tmp_path / directory).mkdir(exist_ok=True)
        shutil.copy(synthetic_signs / sign / "00000_00000.ppm",
                    tmp_path / directory / f"{index}.ppm")
    assert call_main(evaluate, tmp_path, "--plot", tmp_path / "sheet.png") == 0
    assert saved_figures[0].subfigs[1].get_suptitle().startswith(title)
