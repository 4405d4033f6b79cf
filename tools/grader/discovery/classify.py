"""Decide whether one file is a submission, from its own name and content alone."""

import re
from posixpath import basename

from ..assignments import ASSIGNMENTS, Assignment, Submission
from .walk import Entry, format_read_error

MAX_FILE_BYTES = 10**6
CONVERSION_REMEDIES = {
    ".ipynb": "Export it: in Jupyter, choose File > Save and Export Notebook As > Executable "
              "Script; in Colab, File > Download > Download .py.",
    ".py.txt": "Rename it.",
}


def classify_entry(entry: Entry) -> Submission | None:
    """Return the submission that `entry` is, or None."""
    if entry.error:
        return Submission(entry.path, error=entry.error, is_table_only=True)
    name = basename(entry.path)
    lower_name = name.lower()
    # A student's name may contain an assignment's, so the last one mentioned comes first.
    mentioned = sorted((ASSIGNMENTS[word] for word in ASSIGNMENTS if word in lower_name),
                       key=lambda assignment: -lower_name.rindex(assignment.name))
    if mentioned and lower_name.endswith(".py"):
        return classify_python_file(entry, mentioned)
    for suffix, remedy in CONVERSION_REMEDIES.items():
        for assignment in mentioned:
            if lower_name.endswith(suffix) and assignment.name in re.findall("[a-z]+", lower_name):
                return Submission(entry.path, assignment, error=(
                    f"check50 needs a Python file named {assignment.filename}. {remedy}"))
    return None


def classify_python_file(entry: Entry, mentioned: list[Assignment]) -> Submission | None:
    """Return a submission to the one of the `mentioned` assignments that the file implements."""
    try:
        with entry.open_file() as file:
            source = file.read(MAX_FILE_BYTES + 1)
    except Exception as error:  # Each compression method has exceptions of its own.
        return Submission(entry.path, mentioned[0], error=format_read_error(error))

    # A regular expression also finds the functions of a file that has a syntax error.
    defined = {name.decode() for name in re.findall(rb"(?m)^[ \t]*def[ \t]+(\w+)", source)}
    assignment = max(mentioned, key=lambda candidate: len(defined & candidate.signatures.keys()))
    has_exact_name = basename(entry.path) == assignment.filename
    if not has_exact_name and not defined & assignment.signatures.keys():
        return None
    if len(source) > MAX_FILE_BYTES:
        return Submission(entry.path, assignment, error="It is over the size limit of 1 MB.")
    note = "" if has_exact_name else f"check50 needs the file name {assignment.filename}."
    return Submission(entry.path, assignment, source, note=note)
