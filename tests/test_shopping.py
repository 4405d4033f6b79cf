"""Shopping's worked examples, which any correct shopping.py passes."""

import importlib

import numpy as np
import pytest
from pytest import approx

import shopping
from grader.checks.shopping_data import ROWS, write_csv

# The first row of shopping.csv: February, a returning visitor, not a weekend, and no purchase
FIRST_EVIDENCE = [0, 0.0, 0, 0.0, 1, 0.0, 0.2, 0.2, 0.0, 0.0, 1, 1, 1, 1, 1, 1, 0]


@pytest.fixture(autouse=True)
def reset_module(tmp_path, monkeypatch):
    """Start each example afresh, since a solution may keep its rows in global lists."""
    importlib.reload(shopping)
    monkeypatch.chdir(tmp_path)


def test_load_data_converts_the_first_row():
    evidence, labels = shopping.load_data(write_csv(ROWS))  # Its other rows are synthetic.
    assert (evidence[0], labels[0]) == (FIRST_EVIDENCE, 0)
    for actual, expected in zip(evidence[0], FIRST_EVIDENCE, strict=True):
        assert isinstance(actual, float) == isinstance(expected, float)  # Since 0 == 0.0


def test_load_data_finds_12330_sessions_and_1908_purchases(find_real_data):
    evidence, labels = shopping.load_data(find_real_data("shopping/shopping.csv"))
    assert (len(evidence), sum(labels), evidence[0]) == (12330, 1908, FIRST_EVIDENCE)


def test_train_model_uses_one_neighbour():
    evidence = [[page_count, *FIRST_EVIDENCE[1:]] for page_count in range(10)]
    assert shopping.train_model(evidence, [0, 1] * 5).n_neighbors == 1


def test_evaluate_returns_sensitivity_and_specificity():
    labels, predictions = [1, 1, 0, 0, 0], np.array([1, 0, 0, 0, 1])  # The types that main passes
    assert tuple(shopping.evaluate(labels, predictions)) == approx((0.5, 0.667), abs=1e-3)
