"""How a network learns: gradient descent, with backpropagation to find the gradients.

A network is a list of matrices, one for each layer, with a column of weights for each unit.
A column's first weight is the bias, whose input is always 1. The last layer has one unit.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Network = list[Array]


def create_network(sizes: list[int], rng: np.random.Generator) -> Network:
    """Return random weights for layers of `sizes` units; equal weights would stay equal."""
    return [rng.normal(size=(1 + inputs, units)) for inputs, units in pairwise(sizes)]


def sigmoid(sums: Array) -> Array:
    """The soft threshold. Unlike a step, it has a slope for gradient descent to follow."""
    return np.asarray(1 / (1 + np.exp(-sums)))


def prepend_bias_input(values: Array) -> Array:
    """Prepend a column of ones, the bias's input, to `values`."""
    return np.column_stack([np.ones(len(values)), values])


def propagate_forward(network: Network, x: Array) -> list[Array]:
    """Return the inputs and then each layer's outputs, with a row for each example."""
    values = [x]
    for weights in network:
        values.append(sigmoid(prepend_bias_input(values[-1]) @ weights))
    return values


def predict(network: Network, x: Array) -> Array:
    """Return, for each example, the probability that its label is 1."""
    return propagate_forward(network, x)[-1].ravel()


def compute_cross_entropy(network: Network, x: Array, y: Array) -> float:
    """Return the loss: the mean negative log probability of the labels `y`."""
    probabilities = predict(network, x)
    return float(-np.log(np.where(y == 1, probabilities, 1 - probabilities)).mean())


def backpropagate(network: Network, x: Array, y: Array) -> Network:
    """Return the gradient: how fast the loss grows with each weight."""
    *inputs, output = propagate_forward(network, x)
    error = (output - y[:, None]) / len(x)  # How fast it grows with the last unit's weighted sum
    gradient: Network = []
    for weights, values in zip(reversed(network), reversed(inputs), strict=True):
        gradient.insert(0, prepend_bias_input(values).T @ error)
        # Pass the error back along the weights, and through the slope of the sigmoid before them.
        error = (error @ weights[1:].T) * values * (1 - values)
    return gradient


def iterate_gradient_descent(network: Network, x: Array, y: Array, batch_size: int,
                             learning_rate: float, epochs: int = 1) -> Iterator[Network]:
    """Step against the gradient of each batch of examples, and yield the network each time."""
    for _ in range(epochs):
        for start in range(0, len(x), batch_size):
            batch = slice(start, start + batch_size)
            gradient = backpropagate(network, x[batch], y[batch])
            network = [weights - learning_rate * slopes
                       for weights, slopes in zip(network, gradient, strict=True)]
            yield network
