"""Train an AI at Nim, then play against it. With no options this is play(train(10000)).

example: python play.py --first ai --hints
"""

import argparse
import inspect
import os
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import nim
from nim import Nim, NimAI, play, train

HUMAN_PLAYERS = {"human": 0, "ai": 1}  # The value of human_player for each choice of --first
DEFAULT_GAME_COUNT = 10000
GAMES_PER_PAIR = 16  # From random starts, enough to play almost every position correctly


def main() -> None:
    """Train, then play one game."""
    parser = create_parser(__doc__)
    parser.add_argument("--first", choices=HUMAN_PLAYERS, help="who moves first (default: random)")
    parser.add_argument("--hints", action="store_true",
                        help="show the best learned values, and whether you can win")
    args = parser.parse_args()

    with handle_errors():
        game_count, options = get_training_options(args, train)
        random.seed(args.seed)
        ai = train(game_count, **options)
        hint = create_hint_formatter(ai, args.piles) if args.hints else None
        play(ai, HUMAN_PLAYERS.get(args.first), **omit_unset(initial=args.piles, hint=hint))


def create_parser(description: str | None) -> argparse.ArgumentParser:
    """Return a parser for the training options, which audit.py shares."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--games", type=int,
                        help="how many games to train on "
                             f"(default: {DEFAULT_GAME_COUNT}, or more for --piles)")
    parser.add_argument("--seed", type=int, help="make the run repeatable")
    parser.add_argument("--piles", type=int, nargs="+", metavar="N",
                        help="the size of each pile (default: 1 3 5 7)")
    parser.add_argument("--random-starts", action="store_true",
                        help="start each training game from a random position")
    return parser


def has_our_keywords(train: Callable[..., NimAI]) -> bool:
    """Return whether `train` is this project's, which has more keywords than the course's."""
    return "random_starts" in inspect.signature(train).parameters


def get_training_options(args: argparse.Namespace,
                         train: Callable[..., NimAI]) -> tuple[int, dict[str, Any]]:
    """Return the number of games, and the keywords for `train`."""
    flags = [name for name in ("piles", "random_starts", "hints") if getattr(args, name, None)]
    if flags and not has_our_keywords(train):
        raise ValueError(f"--{flags[0].replace('_', '-')} needs this project's own nim.py")
    game_count, random_starts = args.games, args.random_starts
    if game_count is None and args.piles:
        # Games that all start from the same piles leave most of a larger game unvisited.
        random_starts = True
        game_count = max(DEFAULT_GAME_COUNT, GAMES_PER_PAIR * nim.count_pairs(args.piles))
    options = omit_unset(initial=args.piles, random_starts=random_starts)
    return DEFAULT_GAME_COUNT if game_count is None else game_count, options


def omit_unset(**keywords: Any) -> dict[str, Any]:
    """Return only the keywords that are set, so that a student's nim.py works too."""
    return {name: value for name, value in keywords.items() if value}


def create_hint_formatter(ai: NimAI,
                          initial: Sequence[int] | None) -> Callable[[Sequence[int]], str]:
    """Return a function that formats a position's outcome and its three highest Q-values."""
    from solver import solve  # Imported here so that play.py and nim.py run without solver.py.

    solution = solve(initial or Nim().piles)

    def format_hint(piles: Sequence[int]) -> str:
        actions = sorted(Nim.available_actions(piles), key=lambda a: (-ai.get_q_value(piles, a), a))
        lines = [f"  Take {j} from pile {i}: learned value {ai.get_q_value(piles, (i, j)):+.2f}"
                 for i, j in actions[:3]]
        outcome = "can be won" if solution[tuple(piles)] else "is lost against perfect play"
        return "\n".join([f"Hint: this position {outcome}.", *lines])

    return format_hint


@contextmanager
def handle_errors() -> Iterator[None]:
    """Exit without a traceback on bad input, end of input, Ctrl-C or a broken pipe."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(1)
    except KeyboardInterrupt:
        print(file=sys.stderr)
        sys.exit(130)
    except EOFError:
        sys.exit("\nThe input ended before the game did.")
    except (OSError, ValueError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
