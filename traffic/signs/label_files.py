"""Read a CSV file of image names and categories, such as GTSRB's GT-final_test.csv."""

import csv
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

MAX_FILE_MEGABYTES = 50
SAMPLE_SIZE = 200  # The number of rows that determine the image directory


class LabelRow(NamedTuple):
    """A data row of a label file."""

    line_number: int
    filename: str
    category: int


def list_labelled_files(label_path: Path) -> Iterator[tuple[str, int]]:
    """Yield the image path and the category in each row of the file at `label_path`."""
    filenames = [row.filename for row in islice(parse_rows(label_path), SAMPLE_SIZE)]
    if not filenames:
        raise ValueError(f"{label_path}: expected a CSV header with the columns ClassId and "
                         "Filename (or Path), and rows below it")
    directory = find_image_directory(label_path, filenames)
    for line_number, filename, category in parse_rows(label_path):
        path = os.path.join(directory, filename)
        if not os.path.isfile(path):
            raise ValueError(f"{label_path}: line {line_number}: no image {filename!r} in "
                             f"{directory}")
        yield path, category


def parse_rows(label_path: Path) -> Iterator[LabelRow]:
    """Yield each row below the header. Lines above the header and empty rows are ignored."""
    if label_path.stat().st_size > MAX_FILE_MEGABYTES * 1e6:
        raise ValueError(f"{label_path}: larger than the limit of {MAX_FILE_MEGABYTES} MB")
    header: list[str] = []
    delimiter = ";"
    with label_path.open(encoding="utf-8-sig", errors="replace") as file:
        for line_number, line in enumerate(file, 1):
            try:
                if not header:
                    delimiter = max(";,\t", key=line.count)
                    header = parse_header(split_line(line, delimiter))
                elif any(cells := split_line(line, delimiter)):
                    yield LabelRow(line_number, *parse_cells(header, cells))
            except (csv.Error, ValueError) as error:
                raise ValueError(f"{label_path}: line {line_number}: {error}") from None


def split_line(line: str, delimiter: str) -> list[str]:
    """Return the cells of one line, so that an unmatched quote cannot consume later rows."""
    if "\0" in line:
        raise ValueError("contains null bytes, so the file is UTF-16 or binary; "
                         'save it as "CSV UTF-8"')
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def parse_header(cells: list[str]) -> list[str]:
    """Return `cells` as normalized column names, or [] if a required column is missing."""
    names = ["".join(filter(str.isalnum, cell)).lower() for cell in cells]
    return names if "classid" in names and {"filename", "path"} & set(names) else []


def parse_cells(header: list[str], cells: list[str]) -> tuple[str, int]:
    """Return the file name and the category in a row's `cells`; "3.0" is accepted for 3."""
    row = dict(zip(header, cells, strict=False))
    filename, class_id = row.get("path") or row.get("filename", ""), row.get("classid", "")
    if not class_id.removesuffix(".0").isdecimal():
        raise ValueError(f"ClassId is {class_id[:40]!r}, expected a number")
    return filename.replace("\\", "/"), int(class_id.removesuffix(".0"))


def find_image_directory(label_path: Path, filenames: list[str]) -> str:
    """Return the directory, `label_path`'s own or one below it, that has most of `filenames`."""
    def count_matches(directory: str) -> int:
        return sum(os.path.isfile(os.path.join(directory, filename)) for filename in filenames)

    root = str(label_path.parent)
    if count_matches(root):
        return root
    counts = {directory: count_matches(directory) for directory, _, _ in os.walk(root)}
    max_count = max(counts.values())
    best = sorted(directory for directory, count in counts.items() if count == max_count)
    if len(best) > 1 and max_count:
        raise ValueError(f"{label_path}: its images could be those in {best[0]} or in {best[1]}; "
                         "move it into the correct directory")
    return best[0]
