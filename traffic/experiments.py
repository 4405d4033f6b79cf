"""Score a network on the course's split and on new signs, and print a row for a write-up's table.

example: ai50 experiments gtsrb --solution traffic.py --name "two convolutions"
"""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from operator import methodcaller
from pathlib import Path
from statistics import mean, stdev
from types import ModuleType
from typing import Any, NamedTuple

from signs.command_line import create_parser, handle_errors
from signs.solutions import run_solution

OUR_SOLUTION_PATH = Path(__file__).with_name("traffic.py")


class Design(NamedTuple):
    """The first cells of a table row, and a function from a solution module to its model."""

    cells: list[str]
    build_model: Callable[[ModuleType], Any]


def main() -> None:
    """Validate the arguments before TensorFlow is imported, then print the table."""
    parser = create_parser(__doc__)
    parser.add_argument("data", type=Path, help="the directory of categories")
    parser.add_argument("rows", nargs="*", default=[], metavar="ROW",
                        help="for `python experiments.py` without --solution: rows of README.md's "
                             "table (default: all)")
    parser.add_argument("--solution", type=Path, metavar="FILE",
                        help="your traffic.py; its load_data, get_model and constants are used")
    parser.add_argument("--name", help="the name of your design (default: the file's name)")
    parser.add_argument("--seeds", type=int, default=3, metavar="N",
                        help="how many times to train each network (default: 3)")
    args = parser.parse_intermixed_args()

    with handle_errors():
        if args.solution and args.rows:
            raise ValueError(f"unexpected {args.rows[0]!r}; to name your design, use --name")
        if args.name and not args.solution:
            raise ValueError("--name is for a design of your own; give its file with --solution")
        if args.seeds < 1:
            raise ValueError(f"--seeds must be 1 or more, not {args.seeds}")
        if args.solution and not (args.solution.is_file() and args.solution.suffix == ".py"):
            raise ValueError(f"{args.solution}: no such Python file; give yours with --solution")
        if args.solution:
            name = " ".join((args.name or str(args.solution)).split()).replace("|", r"\|")
            design = Design([name], methodcaller("get_model"))
            run_experiments(["Design"], [design], args.solution, args.data, args.seeds)
        else:
            run_experiments(["Name", "From", "Change"], select_designs(args.rows),
                            OUR_SOLUTION_PATH, args.data, args.seeds)


def select_designs(names: list[str]) -> list[Design]:
    """Return the designs in README.md's table that have these `names`, or all if it is empty."""
    from signs.designs import EXPERIMENTS, build_model  # This imports TensorFlow, which is slow.

    if unknown := [name for name in names if name not in EXPERIMENTS]:
        raise ValueError(f"no row {unknown[0]!r}; choose from {', '.join(EXPERIMENTS)}")
    return [Design([name, *EXPERIMENTS[name][:2]], partial(build_model, name))
            for name in names or EXPERIMENTS]


def run_experiments(headings: list[str], designs: list[Design], solution_path: Path, dataset: Path,
                    seed_count: int) -> None:
    """Train each design on what the solution's load_data reads, and print each row when done."""
    from signs.cross_validation import load_folds, train_and_evaluate  # This imports TensorFlow.

    folds = load_folds(solution_path, dataset)
    for row_index, (cells, build_model) in enumerate(designs):
        results = []
        for seed in range(seed_count):
            print(f"Training {cells[0]}, run {seed + 1} of {seed_count}...", file=sys.stderr)
            # A new module for each run, so that a global model cannot keep its weights.
            with run_solution(solution_path, str(solution_path)) as solution:
                results.append(train_and_evaluate(build_model, solution, folds, seed))
            print(f"It scored {results[-1].held_out_accuracy:.2%} on new signs.", file=sys.stderr)
        if row_index == 0:
            print_row([*headings, "Parameters", "Seconds", "Course's split", "New signs"])
            print_row(["---"] * len(headings) + ["--:"] * 4)
        parameter_counts, times, split_accuracies, held_out_accuracies = zip(*results, strict=True)
        print_row([*cells, f"{parameter_counts[0]:,}", f"{mean(times):.0f}",
                   format_accuracies(split_accuracies), format_accuracies(held_out_accuracies)])


def print_row(cells: list[str]) -> None:
    """Print `cells` as a row of a Markdown table."""
    print(f"| {' | '.join(cells)} |", flush=True)


def format_accuracies(accuracies: Sequence[float]) -> str:
    """Return the mean and, given two runs or more, the sample standard deviation in points."""
    deviation = f" ({100 * stdev(accuracies):.2f})" if len(accuracies) > 1 else ""
    return f"{mean(accuracies):.2%}{deviation}"


if __name__ == "__main__":
    main()
