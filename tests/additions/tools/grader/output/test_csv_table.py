"""Tables as spreadsheets and people save them."""

from pathlib import Path

import pytest

from grader.output import csv_table
from grader_support import CORRECT, grade_into_table, read_rows, write_files

pytestmark = pytest.mark.usefixtures("stub_checks")
FOREIGN = ("exists, and has no columns Submission and Verdict, so it is not a table from this "
           "command; choose a new name")


@pytest.mark.parametrize("separator", [",", ";", "\t", ", ", "; "])
@pytest.mark.parametrize("quote", ["", '"'])
def test_table_opens_with_any_separator_and_column_order(separator, quote):
    rows = [["Week 4"], ["Mark", "PATH", "Verdict", "Submission"],
            ["B", "./ada/nim.py", "failed", "Ada"]]
    text = "".join(separator.join(quote + cell + quote for cell in row) + "\n" for row in rows)
    write_files(".", {"grades.csv": text, "ada/nim.py": CORRECT})
    assert grade_into_table("ada") == 0
    assert [row[:4] for row in read_rows(delimiter=separator[0])] == [
        ["Week 4", "", "", ""], rows[1], ["B", "./ada/nim.py", "passed", "Ada"]]


@pytest.mark.parametrize("content, problem", [
    (b"Name,Mark\n", FOREIGN),
    (b"Submission,Verdict\nM\xfcller,", "cannot be read ('utf-8' codec can't decode byte 0xfc in "
                                        'position 20: invalid start byte); save it as "CSV UTF-8"'),
    (b'Submission,Verdict\n"ada,',
     'cannot be read (unexpected end of data); save it as "CSV UTF-8"'),
    (b"Submission,Verdict\n" * 10**5, "is too large; the limit is 1 MB"),
], ids=["foreign", "code page", "unclosed quote", "too large"])
def test_unreadable_table_is_refused_and_unchanged(content, problem, monkeypatch):
    monkeypatch.setattr(csv_table, "MAX_TABLE_BYTES", 10**6)
    write_files(".", {"grades.csv": content, "nim.py": CORRECT})
    assert grade_into_table("nim.py") == f"Error: grades.csv: {problem}"
    assert Path("grades.csv").read_bytes() == content
