"""Nim's worked examples, which any correct nim.py passes."""

import pytest
from pytest import approx

from nim import Nim, NimAI

TWO_LEFT = [0, 0, 0, 2]
EMPTY = [0, 0, 0, 0]


def test_available_actions():
    assert Nim.available_actions([2, 1, 0, 0]) == {(0, 1), (1, 1), (0, 2)}


def test_two_losses_teach_the_ai_to_leave_the_last_object():
    ai = NimAI()
    assert ai.get_q_value(TWO_LEFT, (3, 2)) == 0
    ai.update(TWO_LEFT, (3, 2), EMPTY, -1)
    assert ai.get_q_value(TWO_LEFT, (3, 2)) == approx(-0.5)  # 0 + 0.5 * (-1 + 0 - 0)
    ai.update(TWO_LEFT, (3, 2), EMPTY, -1)
    assert ai.get_q_value(TWO_LEFT, (3, 2)) == approx(-0.75)  # -0.5 + 0.5 * (-1 + 0 + 0.5)
    assert ai.best_future_reward(TWO_LEFT) == 0  # Taking one has not been tried.
    assert ai.best_future_reward(EMPTY) == 0
    assert ai.choose_action(TWO_LEFT, epsilon=False) == (3, 1)


@pytest.mark.parametrize("alpha, expected", [(1, 20), (0, 10), (0.5, 15)])
def test_update_q_value_moves_10_towards_20_by_alpha(alpha, expected):
    ai = NimAI(alpha=alpha)
    ai.q = {((0, 0, 0, 2), (3, 1)): 10}
    ai.update_q_value(TWO_LEFT, (3, 1), 10, 5, 15)  # The old value, the reward, the future rewards
    assert ai.get_q_value(TWO_LEFT, (3, 1)) == approx(expected)


def test_best_future_reward_of_4_20_and_minus_3_is_20():
    ai = NimAI()
    state = (0, 0, 0, 3)
    ai.q = {(state, (3, 1)): 4, (state, (3, 2)): 20, (state, (3, 3)): -3}
    assert ai.best_future_reward(list(state)) == 20
