"""descent.py, compared with Keras."""

import numpy as np
import pytest

import descent


@pytest.mark.parametrize("sizes", [[2, 1], [2, 3, 1], [4, 5, 3, 1]], ids=str)
def test_backpropagation_agrees_with_keras(sizes):
    tf = pytest.importorskip("tensorflow")
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(20, sizes[0])), rng.integers(0, 2, 20)
    network = descent.create_network(sizes, rng)

    def convert_to_keras_weights(matrices):
        return [part for matrix in matrices for part in (matrix[1:], matrix[0])]

    layers = [tf.keras.layers.Dense(size, activation="sigmoid") for size in sizes[1:]]
    model = tf.keras.Sequential([tf.keras.Input(sizes[:1]), *layers])
    model.set_weights(convert_to_keras_weights(network))
    with tf.GradientTape() as tape:
        loss = tf.keras.losses.BinaryCrossentropy()(y[:, None], model(x))
    assert descent.compute_cross_entropy(network, x, y) == pytest.approx(float(loss), abs=1e-5)
    for actual, expected in zip(convert_to_keras_weights(descent.backpropagate(network, x, y)),
                            tape.gradient(loss, model.trainable_weights), strict=True):
        assert np.allclose(actual, expected, atol=1e-5)


@pytest.mark.parametrize("batch_size", [1000, 1, 100])
def test_gradient_descent_reduces_the_loss(batch_size):
    rng = np.random.default_rng(0)
    x, start = rng.normal(size=(1000, 2)), descent.create_network([2, 1], rng)
    y = x[:, 0] > x[:, 1]
    *_, end = descent.iterate_gradient_descent(start, x, y, batch_size, learning_rate=0.1)
    assert descent.compute_cross_entropy(end, x, y) < descent.compute_cross_entropy(start, x, y)
