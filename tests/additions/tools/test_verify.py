"""`make test`, in a copy of the project that holds someone else's files."""

import shutil
from importlib.util import find_spec

import pytest

from common.paste import paste_answers
from grader.assignments import ASSIGNMENTS
from grader_support import FLOOR_EDIT, edit_plain, write_files
from support import ROOT, run_script

TRAFFIC_VERDICT = "passed" if find_spec("tensorflow") else "not graded"


def verify_clone(directory, sources):
    """Run tools/verify.py in a copy without data, with `sources` by assignment in place of ours."""
    shutil.copytree(ROOT, directory, dirs_exist_ok=True, ignore=shutil.ignore_patterns(
        ".*", "build", "additions", "gtsrb*", "synthetic*", "*.npz", "*.csv"))
    write_files(directory, {f"{name}/{name}.py": source for name, source in sources.items()})
    return run_script(directory / "tools" / "verify.py")


def read_ours(name):
    return (ROOT / name / f"{name}.py").read_text("utf-8")


@pytest.mark.parametrize("get_source", [
    read_ours, edit_plain, lambda name: paste_answers(name, edit_plain(name), read_ours(name)),
], ids=["ours", "whole files", "function bodies"])
def test_correct_files_pass(get_source, tmp_path):
    process = verify_clone(tmp_path, {name: get_source(name) for name in ASSIGNMENTS})
    assert process.stdout.splitlines()[-1] == (
        "The worked examples passed; shopping/shopping.py passed; nim/nim.py passed; "
        f"traffic/traffic.py {TRAFFIC_VERDICT}.")
    assert process.returncode == 0


def test_wrong_and_unwritten_functions_get_the_graders_report(tmp_path):
    stub = "return KNeighborsClassifier(n_neighbors=1).fit(evidence, labels)"
    process = verify_clone(tmp_path, {
        "nim": edit_plain("nim", *FLOOR_EDIT),
        "shopping": edit_plain("shopping", stub, "raise NotImplementedError")})
    assert process.returncode == 1
    assert "\n  train_model: not written yet\n" in process.stdout
    assert "\nFix first: best_future_reward (is negative when" in process.stdout
