"""The text of a report."""

import re

from grader.output.report import format_report
from grader_support import FLOOR_EDIT, edit_plain, grade_source
from support import ROOT


def test_report_contains_the_manuals_example():
    manual = (ROOT / "tools/grader/README.md").read_text("utf-8")
    example = manual.split("```text\n")[1].partition("```")[0].splitlines()
    report = format_report("nim.py", grade_source("nim", edit_plain("nim", *FLOOR_EDIT)))
    remaining_lines = iter(report.splitlines())
    assert [line for line in example if line in remaining_lines] == example
    assert report.endswith(" of the 335 winning positions correctly.")


def test_saved_report_explains_every_failure():
    grade = grade_source("nim", edit_plain("nim", *FLOOR_EDIT, "self.alpha * (", "0.5 * ("))
    pattern = r"(?m)^(Fix first|Then fix): (\w+)"
    assert re.findall(pattern, format_report("nim.py", grade)) == [("Fix first", "update_q_value")]
    assert re.findall(pattern, format_report("nim.py", grade, explain_all=True)) == [
        ("Fix first", "update_q_value"), ("Then fix", "best_future_reward")]


def test_advice_is_a_pass_with_its_own_mark():
    grade = grade_source("shopping", edit_plain("shopping", "TEST_SIZE = 0.4", "TEST_SIZE = 0.3"))
    lines = format_report("shopping.py", grade).splitlines()
    assert lines[0] == "shopping.py: passed with advice"
    assert lines[-5:] == [
        "  before you hand it in", "    note  keeps the course's constants", "",
        "Advice: You may change a constant for an experiment, but restore the course's value "
        "before you", "  submit the file: TEST_SIZE = 0.4."]
