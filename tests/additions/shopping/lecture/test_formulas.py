"""formulas.py, compared with scikit-learn on random inputs."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression, Perceptron
from sklearn.metrics import mean_absolute_error, mean_squared_error, zero_one_loss
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import formulas


def test_classifiers_agree_with_scikit_learn(seeded_rng):
    x, y = seeded_rng.normal(size=(40, 3)), seeded_rng.integers(0, 2, 40)
    queries = seeded_rng.normal(size=(20, 3))
    for k in 1, 3, 5:
        expected = KNeighborsClassifier(k).fit(x, y).predict(queries)
        assert [formulas.predict_knn(x, y, query, k) for query in queries] == list(expected)

    weights = np.array([0.51, 0, 0, 0])
    for point, actual in zip(x, y, strict=True):
        weights = formulas.update_weights(weights, point, actual, 0.1)
    model = Perceptron(eta0=0.1, max_iter=1, tol=None, shuffle=False)
    model.fit(x, y, coef_init=np.zeros(3), intercept_init=0.51)
    assert weights[1:] == pytest.approx(model.coef_[0])

    low, high = seeded_rng.uniform(0, 4, 5), seeded_rng.uniform(5, 9, 5)
    machine = SVC(kernel="linear", C=1e6).fit(np.append(low, high)[:, None], [0] * 5 + [1] * 5)
    expected = -machine.intercept_[0] / machine.coef_[0, 0], *machine.support_vectors_.ravel()
    assert formulas.find_maximum_margin(low, high) == pytest.approx(expected, abs=0.01)


def test_lines_and_clusters_agree_with_scikit_learn(seeded_rng):
    x, y = seeded_rng.normal(size=(2, 30))
    line = LinearRegression().fit(x[:, None], y)
    assert formulas.fit_line(x, y) == pytest.approx((line.coef_[0], line.intercept_))
    assert formulas.compute_losses(x, y) == pytest.approx(
        (30 * mean_absolute_error(x, y), 30 * mean_squared_error(x, y)))
    points = np.column_stack([x, y])
    *_, (centres, _) = formulas.iterate_k_means(points, points[:3])
    assert np.allclose(centres, KMeans(3, init=points[:3], tol=0).fit(points).cluster_centers_)


def test_zero_one_loss_agrees_with_scikit_learn():
    predictions = [formulas.predict_class(formulas.WEIGHTS, day) for day in formulas.DAYS]
    assert formulas.compute_zero_one_loss(formulas.RAIN, predictions) == zero_one_loss(
        formulas.RAIN, predictions, normalize=False)
