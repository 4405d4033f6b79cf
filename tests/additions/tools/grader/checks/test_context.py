"""Calls of a submission: their output and their working directory."""

import re

import pytest

from grader_support import (
    FLOOR_EDIT,
    edit_plain,
    grade_source,
    list_failures,
    requires_tensorflow,
    write_files,
)


def test_failure_quotes_the_last_three_lines_of_the_failing_call():
    line = "actions = Nim.available_actions(state)\n"
    source = edit_plain("nim", *FLOOR_EDIT, line, f"print(*range(50), state, sep='\\n'); {line}")
    [failure] = list_failures(grade_source("nim", source))
    assert re.findall("Printed:  (.*)", failure.details) == ["48", "49", "[0, 0, 0, 3]"]


def test_checks_write_nothing_where_a_function_changes_directory_to(tmp_path):
    write_files(tmp_path, {"sessions.csv": "original"})
    source = edit_plain("shopping", "    return evidence, labels",
                        f"    __import__('os').chdir({str(tmp_path)!r}); return evidence, labels")
    assert grade_source("shopping", source, use_sandbox=False).verdict == "passed"
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "sessions.csv": "original"}


@pytest.mark.windows
@requires_tensorflow
def test_traffic_passes_when_the_temporary_directory_has_an_accent(tmp_path, monkeypatch):
    """On Windows, cv2.imread cannot open such a path, so load_data must get a relative one."""
    (tmp_path / "Zoë").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "Zoë"))
    source = edit_plain("traffic", "cv2.imread(", "data_dir.encode('ascii') and cv2.imread(")
    assert grade_source("traffic", source).verdict == "passed"
