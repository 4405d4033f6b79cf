"""The course's limit on the number of files, scaled down to 10."""

import shlex
import shutil

import pytest

from grader.discovery import advice
from grader_support import discover_submissions, write_files

PROBLEM = "check50 and submit50 refuse a directory of over 10 files."


@pytest.fixture(autouse=True)
def lower_limit(monkeypatch):
    monkeypatch.setattr(advice, "MAX_FILE_COUNT", 10)


def get_advice(directory, counts):
    """Return the advice on a nim.py beside `counts[pattern]` files for each path pattern."""
    files = {pattern.format(index): "" for pattern in counts for index in range(counts[pattern])}
    return discover_submissions(write_files(directory, files | {"nim.py": ""}))["nim.py"].advice


@pytest.mark.parametrize("counts, command", [
    ({"gtsrb/0/{}": 6, "docs/{}": 4}, "mv gtsrb .."),
    ({"gtsrb/{}": 11, "gtsrb-test/{}": 11, "docs/{}": 2}, "mv gtsrb gtsrb-test .."),
    ({"env/{}/file": 6}, "mv env .."),  # Its directories count too.
    ({"-my data/{}": 11}, "mv './-my data' .."),
])
def test_advice_gives_the_command_that_meets_the_limit(counts, command, tmp_path):
    directory = tmp_path / "nim"
    assert get_advice(directory, counts) == (
        f"{PROBLEM} Before you submit, run this in yours:\n{command}",)
    for name in shlex.split(command)[1:-1]:
        shutil.move(directory / name, tmp_path)
    assert get_advice(directory, {}) == ()


def test_loose_files_get_advice_without_a_command(tmp_path):
    assert get_advice(tmp_path, {"{}.ppm": 10}) == (
        f"{PROBLEM} Move the data files out of yours.",)


@pytest.mark.parametrize("counts", [{"{}/file": 9}, {".venv/{}": 20}])
def test_directory_within_the_limit_gets_no_advice(counts, tmp_path):
    assert get_advice(tmp_path, counts) == ()
