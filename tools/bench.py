"""`make bench`: time each command beside the plain solution, in alternating whole processes.

"Pasted" is our answers, with their helpers and imports, in the plain solution's given code.
The group `grader` needs check50, and a network or a copy of the checks in the variable CHECKS.

example: python tools/bench.py shopping nim
"""

import argparse
import csv
import os
import platform
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from check import build_check50_command
from common.exits import handle_errors
from common.paste import paste_answers

# This file imports nothing large, because a child process inherits its parent's peak memory.

ROOT = Path(__file__).resolve().parent.parent
PLAIN_DIRECTORY = ROOT / "tools" / "plain"
SHOPPING_CSV = ROOT / "shopping" / "shopping.csv"
GTSRB_DIRECTORY = ROOT / "traffic" / "gtsrb"
OFFICIAL_TEST_DIRECTORY = ROOT / "traffic" / "gtsrb-test"

VERSIONS = ("plain", "pasted", "ours")
GAME_COUNT = 10_000
FLOAT_COLUMN_INDICES = (1, 3, 5, 6, 7, 8)  # The durations, rates and page values in shopping.csv
MAKE_TEST_GOAL_SECONDS = 30

type Arguments = list[str | Path]
type Scores = dict[str, float]  # Percentages, by name
type Scorer = Callable[[str], Scores]  # It is given a process's output.


class Variant(NamedTuple):
    """A command to time, and its working directory."""

    directory: Path
    command: Arguments


class Measurement(NamedTuple):
    """The resources that one process used from start to exit, and its output."""

    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: str


class Summary(NamedTuple):
    """A variant's mean time and mean scores."""

    seconds: float
    scores: Scores


def main() -> None:
    """Print a description of the machine, then one Markdown table."""
    groups = {
        "shopping": benchmark_shopping,
        "nim": benchmark_nim,
        "traffic": benchmark_traffic,
        "grader": benchmark_grader,
        "companions": benchmark_companions,
        "lectures": benchmark_lectures,
        "traffic-10x": benchmark_traffic_10x,
        "make-test": benchmark_make_test,
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(groups)}")
    group_names = parser.parse_args().groups or list(groups)
    if unknown := [name for name in group_names if name not in groups]:
        sys.exit(f"Error: no group {unknown[0]!r}; choose from {', '.join(groups)}")
    if not hasattr(os, "wait4"):
        sys.exit("Error: the benchmark measures with os.wait4, which Windows lacks")
    has_data = all(map(Path.exists, (SHOPPING_CSV, GTSRB_DIRECTORY, OFFICIAL_TEST_DIRECTORY)))
    if not has_data and set(group_names) - {"nim", "grader", "make-test"}:
        sys.exit("Error: the benchmark needs the real data; `make data official lectures` gets it")

    print_header()
    for name in group_names:
        with tempfile.TemporaryDirectory() as temporary_directory:
            groups[name](Path(temporary_directory))


def print_header() -> None:
    """Print the processor, the versions of Python and the libraries, and the table's header."""
    cpu_info = Path("/proc/cpuinfo")
    match = re.search(r"model name\s*: (.*)", cpu_info.read_text()) if cpu_info.exists() else None
    processor = match[1] if match else platform.machine()
    packages = [f"{name} {package.version}" for name in ("tensorflow", "keras", "scikit-learn")
                for package in distributions(name=name)]
    print(f"{processor}, {os.cpu_count()} cores, {platform.system()}")
    print(f"Python {platform.python_version()}", *packages, sep=", ")
    print("\n| Command | Runs | Mean seconds (range) | Speed | CPU seconds | Peak MB | Quality |")
    print("|---|--:|--:|--:|--:|--:|---|", flush=True)


def benchmark_shopping(temporary_directory: Path) -> None:
    """Time shopping.py on the real file, and on synthetic ones of 10 and 100 times the rows."""
    def parse_rates(output: str) -> Scores:
        return {"TPR": parse_last_number("Positive Rate: ", output),
                "TNR": parse_last_number("Negative Rate: ", output)}

    compare_versions("shopping", "shopping", ["shopping.py", SHOPPING_CSV], parse_rates)
    path = write_synthetic_csv(temporary_directory, copy_count=10)
    compare_versions("shopping, 10x", "shopping", ["shopping.py", path], parse_rates, run_count=3)
    # The plain solution is omitted here, because its time is quadratic in the number of rows.
    path = write_synthetic_csv(temporary_directory, copy_count=100)
    compare_versions("shopping, 100x", "shopping", ["shopping.py", path], parse_rates,
                     run_count=1, versions=("ours",))


def benchmark_nim(temporary_directory: Path) -> None:
    """Time training, which is all that play.py does before its first prompt."""
    def parse_winning_moves(output: str) -> Scores:
        return {"winning moves": parse_last_number("Correct: ", output)}

    solver = str(ROOT / "nim" / "solver.py")
    for title, game_count, run_count in ("nim", GAME_COUNT, 9), ("nim, 10x", 10 * GAME_COUNT, 3):
        script = (f"import nim, runpy; ai = nim.train({game_count}); "
                  f"solved = runpy.run_path({solver!r})['solve']([1, 3, 5, 7]); "
                  "correct = [ai.choose_action(piles, False) in actions "
                  "for piles, actions in solved.items() if actions]; "
                  "print('Correct:', 100 * sum(correct) / len(correct))")
        compare_versions(title, "nim", ["-c", script], parse_winning_moves, run_count)


def benchmark_traffic(temporary_directory: Path) -> None:
    """Time the course's command, then score each saved model on the official test set, untimed."""
    model_path = temporary_directory / "model.h5"
    arguments: Arguments = [GTSRB_DIRECTORY, model_path]

    def score_model(output: str) -> Scores:
        command: Arguments = [sys.executable, "evaluate.py", OFFICIAL_TEST_DIRECTORY]
        report = measure_process(Variant(ROOT / "traffic", [*command, "--model", model_path]))
        official_accuracy = parse_last_number("Accuracy: ", report.output)
        return parse_split_accuracy(output) | {"official": official_accuracy}

    # TensorFlow's default for oneDNN depends on the processor, so both settings are measured.
    with force_onednn(False):
        compare_versions("traffic, oneDNN off", "traffic", ["traffic.py", *arguments],
                         score_model, run_count=3)
    with force_onednn(True):
        plain = compare_versions("traffic, oneDNN on", "traffic", ["traffic.py", *arguments],
                                 score_model, run_count=3)["plain"]

        # Time to accuracy: the fewest epochs that beat the plain solution's ten on both scores.
        for epochs in range(1, 10):
            script = f"import traffic; traffic.EPOCHS = {epochs}; traffic.main()"
            summaries = compare_versions(
                f"traffic, oneDNN on, EPOCHS = {epochs}", "traffic", ["-c", script, *arguments],
                score_model, run_count=3, versions=("pasted", "ours"),
                baseline_seconds=plain.seconds)
            if all(summary.scores[name] > plain.scores[name]
                   for summary in summaries.values() for name in plain.scores):
                break

        script = "import traffic; traffic.NUM_CATEGORIES = 3; traffic.main()"
        compare_versions("traffic, oneDNN on, gtsrb-small", "traffic",
                         ["-c", script, f"{GTSRB_DIRECTORY}-small"], parse_split_accuracy,
                         run_count=3)


def benchmark_traffic_10x(temporary_directory: Path) -> None:
    """Time ten links to each image. Copies are on both sides of the split, so there is no score."""
    for image in GTSRB_DIRECTORY.glob("*/*.ppm"):
        category_directory = temporary_directory / image.parent.name
        category_directory.mkdir(exist_ok=True)
        for copy_index in range(10):
            (category_directory / f"{copy_index}_{image.name}").symlink_to(image)
    script = "import traffic; traffic.EPOCHS = 2; traffic.main()"
    with force_onednn(True):
        compare_versions("traffic, oneDNN on, 10x, EPOCHS = 2", "traffic",
                         ["-c", script, temporary_directory], run_count=1,
                         versions=("plain", "pasted"))


def benchmark_grader(temporary_directory: Path) -> None:
    """Time `ai50 test` and check50 on the plain solutions."""
    if not find_spec("check50"):
        print("No rows for the grader: they need check50, which `make check` installs.",
              file=sys.stderr)
        return
    for project in "shopping", "nim", "traffic":
        directory = temporary_directory / project
        directory.mkdir()
        shutil.copy(PLAIN_DIRECTORY / f"{project}.py", directory)
        (directory / "README.md").write_text("A write-up\n")
        check50_arguments = build_check50_command(project, os.environ.get("CHECKS"))
        run_benchmark(f"grading {project}", {
            "check50": Variant(directory, [sys.executable, *check50_arguments]),
            "ai50 test": Variant(directory, [sys.executable, ROOT / "tools" / "cli.py", "test"]),
        }, run_count=5)


def benchmark_companions(temporary_directory: Path) -> None:
    """Time the commands that the plain solution does not have."""
    images = sorted(OFFICIAL_TEST_DIRECTORY.glob("*.ppm"))
    benchmarks: list[tuple[str, str, Arguments, int]] = [
        ("compare", "shopping", ["compare.py", SHOPPING_CSV], 1),
        ("audit", "nim", ["audit.py"], 3),
        ("audit, 3-5-7-9", "nim", ["audit.py", "--piles", "3", "5", "7", "9"], 1),
        ("predict, 1 image", "traffic", ["predict.py", images[0]], 3),
        ("predict, 1,000 images", "traffic", ["predict.py", *images[:1000]], 3),
        ("predict, 12,630 images", "traffic", ["predict.py", OFFICIAL_TEST_DIRECTORY], 1),
        ("predict --model", "traffic", ["predict.py", images[0], "--model", "signs.keras"], 1),
        ("evaluate, 12,630 images", "traffic", ["evaluate.py", OFFICIAL_TEST_DIRECTORY], 3),
    ]
    for title, project, arguments, run_count in benchmarks:
        compare_versions(title, project, arguments, run_count=run_count, versions=("ours",))


def benchmark_lectures(temporary_directory: Path) -> None:
    """Time the lectures' programs, once each."""
    image = max(OFFICIAL_TEST_DIRECTORY.glob("*.ppm"))
    model_path = temporary_directory / "digits.keras"
    benchmarks: list[tuple[str, Arguments, Scorer | None]] = [
        ("shopping", ["banknotes.py", "data_banknote_authentication.txt"], None),
        ("traffic", ["filter.py", image, temporary_directory / "edges.png"], None),
        ("traffic", ["handwriting.py", "mnist.npz", model_path], parse_split_accuracy),
        ("traffic", ["recognition.py", model_path, image], None),
    ]
    for project, arguments, scorer in benchmarks:
        compare_versions(str(arguments[0]), f"{project}/lecture", arguments, scorer,
                         run_count=1, versions=("ours",))


def benchmark_make_test(temporary_directory: Path) -> None:
    """Time `make test` in the project's root."""
    run_benchmark(f"make test, goal {MAKE_TEST_GOAL_SECONDS} s",
                  {"ours": Variant(ROOT, ["make", "test"])}, run_count=3)


def compare_versions(title: str, project: str, arguments: Arguments, scorer: Scorer | None = None,
                     run_count: int = 5, versions: tuple[str, ...] = VERSIONS,
                     baseline_seconds: float | None = None) -> dict[str, Summary]:
    """Time Python with `arguments` in the directory of each of `project`'s `versions`."""
    with tempfile.TemporaryDirectory() as pasted_directory:
        directories = {"plain": PLAIN_DIRECTORY, "pasted": Path(pasted_directory),
                       "ours": ROOT / project}
        if "pasted" in versions:
            plain, pasted, ours = (path / f"{project}.py" for path in directories.values())
            source = paste_answers(project, ours.read_text("utf-8"), plain.read_text("utf-8"))
            pasted.write_text(source, "utf-8")
        variants = {version: Variant(directories[version], [sys.executable, *arguments])
                    for version in versions}
        return run_benchmark(title, variants, run_count, scorer, baseline_seconds)


def run_benchmark(title: str, variants: dict[str, Variant], run_count: int,
                  scorer: Scorer | None = None,
                  baseline_seconds: float | None = None) -> dict[str, Summary]:
    """Alternate between `variants` for `run_count` rounds, and print a row for each.

    Speed is relative to `baseline_seconds`, which defaults to the first variant's mean time.
    """
    measurements: dict[str, list[Measurement]] = {name: [] for name in variants}
    scores: dict[str, list[Scores]] = {name: [] for name in variants}
    for _ in range(run_count):
        for name, variant in variants.items():
            measurement = measure_process(variant)
            measurements[name].append(measurement)
            scores[name].append(scorer(measurement.output) if scorer else {})

    summaries = {}
    for name in variants:
        times, cpu_times, peak_megabytes, _ = zip(*measurements[name], strict=True)
        baseline_seconds = baseline_seconds or mean(times)
        mean_scores = {key: mean(run[key] for run in scores[name]) for key in scores[name][0]}
        summaries[name] = Summary(mean(times), mean_scores)
        time_range = f" ({min(times):.2f}-{max(times):.2f})" if run_count > 1 else ""
        cells = [f"{title} ({name})", str(run_count), f"{mean(times):.2f}{time_range}",
                 f"{baseline_seconds / mean(times):.2f}x" if len(variants) > 1 else "",
                 f"{mean(cpu_times):.2f}", f"{mean(peak_megabytes):,.0f}",
                 ", ".join(f"{key} {score:.2f}%" for key, score in mean_scores.items())]
        print(f"| {' | '.join(cells)} |", flush=True)
    return summaries


def measure_process(variant: Variant) -> Measurement:
    """Run `variant` once and return its measurement, or exit if it fails."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        start_time = time.perf_counter()
        process = subprocess.Popen(variant.command, cwd=variant.directory, stdout=log, stderr=log)
        _, wait_status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start_time
        log.seek(0)
        output = log.read()
    if wait_status:
        sys.exit(f"Error: {variant.command[1]} failed in {variant.directory}: {output[-300:]}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Measurement(seconds, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6, output)


@contextmanager
def force_onednn(enabled: bool) -> Iterator[None]:
    """Turn TensorFlow's oneDNN operations on or off in the processes that the block starts."""
    original_environment = os.environ.copy()  # Importing unittest.mock would add to Peak MB.
    os.environ["TF_ENABLE_ONEDNN_OPTS"] = str(int(enabled))
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(original_environment)


def write_synthetic_csv(directory: Path, copy_count: int) -> Path:
    """Write `copy_count` copies of each real row, with up to 10% noise in its float columns."""
    rng = random.Random(0)
    header, *rows = csv.reader(SHOPPING_CSV.read_text().splitlines())
    path = directory / f"synthetic-{copy_count}.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerow(header)
        csv.writer(file).writerows(
            [f"{float(cell) * rng.uniform(0.9, 1.1):.8g}" if index in FLOAT_COLUMN_INDICES else cell
             for index, cell in enumerate(row)]
            for _ in range(copy_count) for row in rows
        )
    return path


def parse_split_accuracy(output: str) -> Scores:
    """Return the last accuracy that Keras printed, which is on the test split."""
    return {"split": 100 * parse_last_number("accuracy: ", output)}


def parse_last_number(label: str, output: str) -> float:
    """Return the number after the last occurrence of `label` in `output`."""
    return float(re.findall(rf"{label}([\d.]+)", output)[-1])


if __name__ == "__main__":
    with handle_errors():
        main()
