"""The order of checks, and what blocks them."""

import ast

import pytest

from grader.assignments import ASSIGNMENTS
from grader.output.report import format_report
from grader_support import GET_Q_VALUE, edit_plain, grade_source, list_failures


@pytest.mark.parametrize("body", ['"""To do."""\nraise NotImplementedError', "pass", "..."])
def test_starter_file_reports_each_function_as_not_written(body):
    methods = ASSIGNMENTS["nim"].signatures
    tree = ast.parse(edit_plain("nim"))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name in methods:
            node.body = ast.parse(body).body
    assert format_report("nim.py", grade_source("nim", ast.unparse(tree))).splitlines() == [
        "nim.py: failed", *(f"  {name}: not written yet" for name in methods),
        "  train: waits for get_q_value"]


def test_broken_method_does_not_fail_the_methods_that_call_it():
    grade = grade_source("nim", edit_plain("nim", GET_Q_VALUE, "return 0"))
    assert [failure.check.name for failure in list_failures(grade)] == ["check_stored_value"]


def test_missing_function_is_named():
    grade = grade_source("nim", edit_plain("nim", "def choose_action(", "def chose_action("))
    assert list_failures(grade)[0].details == (
        "The file has no NimAI.choose_action. Check its spelling and its indentation.")
