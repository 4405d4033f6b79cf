"""The exact solver, against the known counts and the closed-form solution."""

from functools import reduce
from operator import xor

import pytest

from solver import list_actions, solve


def test_solve_finds_383_positions_335_winning_and_3072_pairs():
    solution = solve([1, 3, 5, 7])
    assert len(solution) == 383
    assert sum(1 for winning_actions in solution.values() if winning_actions) == 335
    assert sum(len(list_actions(piles)) for piles in solution) == 3072


@pytest.mark.parametrize("initial", [(1, 3, 5, 7), (1, 1, 1, 1, 1), (9, 6, 2), (400,)], ids=str)
def test_solve_agrees_with_the_closed_form(initial):
    for piles, winning_actions in solve(initial).items():
        # With no pile above 1, an even number of objects wins. Otherwise a non-zero XOR does.
        expected = reduce(xor, piles) != 0 if max(piles) > 1 else sum(piles) % 2 == 0
        assert bool(winning_actions) == expected
