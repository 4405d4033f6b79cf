"""Predict whether an online shopper will buy, from the most similar earlier session.

    python shopping.py shopping.csv

In the given code, "Ours" marks what we add to the course's.
"""

import csv
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from operator import itemgetter
from typing import TextIO

from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

TEST_SIZE = 0.4


def main() -> None:
    """Train on 60% of the sessions, and report how well the other 40% are predicted."""
    if len(sys.argv) != 2:
        sys.exit("Usage: python shopping.py data")

    evidence, labels = load_data(sys.argv[1])
    if len(labels) < 3:  # Ours
        sys.exit(f"Error: {sys.argv[1]}: there are too few rows to train and test")
    x_train, x_test, y_train, y_test = train_test_split(evidence, labels, test_size=TEST_SIZE)

    model = train_model(x_train, y_train)
    predictions = model.predict(x_test)
    sensitivity, specificity = evaluate(y_test, predictions)

    print(f"Correct: {(y_test == predictions).sum()}")
    print(f"Incorrect: {(y_test != predictions).sum()}")
    print(f"True Positive Rate: {100 * sensitivity:.2f}%")
    print(f"True Negative Rate: {100 * specificity:.2f}%")


# ---- The three functions that a student fills in ----


def load_data(filename: str) -> tuple[list[list[float]], list[int]]:
    """Return each row's 17 values of evidence, and its label: 1 for a purchase, else 0."""
    parsers: dict[str, Callable[[str], float]] = {
        "Administrative": parse_int, "Administrative_Duration": parse_float,
        "Informational": parse_int, "Informational_Duration": parse_float,
        "ProductRelated": parse_int, "ProductRelated_Duration": parse_float,
        "BounceRates": parse_float, "ExitRates": parse_float,
        "PageValues": parse_float, "SpecialDay": parse_float,
        "Month": parse_month,
        "OperatingSystems": parse_int, "Browser": parse_int,
        "Region": parse_int, "TrafficType": parse_int,
        "VisitorType": parse_visitor_type,
        "Weekend": parse_boolean,
        "Revenue": parse_boolean,  # The label
    }

    evidence, labels = [], []
    with open_csv(filename) as file:
        for values in parse_rows(file, parsers):
            labels.append(int(values.pop()))
            evidence.append(values)
    return evidence, labels


def train_model(evidence: list[list[float]], labels: list[int]) -> KNeighborsClassifier:
    """Return a fitted classifier that predicts the label of the one nearest session."""
    # A k-d tree partitions the sessions into small leaves, and searches only the nearby leaves.
    model = KNeighborsClassifier(n_neighbors=1, algorithm="kd_tree", leaf_size=8, n_jobs=-1)
    return model.fit(evidence, labels)


def evaluate(labels: Iterable[int], predictions: Iterable[int]) -> tuple[float, float]:
    """Return (sensitivity, specificity): the true positive rate and the true negative rate."""
    pairs = list(zip(labels, predictions, strict=True))
    positives = [int(prediction) for label, prediction in pairs if label == 1]
    negatives = [int(prediction) for label, prediction in pairs if label == 0]
    if not positives or not negatives:
        raise ValueError("a rate is undefined: the test rows need both purchases and non-purchases")
    return positives.count(1) / len(positives), negatives.count(0) / len(negatives)


# ---- Helpers: beyond the assignment, they parse the file however a spreadsheet saved it ----


def parse_float(cell: str) -> float:
    """Parse `cell` as a finite number; a decimal comma, as in "0,2", is accepted."""
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError("expected a finite number")
    return value


@lru_cache  # These columns have few distinct values, so each is parsed only once.
def parse_int(cell: str) -> int:
    """Parse `cell` as a non-negative integer; "3.0" is accepted."""
    value = parse_float(cell)
    if value < 0 or not value.is_integer():
        raise ValueError("expected a non-negative integer")
    return int(value)


@lru_cache
def parse_month(cell: str) -> int:
    """Parse `cell` as 0 for January, up to 11 for December. The data has Feb, but also June."""
    months = "january february march april may june july august september october november december"
    prefix = normalize_name(cell)
    for index, month in enumerate(months.split()):
        if len(prefix) >= 3 and month.startswith(prefix):
            return index
    raise ValueError("expected the name of a month, such as Feb")


@lru_cache
def parse_visitor_type(cell: str) -> int:
    """Parse `cell` as 1 for a returning visitor, and 0 for any other type."""
    if not cell.strip():
        raise ValueError("expected a visitor type, such as Returning_Visitor")
    return int(normalize_name(cell) in ("returningvisitor", "returning"))


@lru_cache
def parse_boolean(cell: str) -> int:
    """Parse `cell` as 1 for TRUE and 0 for FALSE, which Excel writes in its user's language."""
    true = ("true", "yes", "1", "1.0", "1,0", "wahr", "vrai", "verdadero", "verdadeiro", "vero")
    false = ("false", "no", "0", "0.0", "0,0", "falsch", "faux", "falso")
    word = cell.strip().lower()
    if word not in true + false:
        raise ValueError("expected TRUE or FALSE")
    return int(word in true)


def normalize_name(name: str) -> str:
    """Return `name` in lower case, without spaces and punctuation."""
    return "".join(character for character in name.lower() if character.isalnum())


def open_csv(filename: str) -> TextIO:
    """Open `filename` as UTF-8, with or without a byte-order mark, if it is at most 500 MB."""
    if not os.path.exists(filename):
        raise ValueError(f"{filename}: no such file; run `ai50 data` or `make data` to get it")
    if os.path.getsize(filename) > 500e6:
        raise ValueError(f"{filename}: larger than the limit of 500 MB")
    return open(filename, encoding="utf-8-sig", errors="replace")


def read_lines(file: TextIO) -> Iterator[str]:
    """Yield the remaining lines of `file`. Raise ValueError at binary data or an overlong line."""
    while line := file.readline(100_001):
        if len(line) > 100_000:
            raise ValueError(f"{file.name}: a line is over the limit of 100,000 characters")
        if "\0" in line:
            raise ValueError(f'{file.name}: not UTF-8 text; save it as "CSV UTF-8"')
        yield line


def find_header(file: TextIO, names: list[str]) -> tuple[int, str, list[str]]:
    """Skip any title, and return the header's line number, delimiter and normalized names."""
    for line_number, line in enumerate(read_lines(file), 1):
        delimiter = max([",", ";", "\t"], key=line.count)
        cells = next(csv.reader([line.rstrip(",;\t\n")], delimiter=delimiter))
        header = [normalize_name(cell) for cell in cells]
        matches = [name for name in names if normalize_name(name) in header]
        if len(matches) >= 3:  # A title may contain one or two column names.
            invalid_names = [name for name in names if header.count(normalize_name(name)) != 1]
            if invalid_names:
                raise ValueError(f"{file.name}: line {line_number}: "
                                 f"the header lacks or repeats {', '.join(invalid_names)}")
            return line_number, delimiter, header
        if line_number == 100:  # No title is this long.
            break
    raise ValueError(f"{file.name}: found no header, from {names[0]} to {names[-1]}")


def read_rows(file: TextIO, names: list[str]) -> Iterator[tuple[int, Sequence[str]]]:
    """Yield the line number at which each row starts, and its cells in the columns `names`."""
    header_line_number, delimiter, header = find_header(file, names)
    select_cells = itemgetter(*[header.index(normalize_name(name)) for name in names])
    reader = csv.reader(read_lines(file), delimiter=delimiter, skipinitialspace=True)
    line_number = header_line_number + 1
    try:
        for row in reader:
            text = "".join(row)
            if text.strip():
                # After an unclosed quote, one cell contains the rows below it.
                if "\n" in text and text.count(delimiter) >= len(names) - 1:
                    raise ValueError(f"{file.name}: line {line_number}: a quote is not closed")
                if len(row) < len(header) or any(row[len(header):]):
                    raise ValueError(f"{file.name}: line {line_number}: "
                                     f"expected {len(header)} cells, but found {len(row)}")
                yield line_number, select_cells(row)
            line_number = header_line_number + reader.line_num + 1
    except csv.Error:  # Such a cell has exceeded the csv module's size limit.
        raise ValueError(f"{file.name}: line {line_number}: a quote is not closed") from None


def parse_rows(file: TextIO, parsers: dict[str, Callable[[str], float]]) -> Iterator[list[float]]:
    """Yield the values of each row. `parsers` maps each column's name to its parsing function."""
    names, functions = list(parsers), list(parsers.values())
    select_numbers = itemgetter(*[index for index, parse in enumerate(functions)
                                  if parse in (parse_int, parse_float)])
    has_point = has_comma = False
    for line_number, cells in read_rows(file, names):
        # In a file that also has 0.2, the cell 1,234 is ambiguous: 1234 or 1.234.
        numbers = "".join(select_numbers(cells))
        has_point = has_point or "." in numbers
        has_comma = has_comma or "," in numbers
        if has_point and has_comma:
            raise ValueError(f"{file.name}: line {line_number}: the numbers use both points and "
                             "commas; write them all like 1234.5")

        values = []
        try:
            for index, parse in enumerate(functions):
                values.append(parse(cells[index]))
        except ValueError as error:
            raise ValueError(f"{file.name}: line {line_number}: "
                             f"{names[index]} is {cells[index][:40]!r}, {error}") from None
        yield values


@contextmanager
def handle_errors() -> Iterator[None]:
    """Exit with a one-line message on bad input, and silently on Ctrl-C or a broken pipe."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except (OSError, ValueError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    with handle_errors():  # Ours
        main()
