"""`ai50 check`, with the real check50 and style50 and a synthetic check."""

import sys

import pytest

import check
from grader_support import CORRECT, write_files
from support import call_main

CHECK_SOURCE = """
import os, check50, check50.py

@check50.check()
def imports():
    "imports from a clean copy"
    if sorted(os.listdir()) != ["nim.py"]:
        raise check50.Failure("other files")
    check50.py.import_("nim.py")
"""


@pytest.fixture
def run_check(tmp_path, monkeypatch, capsys):
    """Provide a function that checks some files, and returns the status and the printed lines."""
    def check_files(files):
        write_files(".", files)
        status = call_main(check, "--checks", tmp_path / "checks")
        return status, capsys.readouterr().out.split("\n")

    if sys.platform == "win32":
        pytest.skip("check50 does not run on Windows")
    pytest.importorskip("check50")
    write_files(tmp_path, {"checks/nim/.cs50.yml": "check50:\n  files:\n    - !include '*'\n",
                           "checks/nim/__init__.py": CHECK_SOURCE, "work/model.h5": ""})
    monkeypatch.chdir(tmp_path / "work")
    return check_files


def test_file_that_prints_is_checked_alone(run_check):
    files = {"nim.py": "print('x', flush=True)\n", "helper.py": "", "nim_v2.py": CORRECT}
    assert run_check(files) == (0, [
        "nim.py", ":) imports from a clean copy", "Style: 1.00 of 1.", "", "1 of 1 checks passed.",
        ""])


def test_almost_perfect_style_is_rounded_down(run_check):
    _, lines = run_check({"nim.py": "x = 1\n" * 300 + "x=1\n"})
    assert lines[2] == "Style: 0.99 of 1. To see why, run: style50 nim.py"


def test_file_that_style50_cannot_parse_reaches_the_total(run_check):
    status, lines = run_check({"nim.py": "def f(:\n"})
    assert (status, lines[1], lines[-2]) == (
        1, ":( imports from a clean copy", "0 of 1 checks passed.")
    assert lines[3].startswith("Style: no score. failed to parse code")


def test_missing_libmagic_names_the_system_package(run_check, tmp_path, monkeypatch):
    write_files(tmp_path, {"site/magic.py": "raise ImportError('failed to find libmagic.')"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert run_check({"nim.py": "x = 1\n"})[1][2:] == [
        f"Style: no score. {check.LIBMAGIC_REMEDY}", "", "1 of 1 checks passed.", ""]


def test_other_file_name_is_refused(run_check):
    assert run_check({"ada_nim.py": CORRECT}) == (1, [
        "ada_nim.py", ":( check50 needs the file name nim.py.", "", "0 of 1 checks passed.", ""])


def test_traffic_without_tensorflow_gets_the_remedy(run_check, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    assert run_check({"traffic.py": ""})[1][1] == (
        ":( traffic.py needs TensorFlow, which is not installed. It has no build for Python 3.15, "
        "so use Python 3.14, and there run: pip install tensorflow")


@pytest.mark.parametrize("platform, message", [
    ("win32", "check50 does not run on Windows. Use `ai50 test` here, and check50 in WSL or at "
              "https://cs50.dev"),
    ("linux", "this needs the course's tools: python -m pip install check50 style50"),
])
def test_missing_check50_gives_the_remedy(platform, message, monkeypatch):
    monkeypatch.setitem(sys.modules, "check50", None)
    monkeypatch.setattr(sys, "platform", platform)
    assert call_main(check) == f"Error: {message}"
