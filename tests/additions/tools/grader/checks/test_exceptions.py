"""What the grader says of an exception that a submission raises."""

import pytest

from grader_support import GET_Q_VALUE, edit_plain, grade_source, list_failures, write_files


def grade_statement(statement):
    return grade_source("nim", edit_plain("nim", GET_Q_VALUE, f"{statement}; {GET_Q_VALUE}"))


@pytest.mark.parametrize("statement, suggestion", [("stat", "state"), ("self.alpah", "alpha")])
def test_misspelled_name_shows_pythons_suggestion(statement, suggestion):
    details = list_failures(grade_statement(statement))[0].details
    assert suggestion in details.split("Did you mean")[1].splitlines()[0]


@pytest.mark.parametrize("name", ["helper", "solver", "common", "grade"])
def test_module_beside_the_file_or_the_grader_cannot_be_imported(name):
    [failure] = list_failures(grade_source("nim", f"import {name}\n{edit_plain('nim')}"))
    assert failure.hint == (f"check50 receives only nim.py. If {name} is a module of your own, "
                            "move its code into nim.py. If it is a library, remove the import.")


def test_missing_submodule_of_an_installed_package_gets_no_hint():
    assert list_failures(grade_statement("import os.absent"))[0].hint == ""


@pytest.mark.parametrize("name, source, library, expected", [
    ("nim", "import pandas", "pandas",
     "Checking nim.py needs pandas, which is not installed. Run: pip install pandas"),
    ("nim", edit_plain("nim", GET_Q_VALUE, "import numpy"), "numpy",
     "Checking nim.py needs numpy, which is not installed. Run: pip install numpy"),
    ("traffic", "", "cv2", "Checking traffic.py needs cv2, which is not installed. "
                           "Run: pip install opencv-python-headless"),
], ids=["on import", "inside a function", "starter file's library"])
def test_missing_allowed_library_is_not_graded(name, source, library, expected, tmp_path,
                                               monkeypatch):
    write_files(tmp_path, {"sitecustomize.py": f"import sys; sys.modules[{library!r}] = None"})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    grade = grade_source(name, source)
    assert (grade.verdict, grade.error, grade.is_library_missing) == ("not graded", expected, True)


def test_full_disk_is_not_graded():
    grade = grade_statement("raise OSError(28, 'No space left on device')")
    assert (grade.verdict, grade.error) == ("not graded", "[Errno 28] No space left on device")
