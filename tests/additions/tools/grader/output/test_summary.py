"""A grade's cells."""

import pytest

from grader.output.summary import summarise_grade
from grader_support import FLOOR_EDIT, GET_Q_VALUE, edit_plain, grade_source


@pytest.mark.parametrize("name, edits, check_count, score", [
    ("nim", (), "18 of 18", "100"),
    ("nim", ('print("Your Turn")', 'prnt("Your Turn")'), "17 of 18", "80"),
    ("nim", ("[1, 3, 5, 7]", "[2, 3]"), "16 of 18, 1 waiting", "80"),
    ("nim", (GET_Q_VALUE, "return self.q[tuple(state), action]"), "15 of 18, 2 waiting", "60"),
    ("nim", (*FLOOR_EDIT, "self.alpha * (", "0.5 * ("), "14 of 18, 2 waiting", "40"),
    ("shopping", ("n_neighbors=1", "n_neighbors=3"), "11 of 14, 2 waiting", "50"),
    ("shopping", ("TEST_SIZE = 0.4", "TEST_SIZE = 0.3"), "14 of 14", "100"),
])
def test_score_is_the_percentage_of_parts_that_pass(name, edits, check_count, score):
    cells = summarise_grade(grade_source(name, edit_plain(name, *edits)))
    assert (cells["Checks passed"], cells["Score"]) == (check_count, score)


def test_submission_that_is_not_graded_has_no_score():
    cells = summarise_grade(grade_source("nim", "raise OSError(28, 'Disk full')"))
    assert (cells["Verdict"], cells["Checks passed"], cells["Score"]) == ("not graded", "", "")
