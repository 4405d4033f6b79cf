"""Nim, and an AI that learns it by playing against itself (Q-learning).

Players take turns to remove objects from one pile. Whoever takes the last object loses.
To play, run `python play.py`. In the given code, "Ours" marks what we add to the course's.
"""

import math
import random
import sys
import time
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any


class Nim:
    """One game: its piles, the player to move (0 or 1), and the winner once there is one."""

    def __init__(self, initial: Sequence[int] = [1, 3, 5, 7]) -> None:
        check_piles(initial)  # Ours
        self.piles = list(initial)
        self.player = 0
        self.winner: int | None = None

    @classmethod
    def available_actions(cls, piles: Sequence[int]) -> set[tuple[int, int]]:
        """Return every legal action. The action (i, j) takes j objects from pile i."""
        return {(i, j) for i, pile in enumerate(piles) for j in range(1, pile + 1)}

    @classmethod
    def other_player(cls, player: int) -> int:
        """Return the opponent of `player`."""
        return 1 - player

    def switch_player(self) -> None:
        """Pass the turn to the other player."""
        self.player = Nim.other_player(self.player)

    def move(self, action: tuple[int, int]) -> None:
        """Take the objects and pass the turn. If none is left, the player now to move has won."""
        pile, count = action
        if self.winner is not None:
            raise Exception("Game already won")
        if not 0 <= pile < len(self.piles):
            raise Exception("Invalid pile")
        if not 1 <= count <= self.piles[pile]:
            raise Exception("Invalid number of objects")

        self.piles[pile] -= count
        self.switch_player()
        if not any(self.piles):
            self.winner = self.player


class NimAI:
    """A Q-learner: `q[state, action]` estimates how the game ends, from -1 (lost) to 1 (won)."""

    def __init__(self, alpha: float = 0.5, epsilon: float = 0.1) -> None:
        self.q: dict[tuple[tuple[int, ...], tuple[int, int]], float] = {}
        self.alpha = alpha  # The learning rate: how far one update moves an estimate
        self.epsilon = epsilon  # The probability of a random action during training

    def update(self, old_state: Sequence[int], action: tuple[int, int],
               new_state: Sequence[int], reward: float) -> None:
        """Learn that `action` in `old_state` led to `new_state` and earned `reward`."""
        old_q = self.get_q_value(old_state, action)
        future_rewards = self.best_future_reward(new_state)
        self.update_q_value(old_state, action, old_q, reward, future_rewards)

    # ---- The four methods that a student fills in ----

    def get_q_value(self, state: Sequence[int], action: tuple[int, int]) -> float:
        """Return the value of `action` in `state`, or 0 if it has never been tried."""
        return self.q.get((tuple(state), action), 0)

    def update_q_value(self, state: Sequence[int], action: tuple[int, int],
                       old_q: float, reward: float, future_rewards: float) -> None:
        """Move the value a fraction alpha of the way from the old estimate to the new one."""
        self.q[tuple(state), action] = old_q + self.alpha * (reward + future_rewards - old_q)

    def best_future_reward(self, state: Sequence[int]) -> float:
        """Return the highest value of any legal action, or 0 when the game is over."""
        values = [self.q.get(key, 0) for key in get_q_keys(tuple(state))]
        return max(values) if values else 0

    def choose_action(self, state: Sequence[int], epsilon: bool = True) -> tuple[int, int]:
        """Return a best action or, if `epsilon` is true, sometimes a random one."""
        keys = get_q_keys(tuple(state))
        if epsilon and random.random() < self.epsilon:
            _, action = random.choice(keys)
        else:
            values = [self.q.get(key, 0) for key in keys]
            _, action = keys[values.index(max(values))]
        return action


def train(n: int, *, initial: Sequence[int] = (1, 3, 5, 7), random_starts: bool = False) -> NimAI:
    """Return an AI that has played `n` games against itself. The two keywords are ours."""
    check_training(n, initial)  # Ours
    is_tty = sys.stdout.isatty()  # Ours: on a terminal, each line replaces the one before.

    ai = NimAI()
    for i in range(n):
        end = "\r" if is_tty and i + 1 < n else "\n"  # Ours
        print(f"Playing training game {i + 1}", end=end)
        game = Nim(sample_position(initial) if random_starts else initial)  # Ours: the piles

        # A move's reward is known only after the reply, so store each player's last move.
        last: dict[int, Any] = {0: None, 1: None}
        while True:
            state = game.piles.copy()
            action = ai.choose_action(game.piles)
            last[game.player] = state, action
            game.move(action)
            new_state = game.piles.copy()

            # Taking the last object loses, so the opponent's last move won.
            if game.winner is not None:
                ai.update(state, action, new_state, -1)
                if last[game.player] is not None:  # Ours: with other piles, one move can end it.
                    last_state, last_action = last[game.player]
                    ai.update(last_state, last_action, new_state, 1)
                break

            # The game goes on, so the opponent's last move has earned nothing yet.
            elif last[game.player] is not None:
                last_state, last_action = last[game.player]
                ai.update(last_state, last_action, new_state, 0)

    print("Done training")
    return ai


def play(ai: NimAI, human_player: int | None = None, *, initial: Sequence[int] = (1, 3, 5, 7),
         hint: Callable[[Sequence[int]], str] | None = None) -> None:
    """Play one game against a human. Player 0 moves first. The two keywords are ours."""
    if human_player is None:
        human_player = random.randint(0, 1)
    if human_player not in (0, 1):  # Ours
        raise ValueError(f"human_player must be 0 or 1, not {human_player!r}")

    game = Nim(initial)  # Ours: the piles
    while True:
        print("\nPiles:")
        for i, pile in enumerate(game.piles):
            print(f"Pile {i}: {pile}")
        print()
        actions = Nim.available_actions(game.piles)
        time.sleep(1)

        if game.player == human_player:
            print("Your Turn")
            if hint:  # Ours
                print(hint(game.piles))
            while True:
                try:
                    pile = int(input("Choose Pile: "))
                    count = int(input("Choose Count: "))
                    if (pile, count) in actions:
                        break
                except ValueError:  # Ours: a typing mistake is one more invalid move.
                    pass
                print("Invalid move, try again.")
        else:
            print("AI's Turn")
            pile, count = ai.choose_action(game.piles, epsilon=False)
            print(f"AI chose to take {count} from pile {pile}.")

        game.move((pile, count))
        if game.winner is not None:
            print("\nGAME OVER")
            print("Winner is", "Human" if game.winner == human_player else "AI")
            return


# ---- Helpers: everything below is beyond the assignment ----


@cache
def get_q_keys(state: tuple[int, ...]) -> list[tuple[tuple[int, ...], tuple[int, int]]]:
    """Return the key in `q` of each legal action. States recur, so the result is cached."""
    return [(state, action) for action in Nim.available_actions(state)]


def sample_position(piles: Sequence[int]) -> list[int]:
    """Return a uniformly random unfinished position that is reachable from `piles`."""
    while True:
        position = [random.randint(0, pile) for pile in piles]
        if any(position):
            return position


def count_pairs(piles: Sequence[int]) -> int:
    """Return how many state-action pairs there are to learn: 3,072 for the course's piles."""
    position_count = math.prod(pile + 1 for pile in piles)
    # A position has one action for each object, and on average holds half of the objects.
    return position_count * sum(piles) // 2


def check_piles(piles: Sequence[int]) -> None:
    """Raise ValueError unless `piles` are non-negative integers, and not all 0."""
    for pile in piles:
        if not isinstance(pile, int) or pile < 0:
            raise ValueError(f"piles must be non-negative integers, not {pile!r}")
    if not any(piles):
        raise ValueError("the piles must hold at least one object")


def check_training(game_count: int, piles: Sequence[int]) -> None:
    """Raise ValueError if `game_count` or `piles` is invalid, or the Q-table would be too large."""
    check_piles(piles)
    if not isinstance(game_count, int) or game_count < 0:
        raise ValueError(f"the number of games must be a non-negative integer, not {game_count!r}")
    if count_pairs(piles) > 100_000:
        raise ValueError("these piles are too large to learn: over 100,000 state-action pairs")
