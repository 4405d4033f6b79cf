"""Timeouts, the memory limit and crashes."""

import sys

import pytest

from grader.execution import supervisor
from grader.output.summary import summarise_grade
from grader_support import GET_Q_VALUE, edit_plain, grade_source, list_failures, write_files

pytestmark = pytest.mark.windows


@pytest.mark.parametrize("statement, function", [
    ("recurse(60)", "recurse"),
    ("time.sleep(3600)", "get_q_value"),
    pytest.param("sum(iter(int, 1))", "get_q_value", marks=pytest.mark.skipif(
        sys.platform == "win32", reason="only a signal interrupts a call that keeps the GIL")),
])
def test_timeout_names_the_running_line_and_other_functions_are_checked(statement, function):
    source = edit_plain("nim", GET_Q_VALUE, statement)
    source += "def recurse(n): return n and sum(map(recurse, [n - 1, n - 1]))\n"
    running_code = "def recurse" if function == "recurse" else statement
    line_number = source.partition(running_code)[0].count("\n") + 1
    grade = grade_source("nim", source, timeout_seconds=2)
    assert [failure.details for failure in list_failures(grade)] == [
        "Stopped after 2 seconds. Is there a loop that never ends?\n"
        f"At:       nim.py, line {line_number}, in {function}"]
    assert summarise_grade(grade)["Checks passed"] == "14 of 18, 3 waiting"


def test_timeout_on_import_scores_0():
    cells = summarise_grade(grade_source("nim", "while True: pass", timeout_seconds=1))
    assert (cells["Fix first"], cells["Score"]) == ("nim.py: can be imported", "0")


def test_timeout_applies_to_each_call_and_not_to_their_sum():
    # One check makes 18 such calls.
    source = edit_plain("nim", "self.q[tuple(state), action] =",
                        "if self.alpha == 0.8: time.sleep(0.2)\n"
                        "        self.q[tuple(state), action] =")
    assert grade_source("nim", source, timeout_seconds=2).verdict == "passed"


def test_memory_limit_fails_only_the_function_that_exceeds_it(monkeypatch):
    monkeypatch.setattr(supervisor, "MAX_MEMORY_BYTES", 3 * 10**8)
    source = edit_plain("nim", GET_Q_VALUE, "data = b'x' * 4 * 10**8; time.sleep(3600)")
    assert [failure.details for failure in list_failures(grade_source("nim", source))] == [
        "Stopped at 0.3 GB of memory. Is there a loop that never ends?"]


def test_crash_fails_only_the_function_that_crashes():
    grade = grade_source("nim", edit_plain("nim", GET_Q_VALUE, "__import__('os')._exit(0)"))
    assert [(failure.check.function, failure.details) for failure in list_failures(grade)] == [
        ("get_q_value", "Python itself crashed, or the code ended the process.")]


@pytest.mark.parametrize("library_source, expected", [
    ("raise OSError('no AVX')", "cv2 does not load. OSError('no AVX')"),
    ("import os; os.write(2, b'Illegal instruction'); os._exit(1)",
     "cv2 does not load. Illegal instruction"),
])
def test_library_that_fails_to_load_is_not_graded(library_source, expected, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(write_files(tmp_path, {"cv2.py": library_source})))
    assert grade_source("traffic", "").error == expected
