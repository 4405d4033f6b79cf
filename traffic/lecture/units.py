"""Week 5's ideas in a few lines of NumPy each. Run it to see the hand-worked examples.

example: python units.py --plot circle.png
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

sys.path.append(str(Path(__file__).resolve().parents[1]))  # For the signs package
from circle import count_errors, generate_points, plot_networks, train_networks
from descent import Array, compute_cross_entropy, create_network, iterate_gradient_descent
from signs.command_line import handle_errors
from signs.output_files import check_overwrite

INPUTS = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
EDGE_KERNEL = np.array([(-1, -1, -1), (-1, 8, -1), (-1, -1, -1)])


def compute_unit(inputs: Array, weights: ArrayLike, bias: float) -> Array:
    """One unit with a step: 1 where the weighted sum reaches 0. Inputs are the last axis."""
    return np.asarray(inputs @ np.array(weights) + bias >= 0, int)


def compute_xor(inputs: Array) -> Array:
    """No one unit can do this. With a hidden layer it is "OR, and not AND"."""
    hidden = np.stack([compute_unit(inputs, (1, 1), bias) for bias in (-1, -2)], axis=-1)
    return compute_unit(hidden, (1, -1), -1)


def convolve(image: Array, kernel: Array) -> Array:
    """Slide the kernel over the image, and add up the products at each position."""
    windows = sliding_window_view(image, kernel.shape, axis=(0, 1))
    return np.asarray(np.einsum("...ij,ij", windows, kernel))


def max_pool(image: Array) -> Array:
    """Keep the largest value in each 2x2 block."""
    return np.asarray(sliding_window_view(image, (2, 2))[::2, ::2].max(axis=(2, 3)))


def print_examples() -> None:
    """Work through each example."""
    print(f"The inputs are {INPUTS.tolist()}, and both weights are 1.")
    for name, bias in ("OR", -1), ("AND", -2), ("AND", -1.5):
        print(f"{name}: bias {bias}, sums {INPUTS.sum(axis=1) + bias}:",
              compute_unit(INPUTS, (1, 1), bias))
    print("XOR: OR minus AND, with bias -1:", compute_xor(INPUTS))
    for middle, below in ((20, 20, 20), 20), ((50, 50, 50), 50), ((20, 50, 20), 20):
        patch = np.array([(20, 20, 20), middle, (below, below, below)])
        print(f"Edge kernel on {patch.tolist()}: 8 x {patch[1, 1]} - {patch.sum() - patch[1, 1]} =",
              convolve(patch, EDGE_KERNEL).item())
    image = np.array([(1, 3, 2, 0), (5, 2, 4, 8), (7, 0, 1, 1), (6, 9, 3, 2)])
    print(f"Max-pooling {image.tolist()}: {max_pool(image).tolist()}")


def print_descent(rng: np.random.Generator) -> None:
    """Train one network for one pass over the same examples, in batches of three sizes."""
    x, y = generate_points(10_000, rng)
    start = create_network([2, 3, 1], rng)
    print(f"Gradient descent: one pass over {len(x):,} points, from a loss of "
          f"{compute_cross_entropy(start, x, y):.2f}")
    for name, batch_size in ("standard", len(x)), ("stochastic", 1), ("mini-batch", 100):
        updates = list(iterate_gradient_descent(start, x, y, batch_size, learning_rate=0.3))
        print(f"  {name}: batch {batch_size:,}, updates {len(updates):,}, "
              f"loss {compute_cross_entropy(updates[-1], x, y):.2f}")


def main() -> None:
    """Print the examples, train the circle's networks, and draw those if asked."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, nargs="?", const="circle.png", metavar="FILE.png")
    args = parser.parse_args()
    with handle_errors():
        if args.plot:
            check_overwrite(args.plot)
        print_examples()
        print_descent(np.random.default_rng(0))

        rng = np.random.default_rng(0)
        x, y = generate_points(200, rng)
        networks = train_networks(x, y, rng)
        print(f"Circle: what backpropagation learns from {len(x)} synthetic points")
        for name, network in networks.items():
            print(f"  {name}: {count_errors(network, x, y)} wrong")
        if args.plot:
            plot_networks(networks, x, y, args.plot)
            print(f"Plot saved to {args.plot}.")


if __name__ == "__main__":
    main()
