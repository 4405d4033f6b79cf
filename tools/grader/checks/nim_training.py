"""Run a submission's train function, and measure the AI that it returns."""

import functools
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .context import CheckContext
from .exceptions import CheckFailure
from .nim_scenarios import POSITIONS, Action, State, is_action_in, list_actions

GAME_COUNT = 10000
TRAINING_SECONDS = 10  # A slow solution is checked on the games that it has played by then.


class TrainingTimeout(BaseException):
    """Ends the training of a slow solution."""


def train_agent(context: CheckContext) -> tuple[Any, int]:
    """Return the result of train and the number of games, or the AI so far at the deadline."""
    original_update = context.module.NimAI.update
    deadline = time.monotonic() + TRAINING_SECONDS
    game_count, latest_agent = 0, None

    def update_and_count(agent: Any, old_state: State, action: Action, new_state: State,
                         reward: int, *arguments: Any, **keywords: Any) -> None:
        nonlocal game_count, latest_agent
        original_update(agent, old_state, action, new_state, reward, *arguments, **keywords)
        if reward == -1:
            game_count, latest_agent = game_count + 1, agent
            context.on_call()
            if time.monotonic() > deadline:
                raise TrainingTimeout

    context.module.NimAI.update = update_and_count
    with suppress(TrainingTimeout):
        return context.call_submission(context.module.train, GAME_COUNT), GAME_COUNT
    return latest_agent, game_count


@functools.cache
def list_winning_actions(piles: tuple[int, ...]) -> list[Action]:
    """Return the actions that leave the opponent objects to take, but no winning action."""
    return [(pile, count) for pile, count in list_actions(piles)
            if any(next_piles := (*piles[:pile], piles[pile] - count, *piles[pile + 1:]))
            and not list_winning_actions(next_piles)]


def measure_agent(agent: Any, game_count: int) -> str:
    """Describe in how many of the winning positions `agent` makes a winning move."""
    positions = [state for state in POSITIONS if list_winning_actions(tuple(state))]
    correct_count = sum(is_action_in(agent.choose_action(state.copy(), epsilon=False),
                                     list_winning_actions(tuple(state))) for state in positions)
    games = f"{game_count:,} games"
    if game_count < GAME_COUNT:
        games += f" (all that it could play in {TRAINING_SECONDS} seconds)"
    return (f"After {games}, the AI plays {correct_count} of the {len(positions)} winning "
            "positions correctly.")


@contextmanager
def attribute_failure_to(method: str | None) -> Iterator[None]:
    """Report a failure under the student's `method`, since train is the course's code."""
    try:
        yield
    except CheckFailure as failure:
        if method:
            failure.attribution = method, "stays correct throughout training"
        raise
