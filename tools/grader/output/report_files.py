"""Write one report file for each submission."""

import hashlib
import re
from pathlib import Path

from ..results import Grade
from .files import (
    check_writable,
    find_unused_path,
    format_relative_path,
    strip_leading_dots,
    write_atomically,
)
from .report import format_report


class ReportWriter:
    """Saves reports in `directory`, and archives each one that it replaces."""

    def __init__(self, directory: Path) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        check_writable(directory)
        self.directory = directory
        self.errors: list[str] = []

    def save_grades(self, grades: list[Grade]) -> None:
        """Write the report of each of `grades`. A failure is added to `errors`."""
        for grade in grades:
            try:
                self.write_report(grade)
            except OSError as error:
                self.errors.append(str(error))

    def write_report(self, grade: Grade) -> None:
        """Write the report of `grade`, with every failure explained."""
        path = format_relative_path(grade.submission.path, self.directory.resolve().parent)
        report_path = self.directory / format_report_name(path)
        report = format_report(strip_leading_dots(path), grade, explain_all=True) + "\n"
        if report_path.exists():
            if report_path.read_text("utf-8", "replace") == report:
                return
            archive_report(report_path)
        write_atomically(report_path, report.encode())


def format_report_name(relative_path: str) -> str:
    """Return a file name that every system accepts, for the report on `relative_path`.

    The hash separates the paths that a file name cannot, such as JLee and jlee.
    """
    words = "_".join(re.findall(r"\w+", relative_path.removesuffix(".py")))
    digest = hashlib.sha256(relative_path.removesuffix("/").encode("ascii", "backslashreplace"))
    return f"{words.encode()[-150:].decode(errors='ignore')}-{digest.hexdigest()[:6]}.txt"


def archive_report(report_path: Path) -> None:
    """Copy the report at `report_path` into the directory `earlier`, under an unused name."""
    archive_directory = report_path.with_name("earlier")
    archive_directory.mkdir(exist_ok=True)
    write_atomically(find_unused_path(archive_directory, report_path.stem, report_path.suffix),
                     report_path.read_bytes())
