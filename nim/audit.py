"""Train an AI at Nim, and grade what it learned against an exact solver.

example: python audit.py --random-starts --games 20000 --plot curve.png
example: ai50 audit --solution nim.py
"""

import importlib.util
import io
import os
import random
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from functools import partial
from pathlib import Path
from statistics import mean
from types import ModuleType
from typing import TYPE_CHECKING, Any

import nim
from nim import Nim
from play import create_parser, get_training_options, handle_errors, has_our_keywords
from solver import Action, Solution, list_actions, solve

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Policy = Callable[[Sequence[int]], Action]
Curve = dict[int, list[int]]  # For each number of training games, each seed's mistake count

MATCH_COUNT = 1000
ANNOUNCED_GAME_COUNT = 50_000  # Training on this many games or more prints a progress message.
CURVE_SEED_COUNT = 3
MAX_LISTED_MISTAKES = 5
SIGNATURE = "ai50 plot"  # Stored in each plot's metadata, to distinguish it from the user's images


def main() -> None:
    """Report the AI's mistakes, and its win rates as the first and the second player."""
    parser = create_parser(__doc__)
    parser.add_argument("--solution", type=Path, metavar="FILE", help="audit your own nim.py")
    parser.add_argument("--demo", action="store_true", help="show a game against perfect play")
    parser.add_argument("--plot", type=Path, metavar="FILE.png", help="draw the learning curve")
    args = parser.parse_args()

    with handle_errors():
        if args.plot:
            check_overwrite(args.plot)
        module = load_solution(args.solution) if args.solution else nim
        with guard_solution(module):
            train = module.train
        game_count, options = get_training_options(args, train)
        piles = args.piles or Nim().piles
        if game_count >= ANNOUNCED_GAME_COUNT:
            print(f"Training on {game_count:,} games...", file=sys.stderr)

        with guard_solution(module):
            random.seed(args.seed)
            ai = train(game_count, **options)
            policy, solution = create_greedy_policy(ai), solve(piles)
            lines = format_demo_game(piles, policy, solution) if args.demo else []
            starts = " from random starts" if options.get("random_starts") else ""
            lines.append(f"Trained on {game_count:,} games{starts}; {len(ai.q):,} values learned.")
            lines += format_mistakes(policy, solution)
            lines += format_win_rates(piles, policy, solution)
        print(*lines, sep="\n")

        if args.plot:
            with guard_solution(module):
                curves = compute_learning_curves(train, game_count, args.seed or 0, piles, solution)
            write_atomically(plot_curves(curves), args.plot)
            print(f"Learning curve saved to {args.plot}.", file=sys.stderr)


def load_solution(path: Path) -> ModuleType:
    """Import the student's file at `path` as a module."""
    spec = importlib.util.spec_from_file_location("solution", path.absolute())
    if not path.is_file() or not spec or not spec.loader:
        raise ValueError(f"{path}: no such Python file; name your nim.py with --solution")
    sys.stdin = io.StringIO()  # Its prompts are hidden, so input() must not block.
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    with guard_solution(module):
        spec.loader.exec_module(module)
    return module


@contextmanager
def guard_solution(module: ModuleType) -> Iterator[None]:
    """Discard what `module` prints, and convert its exception or exit to a one-line ValueError."""
    try:
        with open(os.devnull, "w", encoding="utf-8") as devnull, redirect_stdout(devnull):
            yield
    except (Exception, SystemExit) as error:
        if module is nim and isinstance(error, ValueError):  # Invalid --games or --piles
            raise
        location = Path(str(module.__file__)).name
        line_numbers = [frame.lineno for frame in traceback.extract_tb(error.__traceback__)
                        if frame.filename == module.__file__]
        if line_numbers:
            location += f": line {line_numbers[-1]}"
        if isinstance(error, SystemExit):
            raise ValueError(f"{location}: sys.exit() ended the audit; remove the call") from None
        message = " ".join(f"{type(error).__name__}: {error}".split())[:300].removesuffix(":")
        raise ValueError(f"{location}: {message}; run `ai50 test` for a hint") from None


def create_greedy_policy(ai: Any) -> Policy:
    """Return the policy of `ai` without exploration. It raises ValueError at an illegal action."""
    def choose_greedy_action(piles: Sequence[int]) -> Action:
        action: Action = ai.choose_action(list(piles), epsilon=False)
        if action not in list_actions(piles):
            raise ValueError(f"choose_action({list(piles)}) returned the illegal action {action!r}")
        return action

    return choose_greedy_action


def choose_random_action(piles: Sequence[int]) -> Action:
    """Return a random legal action."""
    return random.choice(list_actions(piles))


def choose_perfect_action(solution: Solution, piles: Sequence[int]) -> Action:
    """Return a random winning action if there is one, and otherwise a random legal action."""
    winning_actions = solution[tuple(piles)]
    return random.choice(winning_actions) if winning_actions else choose_random_action(piles)


def find_mistakes(policy: Policy, solution: Solution) -> list[tuple[int, ...]]:
    """Return the winning positions in which `policy` chooses a losing action."""
    return [piles for piles, winning_actions in solution.items()
            if winning_actions and policy(piles) not in winning_actions]


def play_game(piles: Sequence[int], *policies: Policy) -> Iterator[tuple[int, Action, Nim]]:
    """Play one game, and yield the player, the action and the game after each move."""
    game = Nim(list(piles))
    while game.winner is None:
        player = game.player
        game.move(action := policies[player](game.piles))
        yield player, action, game


def measure_win_rate(piles: Sequence[int], policy: Policy, opponent: Policy, player: int) -> float:
    """Return the fraction of games that `policy` wins as `player`. Player 0 moves first."""
    policies = (policy, opponent) if player == 0 else (opponent, policy)
    win_count = 0
    for _match in range(MATCH_COUNT):
        *_, (loser, _, _) = play_game(piles, *policies)  # The last player to move loses.
        win_count += loser != player
    return win_count / MATCH_COUNT


def format_piles(piles: Sequence[int]) -> str:
    """Format a position as 1-3-5-7."""
    return "-".join(map(str, piles))


def format_demo_game(piles: list[int], policy: Policy, solution: Solution) -> list[str]:
    """Play one game against perfect play, and return a line for each move."""
    lines = [f"A demonstration, from {format_piles(piles)}:"]
    opponent = partial(choose_perfect_action, solution)
    for player, (pile, count), game in play_game(piles, opponent, policy):
        name = "The AI" if player else "Perfect play"
        lines.append(f"  {name} takes {count} from pile {pile}, leaving {format_piles(game.piles)}")
    return [*lines, f"  {name} took the last object, and loses.", ""]


def format_mistakes(policy: Policy, solution: Solution) -> list[str]:
    """Return the report's lines on the winning positions that `policy` plays incorrectly."""
    mistakes = find_mistakes(policy, solution)
    total = sum(1 for winning_actions in solution.values() if winning_actions)
    lines = [f"Winning positions played correctly: {total - len(mistakes)} of {total}"]
    if mistakes:
        listed, omitted = mistakes[:MAX_LISTED_MISTAKES], mistakes[MAX_LISTED_MISTAKES:]
        suffix = f" and {len(omitted):,} more" if omitted else ""
        lines.append(f"Wrong in: {', '.join(map(format_piles, listed))}{suffix}")
    return lines


def format_win_rates(piles: list[int], policy: Policy, solution: Solution) -> list[str]:
    """Return the report's table of win rates against random and perfect play."""
    lines = ["", f"Wins in {MATCH_COUNT:,} games".ljust(22) + "  moving first  moving second"]
    opponents: dict[str, Policy] = {"random": choose_random_action,
                                    "perfect": partial(choose_perfect_action, solution)}
    for name, opponent in opponents.items():
        first, second = (measure_win_rate(piles, policy, opponent, player) for player in (0, 1))
        lines.append(f"against {name} play".ljust(22) + f"{first:14.1%}{second:15.1%}")
    outcome = "wins" if solution[tuple(piles)] else "loses"
    return [*lines,
            f"With perfect play on both sides, the first player {outcome} {format_piles(piles)}."]


def compute_learning_curves(train: Callable[..., Any], max_game_count: int, first_seed: int,
                            piles: list[int], solution: Solution) -> dict[str, Curve]:
    """Return the learning curve of each training mode that `train` supports."""
    def count_mistakes(game_count: int, seed: int, options: dict[str, Any]) -> int:
        random.seed(seed)  # With one seed, a shorter run is a prefix of a longer one.
        return len(find_mistakes(create_greedy_policy(train(game_count, **options)), solution))

    default_label = f"Every game from {format_piles(piles)}"
    modes: dict[str, dict[str, Any]] = {default_label: {}}
    if has_our_keywords(train):
        modes = {default_label: {"initial": piles},
                 "Random starts": {"initial": piles, "random_starts": True}}
    game_counts = {max_game_count // 2**exponent for exponent in range(8)}
    game_counts |= {0, max_game_count * 3 // 4}
    seeds = range(first_seed, first_seed + CURVE_SEED_COUNT)
    return {label: {game_count: [count_mistakes(game_count, seed, options) for seed in seeds]
                    for game_count in sorted(game_counts)} for label, options in modes.items()}


def plot_curves(curves: dict[str, Curve]) -> Figure:
    """Plot the number of mistakes against the number of training games."""
    from matplotlib.figure import Figure  # Slow to import, and needed only here.

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for label, curve in curves.items():
        game_counts, samples = list(curve), list(curve.values())
        means = [mean(sample) for sample in samples]
        axes.plot(game_counts, means, "o-", label=label, clip_on=False)
        axes.fill_between(game_counts, list(map(min, samples)), list(map(max, samples)), alpha=0.2)
    axes.set(xlabel="Training games", ylabel="Winning positions played incorrectly",
             title=f"What self-play learns (mean and range of {CURVE_SEED_COUNT} seeds)")
    axes.set_yscale("symlog", linthresh=1, linscale=0.4)  # The last few mistakes matter most.
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter("{x:.0f}")
    axes.legend()
    return figure


def check_overwrite(path: Path) -> None:
    """Raise ValueError unless `path` is a new .png file or an earlier plot of ours."""
    if path.suffix.lower() != ".png" or not path.parent.is_dir():
        raise ValueError(f"{path}: expected a .png name in an existing directory")
    if path.exists():
        with path.open("rb") as file:
            if SIGNATURE.encode() not in file.read(200):
                raise ValueError(f"{path}: exists, and is not a plot of ours; choose another name")


def write_atomically(figure: Figure, path: Path) -> None:
    """Save `figure` as a PNG at `path`. If saving fails, an earlier file stays intact."""
    temporary_path = path.with_name(f".{path.name}-{os.getpid()}.part")
    try:
        figure.savefig(temporary_path, format="png", dpi=120, metadata={"Software": SIGNATURE})
        temporary_path.replace(path)
    except OSError as error:
        raise ValueError(f"{path}: cannot be saved: {error.strerror}") from None
    finally:
        with suppress(OSError):
            temporary_path.unlink()


if __name__ == "__main__":
    main()
