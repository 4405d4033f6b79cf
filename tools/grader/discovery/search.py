"""Find every submission below a path. No file's name ever removes another's submission."""

import functools
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path, PurePosixPath
from posixpath import basename, dirname
from typing import NamedTuple

from ..assignments import README_NAME, Submission
from .advice import README_ADVICE, get_file_limit_advice
from .classify import MAX_FILE_BYTES, classify_entry
from .lms import parse_upload
from .walk import is_inside, walk_entries

NO_SUBMISSION = "no shopping.py, nim.py or traffic.py"
ENVIRONMENT_MARKERS = "pyvenv.cfg", "conda-meta/"


class Discovery(NamedTuple):
    """What a path holds."""

    submissions: list[Submission]  # Sorted by path, which is unique
    other_paths: list[str]  # The top-level files that are no submission


def find_submissions(target: Path, excluded: Collection[Path] = (), lms: str = "") -> Discovery:
    """Return the submissions at or below `target`. The `excluded` paths are this run's outputs."""
    root = target.resolve().as_posix()
    output_paths = {path.resolve().as_posix() for path in excluded}
    submissions, paths, readmes = [], [], dict[str, bytes]()
    for entry in walk_entries(Path(root)):
        if entry.path.lower().endswith(".md") and "readme" in basename(entry.path).lower():
            with suppress(Exception), entry.open_file() as file:  # No check reads its content.
                readmes[entry.path] = file.read(MAX_FILE_BYTES)
        if is_inside(entry.path, root) or entry.error:
            paths.append(entry.path)
            if submission := classify_entry(entry):
                submissions.append(submission)
    if not any(submission.assignment for submission in submissions):
        if submissions:
            raise ValueError(f"{submissions[0].path}: {submissions[0].error}")
        problem = f"holds {NO_SUBMISSION}" if target.exists() else "no such file or directory"
        raise ValueError(f"{target}: {problem}")

    unclaimed = [path for path in list_unclaimed_paths(root, paths, submissions)
                 if path.removesuffix("/") not in output_paths]
    submissions += [create_empty_submission(path) for path in unclaimed if path.endswith("/")]
    other_paths = [path for path in unclaimed if not path.endswith("/")]
    if lms:
        submissions, other_paths = add_uploads(submissions, other_paths, lms, root)
    submissions = add_directory_context(submissions, readmes, lms, root)
    return Discovery(number_duplicates(submissions), other_paths)


def create_empty_submission(path: str) -> Submission:
    """Return the row for a directory or an upload that holds no code."""
    return Submission(path, error=f"Found {NO_SUBMISSION}.", is_table_only=True)


def list_unclaimed_paths(root: str, paths: list[str], submissions: list[Submission]) -> list[str]:
    """Return the top-level `paths` that hold none of `submissions`, and are no environment.

    A directory that only wraps the class is looked through.
    """
    prefix = f"{root.removesuffix('/')}/"

    def list_top_level(nested_paths: list[str]) -> set[str]:
        return {prefix + "".join(path.removeprefix(prefix).partition("/")[:2])
                for path in nested_paths if path.startswith(prefix) and path != prefix}

    top_level = list_top_level(paths)
    claimed = list_top_level([submission.path for submission in submissions])
    all_paths = set(paths)
    unclaimed = sorted(path for path in top_level - claimed
                       if not any(path + marker in all_paths for marker in ENVIRONMENT_MARKERS))
    directories = {path for path in top_level if path.endswith("/")}
    if len(directories) == 1 and claimed == directories:
        return unclaimed + list_unclaimed_paths(directories.pop(), paths, submissions)
    return unclaimed


def add_uploads(submissions: list[Submission], other_paths: list[str], lms: str,
                root: str) -> Discovery:
    """Add what `lms` says of each submission, and a row for each student who sent no code."""
    annotated = []
    for submission in submissions:
        upload = parse_upload(lms, submission.path, root)
        if upload and submission.assignment and (
                upload.original_name == submission.assignment.filename):
            submission = submission._replace(note="")
        annotated.append(submission._replace(upload=upload))

    students = {submission.upload.student_key for submission in annotated if submission.upload}
    remaining_paths = []
    for path in other_paths:
        upload = parse_upload(lms, path, root)
        if upload and upload.student_key not in students:
            students.add(upload.student_key)
            annotated.append(create_empty_submission(path)._replace(upload=upload))
        else:
            remaining_paths.append(path)
    return Discovery(annotated, remaining_paths)


def add_directory_context(submissions: list[Submission], readmes: dict[str, bytes], lms: str,
                          root: str) -> list[Submission]:
    """Give each of `submissions` its README and its advice, and mark companion notebooks."""
    uploaded_readmes = {upload.student_key: content for path, content in readmes.items()
                        if lms and (upload := parse_upload(lms, path, root))
                        and upload.original_name == README_NAME}
    # A renamed README, such as ada_README.md, may be that of any submission beside or below it.
    unpaired_directories = {PurePosixPath(path).parent for path in readmes
                            if basename(path).lower() != README_NAME.lower()}
    gradable = {(dirname(submission.path), submission.assignment.name)
                for submission in submissions if submission.assignment and not submission.error}
    get_directory_advice = functools.cache(get_file_limit_advice)

    def add_context(submission: Submission) -> Submission:
        assignment, upload = submission.assignment, submission.upload
        directory = dirname(submission.path)
        if not assignment:
            return submission
        if submission.error:
            is_companion = (directory, assignment.name) in gradable and (
                not submission.path.lower().endswith(".py"))
            return submission._replace(is_table_only=is_companion)

        readme, advice = None, []
        if assignment.has_readme:
            readme = readmes.get(f"{directory}/{README_NAME}")
            if upload:
                readme = uploaded_readmes.get(upload.student_key, readme)
            may_have_readme = not upload and not unpaired_directories.isdisjoint(
                PurePosixPath(submission.path).parents)
            if readme is None and not may_have_readme:
                advice.append(README_ADVICE)
        if basename(submission.path) == assignment.filename:
            advice.append(get_directory_advice(directory))
        return submission._replace(readme=readme, advice=tuple(filter(None, advice)))

    return list(map(add_context, submissions))


def number_duplicates(submissions: list[Submission]) -> list[Submission]:
    """Sort `submissions`, and number any path that a zip file holds more than once."""
    counts = Counter[str]()
    numbered = []
    for submission in sorted(submissions, key=lambda submission: submission.path):
        counts[submission.path] += 1
        if (count := counts[submission.path]) > 1:
            submission = submission._replace(path=f"{submission.path} ({count})")
        numbered.append(submission)
    return numbered
