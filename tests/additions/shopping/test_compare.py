"""compare.py: the table, the folds, the thresholds and --without."""

import csv
import shutil

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import compare
import shopping
from compare import ALWAYS_NO, BOOSTING, ENSEMBLE, NETWORK, ONE_NN
from support import FIRST_ROW, HEADER, PLAIN_DIRECTORY, ROOT, call_main, load_module, run_script

plain = load_module(PLAIN_DIRECTORY / "shopping.py")


@pytest.fixture
def run_compare(monkeypatch, capsys):
    """Provide a function that runs two folds, and returns each model's five mean metrics."""
    def run_and_parse(*arguments):
        assert call_main(compare, *arguments) == 0
        return {line[:22].strip(): [float(cell.strip("%")) for cell in line[22:].split()[:10:2]]
                for line in capsys.readouterr().out.splitlines() if "%)" in line}

    monkeypatch.setattr(compare, "FOLD_COUNT", 2)
    return run_and_parse


@pytest.fixture
def fast_models(monkeypatch):
    """Replace the slow models, for tests that read only the row of 1-NN."""
    monkeypatch.setattr(compare, "create_models",
                        lambda seed: dict.fromkeys([NETWORK, BOOSTING], GaussianNB()))


@pytest.fixture(scope="module")
def arrays(synthetic_csv):
    return tuple(map(np.array, shopping.load_data(synthetic_csv)))


@pytest.fixture(scope="module")
def fold_results(arrays):
    x, y = arrays
    return compare.run_fold(x[:300], y[:300], x[300:], y[300:], seed=0, thread_count=1)


def copy_edited(source, destination, column_index, replacement):
    """Copy a CSV file with one column's cells replaced, or the column removed if None."""
    rows = list(csv.reader(source.read_text().splitlines()))
    for row_index, row in enumerate(rows):
        if replacement is None:
            del row[column_index]
        elif row_index > 0:
            row[column_index] = replacement
    destination.write_text("\n".join(map(",".join, rows)))
    return destination


def test_main_prints_nine_models_and_saves_the_plot(run_compare, synthetic_csv, tmp_path):
    table = run_compare(synthetic_csv, "--plot", tmp_path / "roc.png")
    assert len(table) == 9
    assert table[ALWAYS_NO][:2] == [0, 100]
    sensitivity, specificity, _, roc_auc, _ = table[ENSEMBLE]
    assert sensitivity > table[ONE_NN][0]
    assert specificity == pytest.approx(table[ONE_NN][1], abs=5)
    assert roc_auc > 0.9
    assert (tmp_path / "roc.png").read_bytes().startswith(b"\x89PNG")


def test_seed_determines_the_folds(run_compare, fast_models, synthetic_csv):
    default = run_compare(synthetic_csv)[ONE_NN]
    assert run_compare(synthetic_csv, "--seed", 0)[ONE_NN] == default
    assert run_compare(synthetic_csv, "--seed", 1)[ONE_NN] != default


def test_without_gives_the_same_table_when_the_file_lacks_the_column(run_compare, fast_models,
                                                                     synthetic_csv, tmp_path):
    column = "ProductRelated_Duration"  # Unscaled, it dominates the distance between sessions.
    path = copy_edited(synthetic_csv, tmp_path / "a.csv", compare.FEATURES.index(column), None)
    table = run_compare(path, "--without", column)
    assert table == run_compare(synthetic_csv, "--without", column)
    assert table[ONE_NN] != run_compare(synthetic_csv)[ONE_NN]


@pytest.mark.parametrize("replacement", [None, "", "n/a"], ids=["absent", "empty", "invalid"])
@pytest.mark.parametrize("column", HEADER.split(",")[:-1])
def test_load_arrays_returns_zeros_for_the_excluded_column(column, replacement, arrays,
                                                           synthetic_csv, tmp_path):
    column_index = HEADER.split(",").index(column)
    path = copy_edited(synthetic_csv, tmp_path / "a.csv", column_index, replacement)
    expected = arrays[0].copy()
    expected[:, column_index] = 0
    x, y = compare.load_arrays(path, without=column)
    assert np.array_equal(x, expected)
    assert np.array_equal(y, arrays[1])


def test_without_still_requires_the_other_columns(synthetic_csv, tmp_path):
    path = copy_edited(synthetic_csv, tmp_path / "a.csv", compare.FEATURES.index("Region"), None)
    assert call_main(compare, path, "--without", "Browser") == (
        f"Error: {path}: line 1: the header lacks or repeats Region")


def test_without_is_rejected_with_a_students_load_data(synthetic_csv, monkeypatch):
    monkeypatch.setattr(compare, "shopping", plain)
    assert call_main(compare, synthetic_csv, "--without", "Region") == (
        "Error: --without needs this project's own shopping.py")


def test_main_runs_beside_a_students_shopping_file(synthetic_csv, tmp_path):
    for name in "compare.py", "command_support.py":
        shutil.copy(ROOT / "shopping" / name, tmp_path)
    shutil.copy(PLAIN_DIRECTORY / "shopping.py", tmp_path)
    process = run_script(tmp_path / "compare.py", synthetic_csv)
    assert process.returncode == 0
    assert process.stdout.endswith("Thresholds aim at 1-NN's specificity.\n")


def test_run_fold_learns_nothing_from_the_test_rows(arrays, fold_results):
    x, y = arrays
    subset = compare.run_fold(x[:300], y[:300], x[300:400], 1 - y[300:400], seed=0, thread_count=1)
    for name, result in fold_results.items():
        assert list(result.predictions[:100]) == list(subset[name].predictions)


def test_run_fold_averages_the_network_and_boosting_for_the_ensemble(fold_results):
    expected = (fold_results[NETWORK].scores + fold_results[BOOSTING].scores) / 2
    assert fold_results[ENSEMBLE].scores == pytest.approx(expected)


def test_run_fold_thresholds_match_the_specificity_of_one_nn(fold_results):
    expected = compare.compute_metrics(fold_results[ONE_NN])[1]
    for name in compare.create_models(0):
        assert compare.compute_metrics(fold_results[name])[1] == pytest.approx(expected, abs=0.05)


@pytest.fixture
def worked_example():
    labels, scores = np.array([1, 1, 0, 0, 0]), np.array([1, 0, 0, 0, 1])
    return compare.FoldResult(labels, scores, scores, seconds=2)


def test_compute_metrics_matches_the_worked_example(worked_example):
    assert compare.compute_metrics(worked_example) == pytest.approx(
        (1 / 2, 2 / 3, 3 / 5, 7 / 12, 0.45, 2))


def test_plot_curves_draws_one_nn_as_a_single_point(worked_example):
    [axes] = compare.plot_curves({ONE_NN: [worked_example]}).axes
    [point] = axes.lines[0].get_xydata()
    assert point == pytest.approx((1 / 3, 1 / 2))


def test_main_rejects_a_file_with_too_few_rows(tmp_path):
    path = tmp_path / "short.csv"
    path.write_text(f"{HEADER}\n{FIRST_ROW}")
    assert call_main(compare, path) == (
        f"Error: {path}: a comparison needs at least 50 rows with a purchase, as many without, "
        "and at most 50,000 in all")


def test_main_checks_the_plot_path_before_training(synthetic_csv, capsys):
    assert call_main(compare, synthetic_csv, "--plot", synthetic_csv) == (
        f"Error: {synthetic_csv}: expected a .png name in an existing directory")
    assert capsys.readouterr().out == ""
