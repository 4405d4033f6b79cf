"""experiments.py: each row scores the design that it names, or the command fails with a reason."""

import re
import sys
import tempfile

import numpy as np
import pytest

import cli
from support import PLAIN_DIRECTORY, call_main

pytest.importorskip("tensorflow")

import experiments  # noqa: E402

# This model classifies only the images that it was trained on, and predicts 0 for all others.
MEMORIZING_SOLUTION = """
import os
import cv2
import numpy as np

EPOCHS, NUM_CATEGORIES, TEST_SIZE = 1, 2, 0.4

def load_data(data_dir):
    images, labels = [], []
    for category in range(NUM_CATEGORIES):
        directory = os.path.join(data_dir, str(category))
        for name in os.listdir(directory):
            images.append(cv2.imread(os.path.join(directory, name)))
            labels.append(category)
    return images, labels

class get_model:
    labels = {}  # This is global state, which must not survive from one run to the next.
    def fit(self, images, labels, epochs, verbose):
        print("Training")
        self.labels.update((image.tobytes(), label) for image, label in zip(images, labels))
    def predict(self, images, verbose):
        return np.array([self.labels.get(image.tobytes(), [1, 0]) for image in images])
    def count_params(self):
        return 1234
"""
EXPECTED_CELLS = "| 1,234 | 0 | 100.00% (0.00) | 50.00% (0.00) |"
HINT = "It must read the directory that its argument names, or no sign can be held out"


@pytest.fixture
def run_experiments(tmp_path, monkeypatch):
    """Provide `ai50 experiments` on two categories of five signs, each with 12 equal frames."""
    for category, sign, frame in np.ndindex(2, 5, 12):
        directory = tmp_path / "two" / str(category)
        directory.mkdir(parents=True, exist_ok=True)
        (directory / f"{sign}_{frame}.ppm").write_bytes(b"P6 1 1 255 " + bytes([category, sign, 0]))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def run_command(source, *options, dataset="two"):
        (tmp_path / "traffic.py").write_text(source, "utf-8")
        return call_main(cli, "experiments", dataset, *options)

    return run_command


def test_memorizing_model_scores_chance_on_new_signs(run_experiments, capsys):
    assert run_experiments(MEMORIZING_SOLUTION, "--name", "first | try") == 0
    assert capsys.readouterr().out.splitlines() == [
        "| Design | Parameters | Seconds | Course's split | New signs |",
        "| --- | --: | --: | --: | --: |",
        rf"| first \| try {EXPECTED_CELLS}",
    ]


def test_solution_option_overrides_default_file(run_experiments, tmp_path, capsys):
    (tmp_path / "other.py").write_text(MEMORIZING_SOLUTION)
    assert run_experiments("raise ValueError", "--solution", "other.py") == 0
    assert capsys.readouterr().out.endswith(f"| other.py {EXPECTED_CELLS}\n")


def test_format_accuracies_gives_mean_and_sample_standard_deviation():
    assert experiments.format_accuracies([0.9, 0.92]) == "91.00% (1.41)"


@pytest.mark.windows
def test_load_data_receives_relative_path(run_experiments, tmp_path, monkeypatch, capsys):
    (tmp_path / "Zoë").mkdir()  # On Windows, imread cannot open a non-ASCII path.
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "Zoë"))
    source = MEMORIZING_SOLUTION.replace(
        "[], []", "[], []; os.listdir(os.path.join(os.path.dirname(__file__), data_dir))")
    source = source.replace("cv2.imread(", "directory.isascii() and cv2.imread(")
    assert run_experiments(source) == 0
    assert capsys.readouterr().out.endswith(f"| traffic.py {EXPECTED_CELLS}\n")


@pytest.mark.parametrize("original, replacement, expected", [
    pytest.param("os.path.join(data_dir, str(category))", "'gtsrb'",
                 f"line 12: load_data looked for gtsrb. {HINT}", id="hard-coded relative path"),
    pytest.param("(data_dir, ", "(ABSOLUTE_PATH, ",
                 f"load_data gave the same images for two directories. {HINT}",
                 id="hard-coded absolute path"),
    pytest.param("range(NUM_CATEGORIES)", "[]", f"load_data found no images. {HINT}",
                 id="no images"),
    pytest.param("1, 2, 0.4", "1, 43, 0.4",
                 "line 12: two has only 2 categories, so set NUM_CATEGORIES = 2",
                 id="too many categories"),
    pytest.param("1, 2, 0.4", "1, 2, 0.2",
                 "TEST_SIZE = 0.2 is too small, because the new signs alone are a fifth of the "
                 "images; use the course's 0.4", id="small TEST_SIZE"),
    pytest.param("return 1234", "raise NotImplementedError", "line 25: NotImplementedError",
                 id="exception"),
    pytest.param("import cv2", "import sys; sys.exit()", "line 3: called sys.exit()",
                 id="exit on import"),
    pytest.param("import cv2", "import sys; sys.exit(len(sys.argv) == 1 and 'Usage')",
                 "line 3: called sys.exit('Usage')", id="unguarded main"),
])
def test_faulty_solution_gets_error_and_no_row(original, replacement, expected, run_experiments,
                                               tmp_path, capsys):
    replacement = replacement.replace("ABSOLUTE_PATH", ascii(str(tmp_path / "two")))
    error = run_experiments(MEMORIZING_SOLUTION.replace(original, replacement))
    assert error == f"Error: traffic.py: {expected}"
    assert capsys.readouterr().out == ""


def test_installed_command_rejects_row_name(run_experiments):
    assert run_experiments("", "depth") == (
        "Error: unexpected 'depth'; to name your design, use --name")


def test_script_prints_named_row(synthetic_signs, capsys):
    assert call_main(experiments, synthetic_signs, "pool", "--seeds", 1) == 0
    _, _, row = capsys.readouterr().out.splitlines()
    assert row.startswith("| pool | depth | 3x3 pools | 57,835 |")


def test_script_rejects_unknown_row():
    assert call_main(experiments, "gtsrb", "deep").startswith(
        "Error: no row 'deep'; choose from lecture, rescale, depth, ")


def test_model_receives_pixels_as_load_data_scaled_them(run_experiments, synthetic_signs, capsys):
    source = (PLAIN_DIRECTORY / "traffic.py").read_text()
    for original, replacement in [("layers.Rescaling(1 / 255),", ""),
                                  ("IMG_HEIGHT)))", "IMG_HEIGHT)) / 255)"),
                                  ("range(NUM_CATEGORIES)", "map(int, os.listdir(data_dir))"),
                                  ("    return model", "    model.summary(); return model")]:
        source = source.replace(original, replacement)
    assert run_experiments(source, "--seeds", 1, dataset=synthetic_signs) == 0
    _, _, row = capsys.readouterr().out.splitlines()
    assert row.startswith("| traffic.py | 319,979 |")
    assert [float(score) > 90 for score in re.findall(r"([\d.]+)%", row)] == [True, True]
