"""A grade table as a spreadsheet saves it: any column order, title rows and extra columns."""

import csv
import io
from pathlib import Path

MAX_TABLE_BYTES = 50 * 10**6
REQUIRED_HEADINGS = {"submission", "verdict"}


class CsvTable:
    """The `rows` of a CSV file, of which the one at `header_index` names the columns."""

    def __init__(self, rows: list[list[str]], header_index: int = 0, delimiter: str = ",") -> None:
        self.rows = rows
        self.header_index = header_index
        self.delimiter = delimiter

    def find_column(self, heading: str) -> int | None:
        """Return the index of the column `heading`, or None."""
        headings = normalise_headings(self.rows[self.header_index])
        return headings.index(heading.lower()) if heading.lower() in headings else None

    def add_column(self, heading: str) -> int:
        """Return the index of the column `heading`. A new one goes past every existing cell."""
        column_index = self.find_column(heading)
        if column_index is None:
            header = self.rows[self.header_index]
            column_index = max(map(len, self.rows))
            header += [""] * (column_index - len(header)) + [heading]
        return column_index

    def get_cell(self, row_index: int, heading: str) -> str:
        """Return a cell, or an empty string if the row has none under `heading`."""
        row, column_index = self.rows[row_index], self.find_column(heading)
        return row[column_index] if column_index is not None and column_index < len(row) else ""

    def set_cell(self, row_index: int, heading: str, text: str) -> None:
        """Write `text` into a cell, marked as text if a spreadsheet would run it as a formula."""
        row, column_index = self.rows[row_index], self.add_column(heading)
        row += [""] * (column_index + 1 - len(row))
        row[column_index] = escape_formula(text)

    def index_rows(self, heading: str) -> dict[str, int]:
        """Return the index of the first row that has each value under `heading`."""
        column_index = self.add_column(heading)
        row_indices: dict[str, int] = {}
        for row_index, row in enumerate(self.rows):
            if column_index < len(row):
                row_indices.setdefault(row[column_index].strip(), row_index)
        return row_indices

    def encode_csv(self) -> bytes:
        """Return the file's content, as Excel's "CSV UTF-8"."""
        text, column_count = io.StringIO(newline=""), len(self.rows[self.header_index])
        csv.writer(text, delimiter=self.delimiter, quoting=csv.QUOTE_ALL).writerows(
            row + [""] * (column_count - len(row)) for row in self.rows)
        return text.getvalue().encode("utf-8-sig")


def read_table(path: Path) -> CsvTable:
    """Return the grade table at `path`, or raise ValueError if it is anything else."""
    if path.stat().st_size > MAX_TABLE_BYTES:
        raise ValueError(f"{path}: is too large; the limit is {MAX_TABLE_BYTES // 10**6} MB")
    csv.field_size_limit(MAX_TABLE_BYTES)
    try:
        text = path.read_bytes().decode("utf-8-sig")
        for delimiter in ",;\t":
            for row_index, row in enumerate(parse_rows(text, delimiter, strict=False)):
                if set(normalise_headings(row)) >= REQUIRED_HEADINGS:
                    return CsvTable(parse_rows(text, delimiter, strict=True), row_index, delimiter)
    except (UnicodeError, csv.Error) as error:
        raise ValueError(f'{path}: cannot be read ({error}); save it as "CSV UTF-8"') from None
    raise ValueError(f"{path}: exists, and has no columns Submission and Verdict, so it is not a "
                     "table from this command; choose a new name")


def parse_rows(text: str, delimiter: str, strict: bool) -> list[list[str]]:
    """Split `text` into rows of cells, ignoring spaces after each `delimiter`."""
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter,
                           skipinitialspace=True, strict=strict))


def normalise_headings(row: list[str]) -> list[str]:
    """Return the cells of `row` in lower case, without padding."""
    return [cell.strip().lower() for cell in row]


def escape_formula(cell: str) -> str:
    """Prefix `cell` with an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
