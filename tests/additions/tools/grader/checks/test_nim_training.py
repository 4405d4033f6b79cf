"""The training run of Nim's checks."""

import re

from grader_support import edit_plain, grade_source


def test_slow_training_is_cut_short_and_passes():
    # From its 100th game on, the submission's clock runs a minute ahead.
    source = edit_plain("nim", "        game, last =", (
        "        if i == 99: time.monotonic = lambda now=time.monotonic: now() + 60\n"
        "        game, last ="))
    grade = grade_source("nim", source)
    [measurement] = [result.measurement for result in grade.results if result.measurement]
    assert grade.verdict == "passed"
    assert re.fullmatch(r"After 100 games \(all that it could play in 10 seconds\), the AI plays "
                        r"\d+ of the 335 winning positions correctly\.", measurement)
