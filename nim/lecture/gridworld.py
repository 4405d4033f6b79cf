"""Q-learning in a grid world: a greedy agent can converge on a long path, unlike one that explores.

example: python gridworld.py --seed 1
"""

import argparse
import os
import random
import sys
from collections import defaultdict

State = tuple[int, int]  # A row and a column
Step = tuple[State, str]  # A state, and the action taken in it
QTable = defaultdict[Step, float]  # Each value is 0 until it is updated.

# An episode starts at S. It ends at the goal, G, or in a pit, X. The agent knows neither location.
GRID = ["......",
        "......",
        "S....G",
        "..XX.."]
START = (2, 0)
REWARDS = {"G": 1, "X": -1}
MOVES = {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}

ALPHA = 0.5
GAMMA = 0.9  # The discount. At Nim's 1, a long path would have the same value as a short one.
EPSILON = 0.5  # A high exploration rate, so that few episodes are needed
EPISODE_COUNT = 500
AGENT_COUNT = 20


def get_transitions(state: State) -> dict[str, State]:
    """Map each action that stays on the grid to the state that it leads to."""
    row, column = state
    return {action: (row + down, column + right) for action, (down, right) in MOVES.items()
            if 0 <= row + down < len(GRID) and 0 <= column + right < len(GRID[0])}


def get_reward(state: State) -> int:
    """Return the reward for entering `state`. A non-zero reward ends the episode."""
    row, column = state
    return REWARDS.get(GRID[row][column], 0)


def get_best_value(q: QTable, state: State) -> float:
    """Return the highest Q-value of any action in `state`."""
    return max(q[state, action] for action in get_transitions(state))


def update_q_value(q: QTable, state: State, action: str) -> None:
    """Move a Q-value towards the new estimate: the reward plus the discounted future value."""
    next_state = get_transitions(state)[action]
    estimate = get_reward(next_state) + GAMMA * get_best_value(q, next_state)
    q[state, action] += ALPHA * (estimate - q[state, action])


def choose_action(q: QTable, state: State, epsilon: float) -> str:
    """Return a random action with probability `epsilon`, and otherwise a best action."""
    actions = list(get_transitions(state))
    if random.random() < epsilon:
        return random.choice(actions)
    best_value = get_best_value(q, state)
    return random.choice([action for action in actions if q[state, action] == best_value])


def run_episode(q: QTable, epsilon: float) -> list[Step]:
    """Move from START to a terminal state, updating `q` at every step, and return the steps."""
    state, steps = START, []
    while not get_reward(state):
        action = choose_action(q, state, epsilon)
        update_q_value(q, state, action)
        steps.append((state, action))
        state = get_transitions(state)[action]
    return steps


def train_agent(epsilon: float) -> QTable:
    """Return the Q-table of a new agent after EPISODE_COUNT episodes."""
    q: QTable = defaultdict(float)
    for _ in range(EPISODE_COUNT):
        run_episode(q, epsilon)
    return q


def print_grid(steps: list[Step]) -> None:
    """Print the grid, with an arrow for each step."""
    arrows = dict(steps)
    for row, symbols in enumerate(GRID):
        print("   ", *(arrows.get((row, column), symbol) for column, symbol in enumerate(symbols)))


def print_report(epsilon: float) -> None:
    """Train several agents, because results vary, and print the paths of their greedy policies."""
    q_tables = [train_agent(epsilon) for _ in range(AGENT_COUNT)]
    paths = [run_episode(q, epsilon=0) for q in q_tables]
    lengths = [len(path) for path in paths]
    print(f"\nEpsilon {epsilon}. Steps in the routes of {AGENT_COUNT} agents:", *sorted(lengths))
    index = lengths.index(max(lengths))
    print("The longest has the values", *(f"{q_tables[index][step]:.2f}" for step in paths[index]))
    print_grid(paths[index])


def main() -> None:
    """Compare greedy agents with epsilon-greedy ones."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the random seed (default: 0)")
    args = parser.parse_args()
    random.seed(args.seed)
    print(f"Each agent learns from {EPISODE_COUNT} episodes, with a discount of {GAMMA}. "
          "G rewards, and X punishes.")
    print_grid([])
    print_report(epsilon=0)
    print_report(EPSILON)


if __name__ == "__main__":
    try:
        main()
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os._exit(1)  # Skips the flush at shutdown, which would raise again.
