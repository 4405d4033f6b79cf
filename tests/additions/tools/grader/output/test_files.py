"""Saving when a directory is read-only or the disk is full."""

import errno
from pathlib import Path
from unittest.mock import patch

import pytest

import grade
from grader_support import CORRECT, WRONG, grade_into_table, write_files
from support import call_main

pytestmark = pytest.mark.usefixtures("stub_checks")


@pytest.mark.windows
@pytest.mark.parametrize("option, directory", [("--csv", Path.cwd), ("--reports", lambda: "out")])
def test_unwritable_directory_is_refused_before_grading(option, directory):
    write_files(".", {"nim.py": CORRECT})
    with patch.object(Path, "touch", side_effect=PermissionError(13, "Permission denied")):
        assert call_main(grade, option, "out") == (
            f"Error: {directory()}: cannot write there (Permission denied)")


def test_full_disk_changes_no_file_and_announces_no_change(capsys):
    def read_outputs():
        return {path: path.read_bytes() for path in Path().rglob("*.*") if path.suffix != ".py"}

    def write_nothing(path, content):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    grade_into_table(write_files("ada", {"nim.py": WRONG}), "--reports", "reports")
    [report_path] = Path("reports").iterdir()
    expected = read_outputs()
    write_files("ada", {"nim.py": CORRECT})
    with patch.object(Path, "write_bytes", write_nothing):
        message = grade_into_table("ada", "--reports", "reports")
    archive_path = Path("reports", "earlier", f"{report_path.stem}-1.txt")
    assert message == (
        "Error: grades.csv: cannot be written (No space left on device). It lacks 1 of this run's "
        f"results; {archive_path}: cannot be written (No space left on device). Unsaved reports: 1")
    assert read_outputs() == expected
    assert "Changed" not in capsys.readouterr().out
