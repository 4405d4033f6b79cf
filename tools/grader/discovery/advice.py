"""Advice on a submission's directory, which the checks in the sandbox cannot see."""

import os
import shlex
from pathlib import Path

MAX_FILE_COUNT = 10_000  # check50 and submit50 refuse a directory with more.
README_ADVICE = ("The course also asks for a README.md beside traffic.py, in that letter case. In "
                 "it, say what you tried, what worked, what did not work, and what you noticed.")


def get_file_limit_advice(directory: str) -> str:
    """Return how to bring `directory` within the course's limit, or an empty string if it is.

    The limit is on all files together, and on the files and directories in each subdirectory.
    """
    _, subdirectories, filenames = next(os.walk(directory), ("", [], []))
    counts = {name: count_entries(Path(directory, name)) for name in list_visible(subdirectories)}
    total = len(list_visible(filenames)) + sum(file_count for file_count, _ in counts.values())
    to_move = []
    for name in sorted(counts, key=lambda name: (counts[name], name), reverse=True):
        file_count, entry_count = counts[name]
        if total > MAX_FILE_COUNT or entry_count > MAX_FILE_COUNT:
            to_move.append(f"./{name}" if name.startswith("-") else name)
            total -= file_count

    problem = f"check50 and submit50 refuse a directory of over {MAX_FILE_COUNT:,} files."
    if total > MAX_FILE_COUNT:
        return f"{problem} Move the data files out of yours."
    if to_move:
        command = shlex.join(["mv", *sorted(to_move), ".."])
        return f"{problem} Before you submit, run this in yours:\n{command}"
    return ""


def count_entries(directory: Path) -> tuple[int, int]:
    """Return the number of files below `directory`, and of all entries; stop past the limit."""
    file_count = entry_count = 0
    for _, subdirectories, filenames in os.walk(directory, followlinks=True):
        subdirectories[:] = list_visible(subdirectories)
        visible_count = len(list_visible(filenames))
        file_count += visible_count
        entry_count += visible_count + len(subdirectories)
        if entry_count > MAX_FILE_COUNT:
            break
    return file_count, entry_count


def list_visible(names: list[str]) -> list[str]:
    """Return the `names` that are not hidden, which are all that check50 counts."""
    return [name for name in names if not name.startswith(".")]
