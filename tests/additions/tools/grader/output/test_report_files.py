"""The files that --reports writes."""

from pathlib import Path

import pytest

from grader_support import CORRECT, WRONG, create_zip, grade_into_table, write_files

pytestmark = pytest.mark.usefixtures("stub_checks")


@pytest.mark.windows
def test_each_name_gets_its_own_report():
    students = ["JLee", "jlee", "con", "a b", "a_b", "学" * 100, "山\u3000川", "=1+1", "Zo\xeb",
                "Zoe\u0308"]
    files = {f"{student}/nim.py": f"{WRONG}{index}" for index, student in enumerate(students)}
    write_files(".", {"all.zip": create_zip(files)})
    assert grade_into_table("all.zip", "--reports", "reports") == 1
    reports = [path.read_text("utf-8").splitlines() for path in Path("reports").iterdir()]
    assert {lines[0]: lines[-1].strip() for lines in reports} == {
        f"all.zip/{student}/nim.py: failed": str(index) for index, student in enumerate(students)}


def test_only_a_changed_report_is_archived():
    for source in WRONG, WRONG, CORRECT:
        grade_into_table(write_files("class/ben", {"nim.py": source}), "--reports", "reports")
    assert {path.as_posix(): path.read_text().partition("\n")[0]
            for path in Path("reports").rglob("*.txt")} == {
        "reports/class_ben_nim-8cd4d4.txt": "class/ben/nim.py: passed",
        "reports/earlier/class_ben_nim-8cd4d4-1.txt": "class/ben/nim.py: failed"}
