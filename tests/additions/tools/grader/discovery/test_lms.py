"""The names that course sites give to uploads. All of these are synthetic."""

import pytest

from grader.discovery.lms import parse_upload

UUID = "3f2a9c1e-77b0-4c5d-9e21-0a1b2c3d4e5f"


@pytest.mark.parametrize("lms, path, expected", [
    ("canvas", "ada_123_456_nim.py", ("ada", "123", False, "nim.py")),
    ("canvas", "ada_l_LATE_123_456_nim-1.py", ("ada_l", "123", True, "nim.py")),
    ("canvas", f"ada_{UUID}_123_456_nim-{UUID}.py", ("ada", "123", False, "nim.py")),
    ("canvas", "ada_123_456_2027_01_nim.py", ("ada", "123", False, "2027_01_nim.py")),
    ("canvas", "123_456_7_nim.py", ("", "123", False, "7_nim.py")),
    ("canvas", "LATE_anon_x7Kq2_456_nim.py", ("", "anon_x7Kq2", True, "nim.py")),
    ("canvas", "ada_123_456_work.zip/hw_1_2_nim.py", ("ada", "123", False, "hw_1_2_nim.py")),
    ("canvas", "ada/nim.py", None),
    ("moodle", "Ada L_12_assignsubmission_file_nim.py", ("Ada L", "12", False, "nim.py")),
    ("moodle", "Ada L_12_assignsubmission_file/nim.py", ("Ada L", "12", False, "nim.py")),
    ("blackboard", "Nim_ada_attempt_2027-01-04-10-00-00_nim.py", ("ada", "ada", False, "nim.py")),
    ("blackboard", "Nim_ada_l_attempt_2027-01-04-10-00-00.txt", ("Nim_ada_l", "", False, ".txt")),
])
def test_parse_upload_reads_student_id_lateness_and_name(lms, path, expected):
    assert parse_upload(lms, f"/class/{path}", "/class") == expected


def test_parse_upload_reads_a_file_that_is_the_target_itself():
    path = "/class/ada_123_456_nim.py"
    assert parse_upload("canvas", path, path) == ("ada", "123", False, "nim.py")
