"""Parse the file names that a learning management system (LMS) gives to uploads."""

import re

from ..assignments import Upload

UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
NAME_PATTERNS = {
    # ada_LATE_123_456_nim-1.py: the student's ID, the file's, and -1 or a UUID on a repeated name.
    # An anonymous export has no student name, and may have an ID such as anon_x7Kq2.
    "canvas": rf"(?:(?P<student>.+?)_)??(?:{UUID}_)?(?P<late>LATE_|late_)?"
              rf"(?P<id>\d+|anon_[^\W_]+)_\d+_(?P<stem>.+?)(?:-\d+|-{UUID})*(?P<suffix>\.\w+)",
    # Ada L_123_assignsubmission_file_nim.py, or a directory whose name ends before nim.py
    "moodle": r"(?P<student>.+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<stem>.*)",
    # Nim_ada_attempt_2027-01-04-10-00-00_nim.py. With more underscores, it is unknown where the
    # assignment's title ends, so Student gets the title too and there is no ID.
    "blackboard": r"(?:[^_]+_(?P<id>[^_]+)|(?P<student>.+))_attempt_\d{4}(?:-\d\d){5}_?"
                  r"(?P<stem>.*)",
}


def parse_upload(lms: str, path: str, target: str) -> Upload | None:
    """Return the upload that `path` is or lies in: the outermost below `target`, else its own."""
    names = path.removesuffix("/").split("/")
    target_depth = len(target.split("/"))
    for index in [*range(target_depth, len(names)), *reversed(range(target_depth))]:
        if match := re.fullmatch(NAME_PATTERNS[lms], names[index]):
            fields = match.groupdict("")
            is_upload_itself = index == len(names) - 1
            original_name = fields["stem"] + fields.get("suffix", "")
            student = fields["student"] or (fields["id"] if lms == "blackboard" else "")
            return Upload(student, fields["id"], bool(fields.get("late")),
                          original_name if is_upload_itself else names[-1])
    return None
