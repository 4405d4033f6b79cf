"""Plot the explanation of one prediction, and the errors on a data set."""

import sys
import textwrap
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure, SubFigure
from numpy.typing import NDArray

from .array_types import CategoryPair, Pixels
from .backend import compute_probabilities
from .classifier import Classifier
from .output_files import PLOT_METADATA, write_atomically

MAPS_PER_LAYER = 8
ERROR_GRID_SHAPE = (4, 8)
MIN_CONFIDENCE_DROP = 0.005  # A heat map of smaller drops would show only noise.
NO_HEAT_MAP_MESSAGE = "There is no heat map: occluding one patch never lowers the confidence."


def plot_explanation(classifier: Classifier, image: Pixels, title: str) -> Figure:
    """Plot `image`, its occlusion heat map, and its feature maps around the first pooling."""
    batch = classifier.pixel_format.convert_images(image[None])
    feature_maps = classifier.backend.compute_feature_maps(batch)
    figure = Figure(figsize=(11, 4.6), layout="constrained")
    figure.suptitle(title)
    left, right = figure.subfigures(1, 2, width_ratios=[1, 3.6], squeeze=False).flat

    input_axes, heat_axes = left.subplots(2)
    draw_image(input_axes, image[..., ::-1], "The input")
    drops = compute_occlusion_map(classifier, image)
    if drops.max() >= MIN_CONFIDENCE_DROP:
        draw_image(heat_axes, image.mean(axis=2), "Where it looked")
        heat_axes.imshow(drops, cmap="inferno", alpha=0.65, vmin=0)
    else:
        heat_axes.axis("off")
        heat_axes.text(0.5, 0.5, textwrap.fill(NO_HEAT_MAP_MESSAGE, 24), ha="center", va="center")
        print(NO_HEAT_MAP_MESSAGE, file=sys.stderr)

    panels = right.subfigures(len(feature_maps), squeeze=False).flat
    for panel, (layer_title, values) in zip(panels, feature_maps.items(), strict=True):
        height, width, channel_count = values.shape
        panel.suptitle(f"{layer_title}: {min(MAPS_PER_LAYER, channel_count)} of {channel_count} "
                       f"maps, each {height}x{width}")
        for channel, axes in enumerate(panel.subplots(1, MAPS_PER_LAYER)):
            axes.axis("off")
            if channel < channel_count:
                draw_image(axes, values[..., channel], "")
    return figure


def compute_occlusion_map(classifier: Classifier, image: Pixels) -> NDArray[np.float64]:
    """Return, for each pixel, the mean drop in confidence when a patch occludes it."""
    height, width, _ = image.shape
    y, x = np.mgrid[:height, :width]
    # A patch spans a third of each side, and is centered on each point of a 16x16 grid.
    masks = np.array([(abs(y - i + 0.5) < height / 6) & (abs(x - j + 0.5) < width / 6)
                      for i in np.linspace(0, height, 16) for j in np.linspace(0, width, 16)])
    occluded = np.where(masks[..., None], image.mean(axis=(0, 1)).astype(np.uint8), image)
    rows = compute_probabilities(classifier.backend, classifier.pixel_format, [image, *occluded])
    drops = rows[0].max() - rows[1:, rows[0].argmax()]
    return np.asarray(np.tensordot(drops.clip(0), masks, 1) / masks.sum(axis=0))


def plot_errors(classifier: Classifier, counts: Counter[CategoryPair],
                examples: dict[CategoryPair, Pixels]) -> Figure:
    """Plot the confusion matrix `counts` beside `examples` of the most frequent errors."""
    figure = Figure(figsize=(20, 9), layout="constrained")
    left, right = figure.subfigures(1, 2, width_ratios=[1, 1.1], squeeze=False).flat
    draw_confusion_matrix(left, classifier, counts)

    right.suptitle(format_error_title(sum(counts[pair] for pair in examples)))
    grid = list(right.subplots(*ERROR_GRID_SHAPE).flat)
    for axes in grid:
        axes.axis("off")
    pairs = sorted(examples, key=lambda pair: (-counts[pair], pair))
    for axes, (label, predicted) in zip(grid, pairs, strict=False):
        lines = classifier.format_category(label), f"> {classifier.format_category(predicted)}"
        title = "\n".join(textwrap.fill(line, 20) for line in lines)
        draw_image(axes, examples[label, predicted][..., ::-1], title, font_size=7)
    return figure


def draw_confusion_matrix(panel: SubFigure, classifier: Classifier,
                          counts: Counter[CategoryPair]) -> None:
    """Draw `counts` on `panel`, with a row for each label and a column for each prediction."""
    categories = sorted({category for pair in counts for category in pair})
    matrix = np.array([[counts[label, predicted] for predicted in categories]
                       for label in categories])
    axes = panel.subplots()
    # On a linear scale the diagonal would make every error invisible.
    cells = axes.imshow(np.ma.masked_equal(matrix, 0), norm="log", vmin=1, vmax=matrix.max() + 1)
    axes.set_xticks(range(len(categories)), map(str, categories), size=8, rotation=90)
    axes.set_yticks(range(len(categories)), map(classifier.format_category, categories), size=8)
    axes.set(xlabel="Predicted", ylabel="True", title="Confusion matrix")
    panel.colorbar(cells, label="Images", shrink=0.6)


def format_error_title(error_count: int) -> str:
    """Return the title of the grid of misclassified images."""
    if error_count == 0:
        return "No errors"
    if error_count == 1:
        return "1 error: true > predicted"
    return f"{error_count:,} errors. One of each kind, most frequent first: true > predicted"


def draw_image(axes: Any, pixels: NDArray[Any], title: str, font_size: int = 11) -> None:
    """Draw `pixels` on `axes`, without ticks or a frame."""
    axes.imshow(pixels, cmap="gray", interpolation="nearest")
    axes.set_title(title, size=font_size)
    axes.axis("off")


def save_figure(figure: Figure, path: Path) -> None:
    """Write `figure` to `path` atomically, with the metadata that check_overwrite accepts."""
    with write_atomically(path) as temporary_path:
        figure.savefig(temporary_path, dpi=90, metadata=PLOT_METADATA)
