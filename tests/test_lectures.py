"""The lectures' worked examples, checked against the lecture/ directories' functions."""

import itertools
import random
from collections import defaultdict

import numpy as np
import pytest

import descent
import formulas
import gridworld
import units


def test_knn_prediction_depends_on_k():
    points, colours = np.arange(1, 6)[:, None], ["red", "blue", "blue", "red", "red"]
    predictions = [formulas.predict_knn(points, colours, [0], k) for k in (1, 3, 5)]
    assert predictions == ["red", "blue", "red"]


def test_perceptron_still_misclassifies_after_one_update():
    weights = formulas.update_weights(np.array([-3, 2, 1]), (1, 2), actual=0, alpha=0.1)
    assert weights == pytest.approx([-3.1, 1.9, 0.8])
    assert formulas.predict_class(weights, (1, 2)) == 1


def test_maximum_margin_boundary_is_midway_between_support_vectors():
    assert formulas.find_maximum_margin([1, 2], [6, 8]) == (4, 2, 6)


def test_l1_and_l2_loss():
    assert formulas.compute_losses(2800, 2900) == (100, 10_000)
    assert formulas.compute_losses(2800, 1000) == (1800, 3_240_000)


def test_zero_one_loss():
    predictions = [formulas.predict_class(formulas.WEIGHTS, day) for day in formulas.DAYS]
    assert formulas.compute_zero_one_loss(formulas.RAIN, predictions) == 4


def test_soft_threshold_is_one_half_on_the_boundary():
    weights = np.array([-3, 2, 1])
    assert formulas.predict_probability(weights, (1, 1)) == 0.5  # On the boundary
    assert formulas.predict_probability(weights, (1, 2)) == pytest.approx(0.731, abs=1e-3)
    assert formulas.predict_probability(weights, (5, 5)) > 0.999
    assert formulas.predict_probability(weights, (-5, -5)) < 0.001


def test_q_update_adds_reward_and_discounted_future_value():
    q = defaultdict(float)
    gridworld.update_q_value(q, (2, 4), ">")  # Into the goal
    gridworld.update_q_value(q, (2, 3), ">")  # Towards that square
    gridworld.update_q_value(q, (2, 3), "v")  # Into a pit
    assert q[(2, 4), ">"] == 0.5 * 1
    assert q[(2, 3), ">"] == pytest.approx(0.5 * (0 + 0.9 * 0.5))
    assert q[(2, 3), "v"] == 0.5 * -1


def test_epsilon_greedy_finds_the_shortest_path_where_greedy_does_not():
    random.seed(0)
    q = max((gridworld.train_agent(epsilon=0) for _ in range(10)),
            key=lambda q: len(gridworld.run_episode(q, epsilon=0)))
    long_path = gridworld.run_episode(q, epsilon=0)
    assert len(long_path) > 5
    assert all(gridworld.run_episode(q, epsilon=0) == long_path for _ in range(500))
    for _ in range(500):
        gridworld.run_episode(q, epsilon=0.5)
    assert [action for _, action in gridworld.run_episode(q, epsilon=0)] == [">"] * 5
    assert gridworld.get_best_value(q, gridworld.START) == pytest.approx(0.9 ** 4)


@pytest.mark.parametrize("batch_size, updates", [(10_000, 1), (1, 10_000), (100, 100)],
                         ids=["standard", "stochastic", "mini-batch"])
def test_gradient_descent_updates_once_per_batch(batch_size, updates):
    rng = np.random.default_rng(0)
    x, start = rng.normal(size=(10_000, 2)), descent.create_network([2, 1], rng)
    y = x[:, 0] > x[:, 1]
    networks = list(descent.iterate_gradient_descent(start, x, y, batch_size, learning_rate=0.1))
    assert len(networks) == updates


def test_regularisation_weight_selects_the_hypothesis():
    assert formulas.compute_cost(0, 10, 0.1) < formulas.compute_cost(4, 1, 0.1)
    assert formulas.compute_cost(4, 1, 1) < formulas.compute_cost(0, 10, 1)


def test_k_means_ends_on_the_third_assignment():
    steps = list(formulas.iterate_k_means(np.array([1, 2, 3, 10, 11, 12]), np.array([1, 4])))
    assert len(steps) == 3
    assert steps[-1][0].tolist() == [2, 11]


def test_one_unit_is_or_or_and_but_never_xor():
    def get_truth_table(weights, bias):
        return units.compute_unit(units.INPUTS, weights, bias).tolist()

    assert get_truth_table((1, 1), -1) == [0, 1, 1, 1]
    assert get_truth_table((1, 1), -2) == get_truth_table((1, 1), -1.5) == [0, 0, 0, 1]
    tables = {tuple(get_truth_table((a, b), bias))
              for a, b, bias in itertools.product(np.arange(-3, 3.5, 0.5), repeat=3)}
    assert len(tables) == 14  # All 16, but XOR and its opposite
    assert (0, 1, 1, 0) not in tables
    assert units.compute_xor(units.INPUTS).tolist() == [0, 1, 1, 0]


def test_edge_kernel_is_zero_only_on_a_flat_patch():
    patches = [[20] * 9, [20] * 3 + [50] * 6, [20] * 4 + [50] + [20] * 4]
    assert [units.convolve(np.reshape(patch, (3, 3)), units.EDGE_KERNEL).item()
            for patch in patches] == [0, 90, 240]


def test_max_pooling_keeps_the_maximum_of_each_block():
    image = np.array([[1, 3, 2, 0], [5, 2, 4, 8], [7, 0, 1, 1], [6, 9, 3, 2]])
    assert units.max_pool(image).tolist() == [[5, 8], [9, 3]]
