"""The figure that ideas.py draws."""

import pytest

from panels import plot_examples


@pytest.fixture(scope="module")
def figure():
    figure = plot_examples()
    figure.draw_without_rendering()
    return figure


def test_every_panel_has_a_title_axis_labels_and_a_legend(figure):
    assert [(axes.get_title(), axes.get_xlabel(), axes.get_ylabel(),
             len(axes.get_legend().get_texts())) for axes in figure.axes] == [
        ("k-nearest neighbours", "$x_1$", "$x_2$", 4),
        ("Perceptron", "$x_1$", "$x_2$", 4),
        ("Thresholds", "Weighted sum", "Output", 2),
        ("0-1 loss: 4", "$x_1$", "$x_2$", 4),
        ("Maximum margin", "$x$, the only input", "", 3),
        ("The line of least L2 loss", "Advertising", "Sales", 3),
        ("Regularisation: the lower cost wins", "Lambda", "Cost", 2),
        ("k-means", "$x$", "Assignment", 1),
    ]


def test_knn_panel_draws_its_circles_with_equal_axes(figure):
    extent = figure.axes[0].patches[0].get_window_extent()
    assert extent.width == pytest.approx(extent.height, rel=0.01)
