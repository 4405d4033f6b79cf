"""Our shopping.py: the real data, files as spreadsheets save them, and invalid input."""

import calendar
import csv
import io
import random
import re
from pathlib import Path

import numpy as np
import pytest

import shopping
from support import (
    FIRST_EVIDENCE,
    FIRST_ROW,
    HEADER,
    PLAIN_DIRECTORY,
    call_main,
    load_module,
    load_script,
)

plain = load_module(PLAIN_DIRECTORY / "shopping.py")
script = load_script("shopping/shopping.py")
NOT_A_MONTH = "the name of a month, such as Feb"


@pytest.fixture
def load_rows(tmp_path):
    """Provide a function that loads one copy of the first row for each dict of replaced cells."""
    def load_edited_rows(*replacements):
        first_row = dict(zip(HEADER.split(","), FIRST_ROW.split(","), strict=True))
        rows = [",".join((first_row | cells).values()) for cells in replacements]
        (tmp_path / "rows.csv").write_text("\n".join([HEADER, *rows]))
        return shopping.load_data(tmp_path / "rows.csv")

    return load_edited_rows


def test_load_data_numbers_all_twelve_months_from_zero(load_rows):
    months = ["Jan", "Feb", "Mar", "Apr", "May", "June", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
    evidence, _ = load_rows(*({"Month": month} for month in months))
    assert [row[10] for row in evidence] == list(range(12))


@pytest.mark.parametrize("cell, expected", [
    ("returning visitor", 1), ("Returning", 1), ("Guest", 0), ("Non-returning", 0), ('"A, B"', 0),
])
def test_load_data_parses_unknown_visitor_types_as_not_returning(cell, expected, load_rows):
    evidence, _ = load_rows({"VisitorType": cell})
    assert evidence == [[*FIRST_EVIDENCE[:15], expected, 0]]


def test_load_data_keeps_every_row_of_the_real_data(find_real_data):
    path = Path(find_real_data("shopping/shopping.csv"))
    evidence, labels = shopping.load_data(path)
    assert len(evidence) == 12330
    assert sum(labels) == 1908
    assert evidence[0] == FIRST_EVIDENCE
    distinct_rows = set(path.read_text().splitlines()[1:])
    assert len(evidence) - len(distinct_rows) == 125
    assert [row[15] for row in evidence].count(0) == 1694 + 85  # New_Visitor and Other


@pytest.mark.parametrize("seed", range(25))
def test_load_data_gives_the_same_result_for_any_csv_dialect(seed, synthetic_csv, tmp_path):
    rng = random.Random(seed)
    header, *rows = csv.reader(synthetic_csv.read_text().splitlines()[:60])
    delimiter, newline = rng.choice(",;\t"), rng.choice(["\n", "\r\n", "\r"])
    true, false = rng.choice([("True", "False"), ("true", "false"), ("1", "0"), ("yes", "no"),
                              ("WAHR", "FALSCH"), ("VRAI", "FAUX")])
    months = dict(zip(calendar.month_abbr, calendar.month_name, strict=True))
    aliases = {"TRUE": true, "FALSE": false} | rng.choice([months, {"June": "Jun", "Feb": "Feb."}])
    integer_suffix, decimal_separator = rng.choice(["", ".0"]), rng.choice(".,")
    change_case, padding = rng.choice([str, str.upper, str.lower]), rng.choice(["", " "])
    column_order = rng.sample(range(19), 19)

    def format_cell(cell):
        if cell.isdigit():
            cell += integer_suffix
        return aliases.get(cell) or cell.replace(".", decimal_separator)

    text = io.StringIO()
    text.write(rng.choice(["", f"sep={delimiter}{newline}", f"Revenue, Month{newline}{newline}"]))
    writer = csv.writer(text, delimiter=delimiter, lineterminator=newline,
                        quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))
    rows = [[f"Müller,{newline}Köln", *map(format_cell, row)] for row in rows]
    for row in [["", *header], *rows]:
        writer.writerow(padding + change_case(row[i]) + padding for i in column_order)
        text.write(rng.choice(["", "", newline, delimiter * 18 + newline]))
    encoding = rng.choice(["utf-8", "utf-8-sig", "cp1252"])
    (tmp_path / "saved.csv").write_bytes(text.getvalue().encode(encoding))

    evidence, labels = plain.load_data(synthetic_csv)
    # repr distinguishes 0 from 0.0.
    assert repr(shopping.load_data(tmp_path / "saved.csv")) == repr((evidence[:59], labels[:59]))


@pytest.mark.parametrize("column, cell, expected", [
    *(("PageValues", cell, "a finite number") for cell in ("", "nan", "inf", "lots")),
    ("Browser", "inf", "a finite number"),
    *(("Administrative", cell, "a non-negative integer") for cell in ("-1", "1.5")),
    ("Weekend", "maybe", "TRUE or FALSE"),
    *(("Revenue", cell, "TRUE or FALSE") for cell in ("2", "FAL", "-1")),
    *(("Month", cell, NOT_A_MONTH) for cell in ("6", "Ju", "", "...")),
    ("VisitorType", "", "a visitor type, such as Returning_Visitor"),
])
def test_load_data_reports_the_line_and_column_of_an_invalid_cell(column, cell, expected,
                                                                  load_rows):
    message = f"rows.csv: line 3: {column} is {cell!r}, expected {expected}"
    with pytest.raises(ValueError, match=re.escape(message) + "$"):
        load_rows({}, {column: cell})


def test_evaluate_accepts_an_array_of_labels():
    labels, predictions = np.array([1, 1, 0, 0, 0]), np.array([1, 0, 0, 0, 1])
    assert shopping.evaluate(labels, predictions) == (1 / 2, 2 / 3)


def test_main_prints_four_figures_for_the_real_data(find_real_data, capsys):
    np.random.seed(0)
    assert call_main(script, find_real_data("shopping/shopping.csv")) == 0
    assert capsys.readouterr().out == """\
Correct: 4072
Incorrect: 860
True Positive Rate: 39.50%
True Negative Rate: 90.84%
"""


@pytest.mark.parametrize("source", ["synthetic", "real"])
def test_main_prints_the_same_as_the_plain_solution(source, synthetic_csv, find_real_data, capsys):
    path = find_real_data("shopping/shopping.csv") if source == "real" else synthetic_csv
    assert repr(shopping.load_data(path)) == repr(plain.load_data(path))
    outputs = []
    for module in shopping, plain:
        np.random.seed(0)
        assert call_main(module, path) == 0
        outputs.append(capsys.readouterr())
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("content, message", [
    (b"", "found no header, from Administrative to Revenue"),
    (FIRST_ROW.encode(), "found no header, from Administrative to Revenue"),
    (HEADER.encode("utf-16"), 'not UTF-8 text; save it as "CSV UTF-8"'),
    (HEADER.replace("Month,", "").encode(), "line 1: the header lacks or repeats Month"),
    (f"{HEADER},month".encode(), "line 1: the header lacks or repeats Month"),
    (f"{HEADER}\n{FIRST_ROW}".replace(",0.2,0,", ',"1,234",0,').encode(),
     "line 2: the numbers use both points and commas; write them all like 1234.5"),
    *((f'{HEADER},Note\n{FIRST_ROW},"open\n'.encode() + f"{FIRST_ROW},\n".encode() * row_count,
       "line 2: a quote is not closed") for row_count in (1, 9000)),
    (b"0," * 10**6, "a line is over the limit of 100,000 characters"),
    (f"Title\n{HEADER}\n{FIRST_ROW[:9]}".encode(), "line 3: expected 18 cells, but found 5"),
    (f"{HEADER}\n0,{FIRST_ROW}".encode(), "line 2: expected 18 cells, but found 19"),
    (f"{HEADER}\n{FIRST_ROW}".encode(), "there are too few rows to train and test"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_main_reports_an_invalid_file_in_one_line(content, message, tmp_path):
    path = tmp_path / "invalid.csv"
    path.write_bytes(content)
    assert call_main(script, path) == f"Error: {path}: {message}"


def test_main_reports_undefined_rates_when_all_labels_are_equal(tmp_path):
    (tmp_path / "equal.csv").write_text("\n".join([HEADER, *[FIRST_ROW] * 9]))
    assert call_main(script, tmp_path / "equal.csv") == (
        "Error: a rate is undefined: the test rows need both purchases and non-purchases")


def test_main_reports_a_missing_file_with_the_download_command(tmp_path):
    path = tmp_path / "missing.csv"
    assert call_main(script, path) == (
        f"Error: {path}: no such file; run `ai50 data` or `make data` to get it")


def test_main_reports_the_operating_system_error_for_a_directory(tmp_path):
    with pytest.raises(OSError) as expected:
        tmp_path.read_text()
    assert call_main(script, tmp_path) == f"Error: {expected.value}"


def test_main_rejects_a_file_over_500_megabytes(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(501 * 10**6)
    assert call_main(script, path) == f"Error: {path}: larger than the limit of 500 MB"


def test_main_prints_the_usage_without_arguments():
    assert call_main(script) == "Usage: python shopping.py data"
