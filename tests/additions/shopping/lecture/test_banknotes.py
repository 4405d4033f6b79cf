"""banknotes.py: its input formats, its results, and the optional network."""

import re
import sys

import numpy as np
import pytest

import banknotes
from support import call_main


@pytest.fixture
def data_path(tmp_path):
    """Provide a file of 100 synthetic banknotes, in UCI's layout."""
    rng = np.random.default_rng(0)
    rows = [[*rng.normal(3 * label, 1, 4).round(3), label] for label in [0, 1] * 50]
    path = tmp_path / "banknotes.txt"
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


def test_startup_imports_neither_tensorflow_nor_the_submission(list_imports):
    assert list_imports("banknotes.py") & {"sklearn", "tensorflow", "shopping"} == {"sklearn"}


@pytest.mark.parametrize("header", ["", "variance,skewness,curtosis,entropy,class\n"],
                         ids=["no-header", "header"])
@pytest.mark.parametrize("delimiter, decimal_separator", [(",", "."), (";", ",")])
def test_load_banknotes_accepts_a_header_and_decimal_commas(header, delimiter, decimal_separator,
                                                            data_path):
    expected = np.loadtxt(data_path, delimiter=",")
    text = header + data_path.read_text()
    data_path.write_text(text.replace(",", delimiter).replace(".", decimal_separator))
    x, y = banknotes.load_banknotes(data_path)
    assert np.array_equal(x, expected[:, :4])
    assert y.tolist() == [0, 1] * 50


@pytest.mark.parametrize("row", ["1,2,3,0", "1,2,3,4,2", "1,2,x,4,0", "a,b,c,d,e"])
def test_main_reports_the_line_of_an_invalid_row(row, data_path):
    data_path.write_text(data_path.read_text() + row)
    assert call_main(banknotes, data_path) == (
        f"Error: {data_path}: line 101 is {row!r}, expected four measurements and then 0 or 1")


def test_main_reports_missing_data_with_the_download_command(tmp_path, monkeypatch):
    path = tmp_path / "missing.txt"
    monkeypatch.setattr(banknotes, "DEFAULT_DATA_PATH", path)
    assert call_main(banknotes) == f"Error: {path}: no such file; `make data lectures` gets it"


def test_main_finds_the_real_data_from_any_directory(find_real_data, tmp_path, monkeypatch, capsys):
    find_real_data("shopping/lecture/data_banknote_authentication.txt")
    monkeypatch.chdir(tmp_path)
    assert call_main(banknotes) == 0
    output = capsys.readouterr().out
    assert output.startswith("Errors in 686 notes, over 12 splits")
    assert re.findall(r"([\d.]+) \(\d+-", output) == ["12.4", "2.8", "0.8", "0.6", "111.4"]


def test_network_option_reports_missing_tensorflow(monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    assert call_main(banknotes, "--network") == (
        "Error: --network needs TensorFlow, which is not installed. It has no build for Python "
        "3.15, so use Python 3.14, or leave --network out.")


def test_network_option_adds_a_row_for_each_epoch_count(data_path, monkeypatch, capsys):
    pytest.importorskip("tensorflow")
    monkeypatch.setattr(banknotes, "SPLIT_COUNT", 1)
    assert call_main(banknotes, data_path, "--network") == 0
    assert re.findall(r"Network, (\d+) epochs", capsys.readouterr().out) == ["20", "100"]


def test_network_has_49_parameters_and_trains_reproducibly(data_path):
    pytest.importorskip("tensorflow")
    first, second = banknotes.NetworkClassifier(epochs=2), banknotes.NetworkClassifier(epochs=2)
    for network in first, second:
        network.fit(*banknotes.load_banknotes(data_path))
    assert first.model.count_params() == 49
    assert first.model.history.epoch == [0, 1]
    assert np.allclose(first.model.get_weights()[0], second.model.get_weights()[0])
