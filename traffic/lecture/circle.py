"""Why hidden units matter: networks learn to tell points inside a circle from points around it."""

from pathlib import Path

import numpy as np

from descent import Array, Network, create_network, iterate_gradient_descent, predict
from signs.output_files import PLOT_METADATA, write_atomically

HIDDEN_LAYERS = {"No hidden layer": [], "Two hidden units": [2], "Three hidden units": [3]}
RADIUS = 1.25
GAP = 0.25  # No point is nearer than this to the circle.


def generate_points(count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return synthetic points, and labels: 1 for those inside the circle, about half of them."""
    inside = rng.integers(0, 2, count)
    distances = rng.uniform(0, RADIUS - GAP, count) + np.where(inside, 0, RADIUS + GAP)
    angles = rng.uniform(0, 2 * np.pi, count)
    return np.column_stack([distances * np.cos(angles), distances * np.sin(angles)]), inside


def train_networks(x: Array, y: Array, rng: np.random.Generator) -> dict[str, Network]:
    """Return the three networks, each trained from random weights by mini-batches."""
    networks = {}
    for name, hidden in HIDDEN_LAYERS.items():
        start = create_network([2, *hidden, 1], rng)
        *_, networks[name] = iterate_gradient_descent(
            start, x, y, batch_size=50, learning_rate=1, epochs=500)
    return networks


def count_errors(network: Network, x: Array, y: Array) -> int:
    """Return the 0-1 loss: the number of points on the wrong side."""
    return int(np.sum((predict(network, x) >= 0.5) != y))


def plot_networks(networks: dict[str, Network], x: Array, y: Array, path: Path) -> None:
    """Draw the points, what each network takes for the inside, and each hidden unit's line."""
    from matplotlib.figure import Figure  # Slow to import, and needed only here.
    from matplotlib.patches import Patch

    figure = Figure(figsize=(12, 4.8), layout="constrained")
    grid_x, grid_y = np.mgrid[-2.7:2.7:300j, -2.7:2.7:300j]
    grid_points = np.column_stack([grid_x.ravel(), grid_y.ravel()])
    for axes, (name, network) in zip(figure.subplots(1, 3), networks.items(), strict=True):
        probabilities = predict(network, grid_points).reshape(grid_x.shape)
        axes.contourf(grid_x, grid_y, probabilities, [0.5, 1], colors="lightblue")
        [inside] = axes.plot(*x[y == 1].T, "bo", markersize=4, label="Inside the circle")
        [outside] = axes.plot(*x[y == 0].T, "rx", markersize=4, label="Outside it")
        for hidden_layer in network[:-1]:
            for bias, w1, w2 in hidden_layer.T:
                axes.contour(grid_x, grid_y, bias + w1 * grid_x + w2 * grid_y, [0],
                             colors="black", linewidths=1, linestyles="dashed")
        axes.set(title=f"{name}: {count_errors(network, x, y)} of {len(x)} wrong",
                 xlabel="$x_1$", ylabel="$x_2$", aspect="equal")
    shade = Patch(color="lightblue", label="The network says inside")
    [line] = axes.plot([], [], "k--", linewidth=1, label="A hidden unit's boundary")
    figure.legend(handles=[inside, outside, shade, line], loc="outside lower center", ncols=4)
    with write_atomically(path) as temporary_path:
        figure.savefig(temporary_path, dpi=100, metadata=PLOT_METADATA)
