"""Draw the examples of ideas.py, one to a panel."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from formulas import (
    COLOURS,
    DAYS,
    NEIGHBOURS,
    POINTS,
    RAIN,
    SALES,
    SPENDING,
    WEIGHTS,
    Array,
    compute_cost,
    compute_zero_one_loss,
    find_maximum_margin,
    fit_line,
    iterate_k_means,
    predict_class,
    predict_knn,
    predict_probability,
    update_weights,
)


def plot_examples() -> Figure:
    """Draw every panel, with its legend beneath it."""
    figure = Figure(figsize=(16, 9), layout="constrained")
    panels = (draw_knn, draw_perceptron, draw_thresholds, draw_zero_one_loss,
              draw_margin, draw_regression, draw_regularisation, draw_k_means)
    for axes, draw in zip(figure.subplots(2, 4).flat, panels, strict=True):
        draw(axes)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2, frameon=False)
    return figure


def draw_boundary(axes: Axes, weights: Array, label: str) -> None:
    """Draw the line on which the weighted sum is 0."""
    x = np.array([-0.25, 2.25])
    axes.plot(x, -(weights[0] + weights[1] * x) / weights[2], label=label)


def draw_knn(axes: Axes) -> None:
    axes.scatter(NEIGHBOURS[:, 0], NEIGHBOURS[:, 1], c=COLOURS)
    axes.plot(0, 0, "k*", markersize=12, label="the query")
    for k, style in (1, ":"), (3, "--"), (5, "-"):
        colour = predict_knn(NEIGHBOURS, COLOURS, (0, 0), k)
        radius = np.linalg.norm(NEIGHBOURS[k - 1]) + 0.4
        axes.add_patch(Circle((0, 0), float(radius), fill=False, color=colour, linestyle=style,
                              label=f"k = {k}: {colour}"))
    axes.set(title="k-nearest neighbours", xlabel="$x_1$", ylabel="$x_2$")
    axes.axis("equal")


def draw_perceptron(axes: Axes) -> None:
    weights = WEIGHTS
    for label in "initial", "after one update", "after two":
        draw_boundary(axes, weights, label)
        weights = update_weights(weights, (1, 2), actual=0, alpha=0.1)
    axes.plot(1, 2, "ko", label="belongs below the line")
    axes.set(title="Perceptron", xlabel="$x_1$", ylabel="$x_2$")


def draw_thresholds(axes: Axes) -> None:
    sums, weights = np.linspace(-6, 6, 601), np.array([0, 1])
    axes.plot(sums, [predict_class(weights, x) for x in sums], label="hard: a step")
    axes.plot(sums, [predict_probability(weights, x) for x in sums], label="soft: logistic")
    axes.set(title="Thresholds", xlabel="Weighted sum", ylabel="Output")


def draw_zero_one_loss(axes: Axes) -> None:
    predictions = np.array([predict_class(WEIGHTS, day) for day in DAYS])
    axes.plot(*DAYS[RAIN == 1].T, "bo", label="rain")
    axes.plot(*DAYS[RAIN == 0].T, "rs", label="no rain")
    draw_boundary(axes, WEIGHTS, "predicts rain above")
    axes.plot(*DAYS[predictions != RAIN].T, "ko", markersize=14, fillstyle="none",
              label="misclassified")
    axes.set(title=f"0-1 loss: {compute_zero_one_loss(RAIN, predictions)}", xlabel="$x_1$",
             ylabel="$x_2$")


def draw_margin(axes: Axes) -> None:
    boundary, low, high = find_maximum_margin([1, 2], [6, 8])
    axes.plot([1, 2], [0, 0], "rs", [6, 8], [0, 0], "bo")
    axes.plot([low, high], [0, 0], "ko", markersize=14, fillstyle="none", label="support vectors")
    axes.axvspan(low, high, color="0.9", label="margin")
    axes.axvline(boundary, color="black", label="boundary")
    axes.set(title="Maximum margin", xlabel="$x$, the only input", yticks=[])
    axes.spines[["left", "top", "right"]].set_visible(False)


def draw_regression(axes: Axes) -> None:
    slope, intercept = fit_line(SPENDING, SALES)
    fitted = slope * SPENDING + intercept
    axes.plot(SPENDING, SALES, "ko", markersize=4, label="actual")
    axes.plot(SPENDING, fitted, label=f"{slope:g} x + {intercept:g}")
    axes.vlines(SPENDING, SALES, fitted, "red", label="residuals")
    axes.set(title="The line of least L2 loss", xlabel="Advertising", ylabel="Sales")


def draw_regularisation(axes: Axes) -> None:
    for loss, complexity in (4, 1), (0, 10):
        costs = [compute_cost(loss, complexity, lambda_) for lambda_ in (0, 1)]
        axes.plot([0, 1], costs, label=f"loss {loss}, complexity {complexity}")
    axes.set(title="Regularisation: the lower cost wins", xlabel="Lambda", ylabel="Cost")


def draw_k_means(axes: Axes) -> None:
    for step, (centres, clusters) in enumerate(iterate_k_means(POINTS, np.array([1, 4])), 1):
        axes.scatter(POINTS, [step] * len(POINTS), c=clusters, cmap="bwr")
        [centre_markers] = axes.plot(centres, [step] * len(centres), "kx", markersize=14)
    centre_markers.set_label("centres")
    axes.set(title="k-means", xlabel="$x$", ylabel="Assignment", yticks=range(1, step + 1))
    axes.invert_yaxis()
