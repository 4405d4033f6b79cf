"""Our answers work in the plain solution's given code, and its answers in ours."""

import ast
import random
import shutil

import pytest

from common.paste import paste_answers
from grader.assignments import ASSIGNMENTS
from support import PLAIN_DIRECTORY, ROOT, call_main, load_module

pytestmark = pytest.mark.parametrize("answers_are_ours", [True, False])


def read_sources(name, answers_are_ours):
    """Return the source of the answers, and that of the given code."""
    ours, plain = (path.read_text("utf-8")
                   for path in (ROOT / name / f"{name}.py", PLAIN_DIRECTORY / f"{name}.py"))
    return (ours, plain) if answers_are_ours else (plain, ours)


def load_pasted(name, answers_are_ours, directory):
    return load_module(directory / f"{name}.py",
                       paste_answers(name, *read_sources(name, answers_are_ours)))


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_paste_replaces_the_answers_and_keeps_the_given_functions(name, answers_are_ours):
    def dump_functions(source):
        return {node.name: ast.dump(node) for node in ast.walk(ast.parse(source))
                if isinstance(node, ast.FunctionDef) and node.name != "__init__"}

    answer_source, given_source = read_sources(name, answers_are_ours)
    answers = dump_functions(answer_source)
    expected = dump_functions(given_source) | {
        function: answers[function] for function in ASSIGNMENTS[name].signatures}
    actual = dump_functions(paste_answers(name, answer_source, given_source))
    assert {function: actual[function] for function in expected} == expected


def test_pasted_shopping_prints_four_figures(answers_are_ours, synthetic_csv, tmp_path, capsys):
    assert call_main(load_pasted("shopping", answers_are_ours, tmp_path), synthetic_csv) == 0
    assert [line.partition(":")[0] for line in capsys.readouterr().out.splitlines()] == [
        "Correct", "Incorrect", "True Positive Rate", "True Negative Rate"]


def test_pasted_nim_learns_to_leave_the_last_object(answers_are_ours, tmp_path):
    random.seed(0)
    agent = load_pasted("nim", answers_are_ours, tmp_path).train(2000)
    assert agent.choose_action([0, 0, 0, 2], epsilon=False) == (3, 1)


def test_pasted_traffic_trains_and_saves(answers_are_ours, synthetic_signs, tmp_path, capsys):
    module = load_pasted("traffic", answers_are_ours, tmp_path)
    module.NUM_CATEGORIES, module.EPOCHS = 2, 1
    for category, sign in enumerate(["14", "17"]):
        shutil.copytree(synthetic_signs / sign, tmp_path / "signs" / str(category))
    assert call_main(module, tmp_path / "signs", tmp_path / "model.keras") == 0
    assert capsys.readouterr().out.endswith(f"Model saved to {tmp_path / 'model.keras'}.\n")
