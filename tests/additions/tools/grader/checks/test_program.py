"""A file that cannot be imported."""

import pytest

from grader.output.report import format_report
from grader.output.summary import summarise_grade
from grader_support import grade_source

MAIN_GUARD_HINT = ('This line runs on import. Put it under `if __name__ == "__main__":`, or remove '
                   "it.")


@pytest.mark.parametrize("source, last_detail, hint", [
    ("x = 1\ndef f(:\n", "At:       nim.py, line 2: def f(:", ""),
    ("return 1\n", "At:       nim.py, line 1: return 1", ""),
    ("x = 1\0", "Got:      SyntaxError: source code string cannot contain null bytes",
     "Save the file as UTF-8."),
    ("x = 'M\udcfcller'", "At:       nim.py, line 1: x = 'M\ufffdller'", "Save the file as UTF-8."),
    ("name = input()\n", "At:       nim.py, line 1: name = input()", MAIN_GUARD_HINT),
    ("import sys\ndef main():\n    sys.exit('Usage')\nmain()\n", "At:       nim.py, line 4: main()",
     MAIN_GUARD_HINT),
    ("print(1, 2, 3, 4, sep='\\n')\n1 / 0", "Printed:  4", ""),
])
def test_import_failure_blocks_every_check_and_scores_0(source, last_detail, hint):
    grade = grade_source("nim", source)
    assert (grade.results[0].details.splitlines()[-1], grade.results[0].hint) == (last_detail, hint)
    cells = summarise_grade(grade)
    assert (cells["Checks passed"], cells["Score"]) == ("0 of 18, 17 waiting", "0")


def test_utf_16_file_gets_the_encoding_hint():
    source = "x = 1".encode("utf-16").decode(errors="surrogateescape")
    assert grade_source("nim", source).results[0].hint == "Save the file as UTF-8."


def test_long_exception_with_control_characters_gives_a_short_report():
    report = format_report("nim.py", grade_source("nim", r"raise OSError('\x1b[2J' + 'x\n' * 500)"))
    assert report.splitlines()[:4] == [
        "nim.py: failed", "  nim.py", "    FAIL  can be imported", ""]
    assert "  Got:      OSError: \\x1b[2Jx x x" in report
    assert len(report.splitlines()) == 9
