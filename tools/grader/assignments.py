"""The three assignments, and a submission to one of them."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

README_NAME = "README.md"


class Assignment(NamedTuple):
    """What the course and its check50 servers fix for one assignment."""

    name: str
    signatures: dict[str, tuple[str, ...]]  # The parameters of each function that a student writes
    libraries: tuple[str, ...] = ()  # The modules that the starter file imports
    has_data: bool = True  # Whether check50 passes it a data path, relative to the directory
    has_readme: bool = False
    server_python: tuple[int, int] = (3, 15)

    @property
    def filename(self) -> str:
        """The only file name that check50 accepts."""
        return f"{self.name}.py"


ASSIGNMENTS = {
    "shopping": Assignment("shopping", {
        "load_data": ("filename",),
        "train_model": ("evidence", "labels"),
        "evaluate": ("labels", "predictions"),
    }, libraries=("sklearn",)),
    "nim": Assignment("nim", {
        "get_q_value": ("self", "state", "action"),
        "update_q_value": ("self", "state", "action", "old_q", "reward", "future_rewards"),
        "best_future_reward": ("self", "state"),
        "choose_action": ("self", "state", "epsilon=True"),
    }, has_data=False),
    "traffic": Assignment("traffic", {
        "load_data": ("data_dir",),
        "get_model": (),
    }, libraries=("cv2", "tensorflow", "sklearn"), has_readme=True, server_python=(3, 14)),
}


class Upload(NamedTuple):
    """What a learning management system (LMS) encodes in a file name."""

    student: str
    student_id: str
    is_late: bool
    original_name: str

    @property
    def student_key(self) -> tuple[str, str]:
        """What all the uploads of one student have in common."""
        return self.student, self.student_id


class Submission(NamedTuple):
    """A file to grade or, if `error` is set, a path that cannot be graded."""

    path: str  # Absolute, through any zip file. A directory's ends in a slash.
    assignment: Assignment | None = None
    source: bytes = b""
    readme: bytes | None = None
    error: str = ""
    is_table_only: bool = False  # Possibly nobody's work, so it counts only in a class's table
    note: str = ""
    advice: tuple[str, ...] = ()  # About the directory, which the checks cannot see
    upload: Upload | None = None

    def copy_to(self, directory: Path) -> None:
        """Write into `directory` the files that the course's servers would receive."""
        assert self.assignment
        (directory / self.assignment.filename).write_bytes(self.source)
        if self.readme is not None:
            (directory / README_NAME).write_bytes(self.readme)


def format_missing_library(module_name: str) -> str:
    """Return the end of a sentence about a library that is not installed, with the remedy."""
    if module_name in ("tensorflow", "keras"):
        return ("needs TensorFlow, which is not installed. It has no build for Python 3.15, so "
                "use Python 3.14, and there run: pip install tensorflow")
    package = {"sklearn": "scikit-learn", "cv2": "opencv-python-headless"}.get(module_name)
    return f"needs {module_name}, which is not installed. Run: pip install {package or module_name}"


def is_class(submissions: Iterable[Submission]) -> bool:
    """Return whether some assignment has more than one of `submissions`."""
    names = [submission.assignment.name for submission in submissions
             if submission.assignment and not submission.is_table_only]
    return len(set(names)) < len(names)
