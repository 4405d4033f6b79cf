"""Week 4's algorithms in a few lines of NumPy each, and the data of their worked examples."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

# Sorted by distance from (0, 0)
NEIGHBOURS = np.array([(1, 0), (0, 2), (-3, 0), (0, -4), (4, 3)])
COLOURS = ["red", "blue", "blue", "red", "red"]
SPENDING, SALES = np.array([1, 2, 3, 4]), np.array([1200, 1900, 2800, 3300])
POINTS = np.array([1, 2, 3, 10, 11, 12])
WEIGHTS = np.array([-3.0, 2, 1])
# Synthetic days and their labels. A perceptron with WEIGHTS misclassifies four of them.
DAYS = np.array([(0, 1), (0, 2), (1, 0), (0, 4), (1, 2), (2, 0), (2, 2), (1, 3), (1, 0.5)])
RAIN = np.array([0, 1, 0, 1, 0, 0, 1, 1, 1])


def predict_knn(points: Array, labels: list[Any], query: ArrayLike, k: int) -> Any:
    """Return the most common label among the `k` points nearest to `query`."""
    nearest = np.linalg.norm(points - np.array(query), axis=1).argsort()[:k]
    return Counter(labels[i] for i in nearest).most_common(1)[0][0]


def predict_class(weights: Array, point: ArrayLike) -> int:
    """Apply a hard threshold to the weighted sum. `weights[0]` is the bias, whose input is 1."""
    return int(weights @ np.append(1, point) >= 0)


def predict_probability(weights: Array, point: ArrayLike) -> float:
    """Apply a soft threshold, the logistic function, to the weighted sum."""
    return float(1 / (1 + np.exp(-weights @ np.append(1, point))))


def update_weights(weights: Array, point: ArrayLike, actual: int, alpha: float) -> Array:
    """Return `weights` after one step of the perceptron rule towards the label `actual`."""
    error = actual - predict_class(weights, point)
    return np.asarray(weights + alpha * error * np.append(1, point))


def find_maximum_margin(low: list[float], high: list[float]) -> tuple[float, float, float]:
    """Return the boundary between two classes on a line, and the two support vectors."""
    return (max(low) + min(high)) / 2, max(low), min(high)


def fit_line(x: Array, y: Array) -> tuple[float, float]:
    """Return the slope and the intercept of the line with the least L2 loss."""
    slope = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
    return slope, y.mean() - slope * x.mean()


def compute_zero_one_loss(actual: ArrayLike, predicted: ArrayLike) -> int:
    """Return the number of incorrect predictions."""
    return int(np.not_equal(actual, predicted).sum())


def compute_losses(actual: ArrayLike, predicted: ArrayLike) -> tuple[float, float]:
    """Return the L1 and the L2 loss. In L2, one large residual outweighs many small ones."""
    residuals = np.subtract(actual, predicted)
    return np.abs(residuals).sum(), (residuals ** 2).sum()


def compute_cost(loss: float, complexity: float, lambda_: float) -> float:
    """Return the regularised cost of a hypothesis. `lambda_` weights its `complexity`."""
    return loss + lambda_ * complexity


def iterate_k_means(points: Array, centres: Array) -> Iterator[tuple[Array, Array]]:
    """Yield the centres and each point's cluster index, until the centres converge."""
    while True:
        offsets = (points[:, None] - centres).reshape(len(points), len(centres), -1)
        clusters = np.linalg.norm(offsets, axis=2).argmin(axis=1)
        yield centres, clusters
        means = np.array([points[clusters == i].mean(axis=0) if i in clusters else centre
                          for i, centre in enumerate(centres)])
        if np.array_equal(means, centres):
            return
        centres = means
