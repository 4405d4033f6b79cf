"""The CSV file of a class's grades. A run changes only the rows whose Path it has graded."""

from copy import deepcopy
from pathlib import Path

from filelock import FileLock

from common.terminal import escape_unprintable

from ..results import Grade
from .csv_table import CsvTable, escape_formula, read_table
from .files import (
    check_writable,
    find_unused_path,
    format_relative_path,
    strip_leading_dots,
    write_atomically,
)
from .summary import summarise_grade

HEADINGS = ["Submission", "Verdict", "Checks passed", "Fix first", "Details", "Path", "Score",
            "Parts passed"]
ALTERNATIVE_SCORE_HEADING = "Score (ai50)"  # For a table in which Score is the teacher's column
LOCK_TIMEOUT_SECONDS = 60


class Gradebook:
    """Saves grades into the table at `path`, which a teacher or another run may also change."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.directory = path.resolve().parent
        if path.is_dir() or not self.directory.is_dir():
            raise ValueError(f"{path}: expected a file name, in a directory that exists")
        check_writable(self.directory)
        self.lock = FileLock(self.directory / f".{path.resolve().name}.lock", LOCK_TIMEOUT_SECONDS)
        self.table = CsvTable([HEADINGS.copy()])  # As last read or written
        self.grades: dict[str, Grade] = {}  # All of this run's, by their Path
        self.unsaved_paths: set[str] = set()
        self.added_paths: set[str] = set()  # Those whose row this run has added
        self.change_messages: list[str] = []  # Only of changes that were saved
        self.error = ""  # Why the latest save failed
        with self.lock:
            self.reload_table()

    def reload_table(self) -> None:
        """Read the file again. If it has vanished, keep the rows that it had."""
        if self.path.exists() and self.path.stat().st_size:
            try:
                self.path.open("r+b").close()
            except PermissionError:
                raise ValueError(f"{self.path}: cannot be written. If a spreadsheet has it open, "
                                 "close it first") from None
            self.table = read_table(self.path)

    def save_grades(self, grades: list[Grade]) -> None:
        """Save `grades`, and any that an earlier call could not. A failure is kept in `error`."""
        for grade in grades:
            path = format_relative_path(grade.submission.path, self.directory).strip()
            self.grades[path] = grade
            self.unsaved_paths.add(path)
        try:
            with self.lock:
                self.reload_table()
                table, messages = self.merge_grades()
                write_atomically(self.path, table.encode_csv())
        except (OSError, ValueError) as error:
            self.error = str(error)
        else:
            self.table, self.unsaved_paths, self.error = table, set(), ""
            self.change_messages += messages

    def finish_saving(self) -> None:
        """Save once more and, if that fails, write the table under another name."""
        self.save_grades([])
        if self.error:
            copy_path = find_unused_path(self.directory, f"{self.path.stem}-new", self.path.suffix)
            try:
                write_atomically(copy_path, self.merge_grades()[0].encode_csv())
                self.error += f". This run's results are in {copy_path.name}, beside it"
            except OSError:
                self.error += f". It lacks {len(self.unsaved_paths)} of this run's results"

    def merge_grades(self) -> tuple[CsvTable, list[str]]:
        """Return a copy of the table with this run's grades, and a message for each change."""
        table, messages = deepcopy(self.table), []
        # "Parts passed" is always added with our Score, so a Score without it is the teacher's.
        if table.find_column("Score") is not None and table.find_column("Parts passed") is None:
            table.add_column(ALTERNATIVE_SCORE_HEADING)
            messages.append(f"{self.path} already has a column Score, so the grader's scores are "
                            f"in the column {ALTERNATIVE_SCORE_HEADING}.")
        for heading in HEADINGS:
            table.add_column(heading)

        row_indices = table.index_rows("Path")
        for path, grade in self.grades.items():
            if path not in row_indices:
                self.added_paths.add(path)
                row_index = row_indices[path] = len(table.rows)
                table.rows.append([])
                table.set_cell(row_index, "Submission", strip_leading_dots(path))
                table.set_cell(row_index, "Path", path)
                update_row(table, row_index, grade)
            elif path in self.unsaved_paths:
                messages += update_row(table, row_indices[path], grade)

        # Grades arrive in no fixed order, so sort the new rows among themselves.
        indices = [row_indices[path] for path in sorted(self.added_paths)]
        sorted_rows = [table.rows[index] for index in indices]
        for index, row in zip(sorted(indices), sorted_rows, strict=True):
            table.rows[index] = row
        return table, messages


def update_row(table: CsvTable, row_index: int, grade: Grade) -> list[str]:
    """Write `grade` into a row, move replaced cells to Earlier, and describe a changed mark."""
    cells = summarise_grade(grade)
    score_heading = "Score"
    if table.find_column(ALTERNATIVE_SCORE_HEADING) is not None:
        score_heading = ALTERNATIVE_SCORE_HEADING
        cells[score_heading] = cells.pop("Score")

    replaced = {}
    for heading, text in cells.items():
        old_text = table.get_cell(row_index, heading)
        if old_text and escape_formula(old_text) != escape_formula(text):
            replaced[heading] = old_text
        table.set_cell(row_index, heading, text)
    if replaced:
        history = [f"{heading}: {old_text}" for heading, old_text in replaced.items()]
        history.append(table.get_cell(row_index, "Earlier"))
        table.set_cell(row_index, "Earlier", " | ".join(filter(None, history)))

    if upload := grade.submission.upload:
        upload_cells = {"Student": upload.student, "ID": upload.student_id,
                        "Late": "yes" if upload.is_late else ""}
        for heading, text in upload_cells.items():
            table.add_column(heading)
            if not table.get_cell(row_index, heading):  # A teacher may have typed in it.
                table.set_cell(row_index, heading, escape_unprintable(text))

    name = table.get_cell(row_index, "Submission")
    return [f"Changed: {name} was {replaced[heading]!r}, and is now {cells[heading]!r}."
            for heading in ("Verdict", score_heading) if heading in replaced][:1]
