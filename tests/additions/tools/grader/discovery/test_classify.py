"""Which files are submissions."""

import os

import pytest

from grader.discovery.classify import MAX_FILE_BYTES
from grader_support import CORRECT, discover_submissions, edit_plain, write_files


@pytest.mark.parametrize("name, source, assignment", [
    ("nim.py", "", "nim"),
    ("Nim.py", CORRECT, "nim"),
    ("nim(1).py", CORRECT, "nim"),
    ("anon_x7Kq2_456_nim.py", CORRECT, "nim"),
    ("11111-900 - Ada Example - Jan 5, 2027 926 AM - nim.py", CORRECT, "nim"),
    ("ada_nim.py", "class NimAI:\r\n\tdef choose_action(:", "nim"),
    ("traffic_nimmi.py", edit_plain("traffic"), "traffic"),
    ("traffic_ada_shopping.py", "def load_data(): ...", "shopping"),
    ("plot_nim.py", "from nim import train  # def get_q_value(", None),
    ("minimax.py", "def search(): ...", None),
    ("solution.py", CORRECT, None),
], ids=lambda value: str(value)[:20])
def test_submission_has_the_exact_name_or_defines_a_function(name, source, assignment, tmp_path):
    submissions = discover_submissions(write_files(tmp_path, {name: source, "shopping.py": ""}))
    del submissions["shopping.py"]
    assert {path: found.assignment.name for path, found in submissions.items()} == (
        {name: assignment} if assignment else {})


def test_other_name_gets_a_note(tmp_path):
    write_files(tmp_path, {"nim.py": CORRECT, "nim_v2.py": CORRECT})
    submissions = discover_submissions(tmp_path)
    assert [submission.note for submission in submissions.values()] == [
        "", "check50 needs the file name nim.py."]


@pytest.mark.parametrize("name, remedy", [
    ("ben_124_459_nim.ipynb", "Export it: in Jupyter, choose File > Save and Export Notebook As > "
                              "Executable Script; in Colab, File > Download > Download .py."),
    ("nim.py.txt", "Rename it."),
])
def test_notebook_or_text_file_is_not_graded_with_a_remedy(name, remedy, tmp_path):
    assert discover_submissions(write_files(tmp_path, {name: ""}))[name].error == (
        f"check50 needs a Python file named nim.py. {remedy}")


def test_file_over_the_size_limit_is_not_graded(tmp_path):
    write_files(tmp_path, {"nim.py": "#" * (MAX_FILE_BYTES + 1)})
    assert discover_submissions(tmp_path)["nim.py"].error == "It is over the size limit of 1 MB."


@pytest.mark.skipif(os.name == "nt", reason="a symbolic link needs privileges on Windows")
def test_link_to_the_grade_table_is_not_read(tmp_path):
    write_files(tmp_path, {"grades.csv": "dummy marks"})
    (tmp_path / "nim.py").symlink_to("grades.csv")
    assert discover_submissions(tmp_path)["nim.py"].error == (
        "It cannot be read: it is not a regular .py file.")
