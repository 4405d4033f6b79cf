"""Solve Nim exactly. The solution is used for auditing and hints, never for training."""

from collections.abc import Sequence
from itertools import product

Action = tuple[int, int]
Solution = dict[tuple[int, ...], list[Action]]


def solve(initial: Sequence[int]) -> Solution:
    """Return the winning actions of every unfinished position. A lost position has none."""
    solution: Solution = {}
    # In lexicographic order, each position comes after all of its successors.
    for piles in product(*(range(pile + 1) for pile in initial)):
        if any(piles):
            solution[piles] = [
                action for action in list_actions(piles)
                # An action wins if it leaves the opponent objects to take, but no winning action.
                if any(successor := apply_action(piles, action)) and not solution[successor]
            ]
    return solution


def list_actions(piles: Sequence[int]) -> list[Action]:
    """Return the legal actions, sorted. This is independent of the nim.py being audited."""
    return [(pile, count) for pile, size in enumerate(piles) for count in range(1, size + 1)]


def apply_action(piles: Sequence[int], action: Action) -> tuple[int, ...]:
    """Return the position that results from `action`."""
    pile, count = action
    return tuple(size - count if i == pile else size for i, size in enumerate(piles))
