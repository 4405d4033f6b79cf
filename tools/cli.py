"""The installed `ai50` command: it runs one of the project's scripts, from any directory."""

import os
import runpy
import sys
from pathlib import Path

VERSION = "2.0.1"
ROOT = Path(__file__).resolve().parent.parent

# Each command's script, arguments and purpose.
COMMANDS = {
    "test": ("tools/grade.py", "[PATH]", "check your own solution, or a class's"),
    "check": ("tools/check.py", "[PATH]", "run the course's check50 and style50 on it"),
    "shopping": ("shopping/shopping.py", "CSV", "predict purchases from the nearest neighbour"),
    "compare": ("shopping/compare.py", "CSV", "compare the lecture's classifiers"),
    "nim": ("nim/play.py", "", "train an AI at Nim, and play against it"),
    "audit": ("nim/audit.py", "[--solution FILE]", "grade a Nim AI against an exact solver"),
    "traffic": ("traffic/traffic.py", "DATA [MODEL.h5]", "train a network on road signs"),
    "experiments": ("traffic/experiments.py", "DATA", "score your traffic.py for its write-up"),
    "predict": ("traffic/predict.py", "IMAGE...", "name the sign in an image"),
    "evaluate": ("traffic/evaluate.py", "DATA", "score a model on labelled signs"),
    "data": ("tools/data.py", "[shopping|traffic]", "download the data to where it is needed"),
}

# These precede the user's arguments, which can override them.
DEFAULT_ARGUMENTS = {"experiments": ["--solution", "traffic.py"]}

# The course fixes these scripts' arguments, so they have no --help of their own.
EXAMPLES = {"shopping": "shopping/shopping.csv", "traffic": "traffic/gtsrb model.h5"}

# The commands that run one of our answers: its assignment, and how to run one's own file.
ANSWER_COMMANDS = {
    "shopping": ("shopping", "python shopping.py shopping.csv"),
    "compare": ("shopping", "python shopping.py shopping.csv"),
    "nim": ("nim", "python play.py"),
    "audit": ("nim", "ai50 audit --solution nim.py"),
    "traffic": ("traffic", "python traffic.py gtsrb"),
}


def main() -> None:
    """Pass the arguments to the chosen script, as `python directory/script.py` would."""
    command, *arguments = sys.argv[1:] or ["--help"]
    if command in ("-h", "--help"):
        lines = [f"  {name + ' ' + usage:27}{purpose}"
                 for name, (_, usage, purpose) in COMMANDS.items()]
        print_lines("usage: ai50 COMMAND ... | --version", "", *lines, "",
                    "`ai50 COMMAND --help` says more.")
    elif command == "--version":
        print_lines(f"ai50 {VERSION}")
    elif command not in COMMANDS:
        sys.exit(f"Error: no command {command!r}; choose from {', '.join(COMMANDS)}")
    elif command in EXAMPLES and (not arguments or {"-h", "--help"} & set(arguments)):
        _, usage, purpose = COMMANDS[command]
        print_lines(f"usage: ai50 {command} {usage}", "", f"{purpose.capitalize()}.", "",
                    f"example: ai50 {command} {EXAMPLES[command]}")
        sys.exit(0 if arguments else 1)
    else:
        announce_model_answer(command, arguments)
        script = ROOT / COMMANDS[command][0]
        sys.path.insert(0, str(script.parent))
        sys.argv = [f"ai50 {command}", *DEFAULT_ARGUMENTS.get(command, []), *arguments]
        runpy.run_module(script.stem, run_name="__main__")


def announce_model_answer(command: str, arguments: list[str]) -> None:
    """Print a notice if `command` is about to run our answer beside a student's own file."""
    if command not in ANSWER_COMMANDS:
        return
    if any(argument.startswith(("--so", "--he", "-h")) for argument in arguments):
        return  # --solution or --help, which argparse lets the user abbreviate
    assignment, student_command = ANSWER_COMMANDS[command]
    student_path = Path(f"{assignment}.py")
    if os.path.isfile(student_path) and not student_path.samefile(ROOT / assignment / student_path):
        print(f"This runs ai50's {student_path}, not the one in this directory. "
              f"For yours: {student_command}", file=sys.stderr, flush=True)


def print_lines(*lines: str) -> None:
    """Print `lines`, and exit quietly if the pipe is closed."""
    try:
        print(*lines, sep="\n", flush=True)
    except BrokenPipeError:
        os._exit(1)


if __name__ == "__main__":
    main()
