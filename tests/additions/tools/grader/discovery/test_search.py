"""The rows of a class, and each Traffic file's README."""

import pytest

from grader.discovery.advice import README_ADVICE
from grader.discovery.search import find_submissions
from grader_support import CORRECT, create_zip, discover_submissions, write_files

MOODLE = "Ada L_12_assignsubmission_file"


@pytest.mark.parametrize("wrapper", [None, "", "Week 4/"], ids=["directory", "zip", "wrapped zip"])
@pytest.mark.parametrize("graded, not_graded, other", [
    ([f"COMP_101_2023100{number}_nim.py" for number in (1, 2, 3)], [], []),
    (["nim.py", "nim(1).py", "nim(2).py"], [], ["plot_nim.py", "marks.xlsx"]),
    (["ada_123_456_nim.py", "ada_LATE_123_789_nim-1.py"], ["ben_124_459_nim.ipynb"],
     ["cy_125_460_essay.pdf"]),
    (["ada/nim.py", "ada/old/nim.py", "ben/a/b/c/d/e/f/g/h/nim.py"], ["cy/"],
     ["cy/a/essay.pdf", "env/pyvenv.cfg", "env/lib/site-packages/nim.py", ".git/nim.py",
      "gtsrb/0/a.ppm"]),
    (["a/Nim.py", "d/shopping.py"], ["c/nim.py.txt", "d/shopping.ipynb", "eve/x.rar"], []),
])
def test_every_submission_gets_a_row(graded, not_graded, other, wrapper, tmp_path):
    files = dict.fromkeys(graded, CORRECT)
    files |= {name: "" for name in not_graded + other if not name.endswith("/")}
    if wrapper is None:
        target, prefix = write_files(tmp_path, files), ""
    else:
        content = create_zip({wrapper + name: files[name] for name in files})
        target, prefix = write_files(tmp_path, {"all.zip": content}) / "all.zip", wrapper
    submissions = discover_submissions(target)
    assert {path: bool(submission.error) for path, submission in submissions.items()} == {
        prefix + name: name in not_graded for name in graded + not_graded}
    assert [path.rpartition("/")[2] for path in find_submissions(target).other_paths] == sorted(
        name for name in other if "/" not in name)


def test_zip_files_with_similar_names_keep_all_their_submissions(tmp_path):
    inner = create_zip({"nim/nim.py": ""})
    write_files(tmp_path, {"CS50_2027_101_nim.zip": inner, "CS50_2027_102_nim.zip": inner,
                           "x_123_456_nim.py": CORRECT, "x_123_457_old.zip": inner})
    paths = list(discover_submissions(tmp_path))
    assert paths == list(discover_submissions(tmp_path, "canvas")) == [
        "CS50_2027_101_nim.zip/nim/nim.py", "CS50_2027_102_nim.zip/nim/nim.py", "x_123_456_nim.py",
        "x_123_457_old.zip/nim/nim.py"]


def test_lms_adds_one_row_for_a_student_who_sent_no_code(tmp_path):
    write_files(tmp_path, {"ada_123_456_nim.py": CORRECT, "ada_123_457_notes.pdf": "",
                           "cy_125_460_essay.pdf": "", "cy_125_461_more.pdf": ""})
    assert {path: (submission.error, submission.note)
            for path, submission in discover_submissions(tmp_path, "canvas").items()} == {
        "ada_123_456_nim.py": ("", ""),
        "cy_125_460_essay.pdf": ("Found no shopping.py, nim.py or traffic.py.", "")}


@pytest.mark.parametrize("lms, code_path, readme_path, is_paired, has_advice", [
    ("", "ada/traffic.py", "ada/README.md", True, False),
    ("", "ada/traffic.py", "ada/readme.md", False, True),
    ("", "ada/traffic.py", "ben/README.md", False, True),
    ("", "ada_123_456_traffic.py", "ada_123_457_README.md", False, False),
    ("canvas", "ada_123_456_traffic.py", "ada_123_457_README-1.md", True, False),
    ("canvas", "ada_123_456_traffic.py", "ada_124_457_README.md", False, True),
    ("moodle", f"{MOODLE}_traffic.py", f"{MOODLE}_README.md", True, False),
    ("blackboard", "HW_ada_attempt_2027-01-04-10-00-00_traffic.py",
     "HW_ada_attempt_2027-01-05-10-00-00_README.md", True, False),
])
def test_readme_is_paired_or_advised(lms, code_path, readme_path, is_paired, has_advice, tmp_path):
    write_files(tmp_path, {code_path: CORRECT, readme_path: "write-up"})
    expected = (b"write-up" if is_paired else None, (README_ADVICE,) if has_advice else ())
    in_class = discover_submissions(tmp_path, lms)[code_path]
    [alone] = discover_submissions(tmp_path / code_path, lms).values()
    assert (in_class.readme, in_class.advice) == (alone.readme, alone.advice) == expected
