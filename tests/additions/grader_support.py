"""Helpers that the grader's test modules share."""

import csv
import io
import threading
import zipfile
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest

import grade
from grader.assignments import ASSIGNMENTS, Submission
from grader.checks.context import RETURNS_NONE
from grader.discovery.search import find_submissions
from grader.execution.sandbox import get_unavailability_reason
from grader.execution.supervisor import Limits, grade_submission
from grader.results import Status, filter_by_status
from support import PLAIN_DIRECTORY, call_main

HAS_SANDBOX = not get_unavailability_reason()
requires_tensorflow = pytest.mark.skipif(not find_spec("tensorflow"), reason="needs TensorFlow")

# Sources for the fixture `stub_checks`. Both define a function of every assignment.
CORRECT = "def get_q_value(): ...\ndef load_data(): ...\n"
WRONG = f"{CORRECT}# wrong"

# Lines of the plain nim.py, and an edit that floors best_future_reward at 0
GET_Q_VALUE = "return self.q.get((tuple(state), action), 0)"
FLOOR_EDIT = "max((self.get_q_value(state, action)", "max((max(0, self.get_q_value(state, action))"


def edit_plain(name, *edits):
    """Return the plain solution, with each original string in `edits` replaced by the next one."""
    source = (PLAIN_DIRECTORY / f"{name}.py").read_text()
    for original, replacement in zip(edits[::2], edits[1::2], strict=True):
        assert source.count(original) == 1
        source = source.replace(original, replacement)
    return source


def grade_source(name, source, timeout_seconds=60, use_sandbox=HAS_SANDBOX):
    """Return the grade of `source`, as a submission to the assignment `name`."""
    content = source.encode(errors="surrogateescape")
    submission = Submission(f"/{name}.py", ASSIGNMENTS[name], content)
    return grade_submission(submission, Limits(use_sandbox, timeout_seconds), threading.Event())


def list_failures(grade):
    return filter_by_status(grade.results, Status.FAILED)


def list_mistakes(name, mistakes_by_function):
    """Return the pytest parameters (source, function, hint) of a table of mistakes."""
    return [pytest.param(edit_plain(name, *edits), function, hint, id=f"{function}-{index}")
            for function, mistakes in mistakes_by_function.items()
            for index, (hint, *edits) in enumerate(mistakes)]


def list_legal_edits(name, legal_edits):
    """Return the pytest parameters (source, advice) of a table of legal edits."""
    return [pytest.param(edit_plain(name, *edits), advice, id=str(index))
            for index, (advice, *edits) in enumerate(legal_edits)]


def assert_fails_first(grade, function, hint):
    """Assert that `function` fails first with `hint`, and that no check names another mistake."""
    assert grade.verdict == "failed"
    first, *others = list_failures(grade)
    assert first.check.function == function, first
    if hint:
        assert hint in first.hint, first
    else:
        assert first.hint == "", first
    other_hints = {result.hint[:23] for result in others} - {first.hint[:23], "", RETURNS_NONE[:23]}
    # Scaling the evidence does also turn every value into a float.
    assert other_hints == ({"Every value is a float."} if hint == "scaled" else set()), others


def assert_passes(grade, advice):
    """Assert that `grade` passes every check, with `advice` as its only advice."""
    assert (grade.error, list_failures(grade)) == ("", [])
    assert grade.count_parts()[0] == grade.count_parts()[1]
    assert [advice in text for text in grade.advice] == ([True] if advice else [])


def create_zip(files):
    """Return the bytes of a zip file that holds `files`, a dict from name to content."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write_files(directory, files):
    """Write `files`, a dict from relative path to content, and return `directory`."""
    for name, content in files.items():
        path = Path(directory, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(directory)


def discover_submissions(target, lms=""):
    """Return the submissions at `target`, by their path relative to it."""
    prefix = f"{Path(target).resolve().as_posix()}/"
    return {submission.path.removeprefix(prefix): submission
            for submission in find_submissions(Path(target), lms=lms).submissions}


def grade_into_table(target, *options, table="grades.csv"):
    """Run `ai50 test` with --csv, on any system, and return its exit status or error message."""
    return call_main(grade, target, "--csv", table, "--no-sandbox", *options)


def read_rows(path="grades.csv", delimiter=","):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def read_column(heading, path="grades.csv"):
    """Return the cells under `heading`, by Submission."""
    header, *rows = read_rows(path)
    return {row[header.index("Submission")]: row[header.index(heading)] for row in rows}


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
