"""The class table: one row for each Path, and nothing lost."""

import csv
import random
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from grader.execution.supervisor import Supervisor
from grader_support import (
    CORRECT,
    WRONG,
    create_zip,
    grade_into_table,
    read_column,
    read_rows,
    write_files,
)
from support import ROOT

pytestmark = pytest.mark.usefixtures("stub_checks")
OLD_HEADINGS = ["Submission", "Verdict", "Checks passed", "Fix first", "Details"]


def write_table(rows, delimiter=","):
    with open("grades.csv", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def run_during_grading(action):
    """Return a patch that calls `action` before each submission is graded."""
    original = Supervisor.run_checks
    return patch.object(Supervisor, "run_checks", lambda self: (action(), original(self))[1])


@pytest.mark.parametrize("seed", range(20))
def test_rows_are_the_submissions_and_no_run_changes_another_row(seed):
    rng = random.Random(seed)
    directories = ["CS21B001", "late", "old", "nim", "1", "=1+1", "'a", " b", "a,b;c", "Zo\xeb",
                   "Ada_12_assignsubmission_file", "ada_123_456_nim", "fall_2026_101_nim"]
    if sys.platform == "linux":
        directories += ["Zoe\u0308", "a\nb", "a\\nb", '"', "\x1b[2J", "\udcff", "NIM"]
    names = ["nim.py", "shopping.py", "nim(1).py", "ada_123_456_nim.py", "ada_123_457_nim-1.py",
             "COMP_101_20231001_nim.py", "Nim_ada_attempt_2027-01-04-10-00-00_nim.py"]
    paths = sorted({Path("class", *rng.choices(directories, k=rng.randrange(4)), rng.choice(names))
                    for _ in range(rng.randint(2, 12))})
    targets = sorted({target for path in paths for target in (path, *path.parents[:-1])}) * 2
    table = rng.choice(["grades.csv", "class/grades.csv"])

    expected, previous_rows = {}, {}  # Both by the index of the path, which the Details hold
    for run_index, target in enumerate(rng.sample(targets, len(targets))):
        write_files(".", {path: f"{WRONG}{index} {run_index}" for index, path in enumerate(paths)})
        lms = rng.choice([[], ["--lms", "canvas"], ["--lms", "moodle"]])
        assert grade_into_table(target, *lms, table=table) == 1
        graded = [index for index, path in enumerate(paths) if path.is_relative_to(target)]
        expected |= {index: f"{index} {run_index}" for index in graded}

        rows = read_rows(table)[1:]
        assert sorted(row[4].partition(" | ")[0] for row in rows) == sorted(expected.values())
        assert [cell for row in rows for cell in row if cell.lstrip().startswith("=")] == []
        current_rows = {int(row[4].split()[0]): list(filter(None, row)) for row in rows}
        for index in previous_rows.keys() - graded:
            assert current_rows[index] == previous_rows[index]
        previous_rows = current_rows


def test_late_upload_adds_a_row_that_regrading_the_class_keeps():
    name = "Ada_12_assignsubmission_file_nim.py"
    write_files(".", {f"class/{name}": WRONG, f"late/{name}": CORRECT})
    for target in "class", "late", "class":
        grade_into_table(target, "--lms", "moodle")
    assert read_column("Score") == {f"class/{name}": "80", f"late/{name}": "100"}


def test_lms_fills_student_id_and_late():
    files = {"ada_LATE_123_456_nim.py": CORRECT, "cy_125_460_essay.pdf": ""}
    write_files(".", {"all.zip": create_zip(files)})
    assert grade_into_table("all.zip", "--lms", "canvas") == 1
    assert [row[6:] for row in read_rows()] == [
        ["Score", "Parts passed", "Student", "ID", "Late"],
        ["100", "5 of 5", "ada", "123", "yes"], ["", "", "cy", "125", ""]]


@pytest.mark.parametrize("delimiter", ",;")
def test_table_without_path_keeps_its_rows_as_they_are(delimiter):
    rows = [["Week 4"], [*OLD_HEADINGS, "Mark"],
            ["ada/nim.py", "failed", "15 of 17", "f: works", "Spoke to her", "B", "no heading"],
            ["cy/", "not graded"], ["Total", "", "", "", "", "=SUM(F3:F5)"]]
    write_table(rows, delimiter)
    Path("grades.csv").chmod(0o640)
    mode = Path("grades.csv").stat().st_mode
    assert grade_into_table(write_files("ada", {"nim.py": CORRECT})) == 0

    rows[1] += ["", "Path", "Score", "Parts passed"]
    rows.append(["ada/nim.py", "passed", "1 of 1", "", "", "", "", "./ada/nim.py", "100", "5 of 5"])
    assert read_rows(delimiter=delimiter) == [row + [""] * (10 - len(row)) for row in rows]
    assert Path("grades.csv").stat().st_mode == mode


def test_table_with_path_is_updated_and_keeps_every_typed_cell(capsys):
    write_table([[*OLD_HEADINGS, "Path", "Earlier", "Score"],
                 ["Ada", "failed", "1 of 1", "", "Spoke to her", "./ada/nim.py", "older", "7.5"]])
    for _ in range(2):
        assert grade_into_table(write_files("ada", {"nim.py": CORRECT})) == 0
    assert read_rows() == [
        [*OLD_HEADINGS, "Path", "Earlier", "Score", "Score (ai50)", "Parts passed"],
        ["Ada", "passed", "1 of 1", "", "", "./ada/nim.py",
         "Verdict: failed | Details: Spoke to her | older", "7.5", "100", "5 of 5"]]
    assert capsys.readouterr().out.count("Changed: Ada was 'failed', and is now 'passed'.") == 1


def test_table_that_vanishes_during_the_run_is_written_again():
    write_files(".", {"ada/nim.py": CORRECT, "ben/nim.py": WRONG})
    grade_into_table("ada")
    with run_during_grading(Path("grades.csv").unlink):
        grade_into_table("ben")
    assert read_column("Verdict") == {"ada/nim.py": "passed", "ben/nim.py": "failed"}


@pytest.mark.windows
def test_locked_table_is_refused_or_saved_under_another_name(monkeypatch):
    def open_unless_locked(path, mode="r", *arguments, **keywords):
        if path.name == "grades.csv" and "+" in mode:
            raise PermissionError(13, "Permission denied")
        return original_open(path, mode, *arguments, **keywords)

    original_open = Path.open
    grade_into_table(write_files("ada", {"nim.py": CORRECT}))
    write_files("ada", {"nim.py": WRONG})
    problem = "Error: grades.csv: cannot be written. If a spreadsheet has it open, close it first"
    with run_during_grading(lambda: monkeypatch.setattr(Path, "open", open_unless_locked)):
        assert grade_into_table("ada") == (
            f"{problem}. This run's results are in grades-new-1.csv, beside it")
    assert read_column("Verdict") == {"ada/nim.py": "passed"}
    assert read_column("Verdict", "grades-new-1.csv") == {"ada/nim.py": "failed"}
    assert grade_into_table("ada") == problem


@pytest.mark.windows
def test_concurrent_runs_keep_all_their_rows():
    # A notebook gets its row at once, so that the runs save at the same time.
    paths = [f"{name}/{index}/nim.ipynb" for name in "abcd" for index in range(30)]
    write_files(".", dict.fromkeys(paths, ""))
    runs = [subprocess.Popen(
        [sys.executable, ROOT / "tools/grade.py", name, "--csv", "grades.csv", "--no-sandbox"],
        stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for name in "abcd"]
    assert [run.wait() for run in runs] == [1] * 4
    assert sorted(row[0] for row in read_rows()[1:]) == sorted(paths)
