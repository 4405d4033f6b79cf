"""The `ai50` command."""

import os
import sys
from importlib.util import find_spec

import pytest

import cli
from support import call_main, run_script


@pytest.fixture(autouse=True)
def restore_module_path(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_every_command_has_help_with_an_example(command, capsys):
    if cli.COMMANDS[command][0].startswith("traffic") and not find_spec("cv2"):
        pytest.skip("needs OpenCV")
    assert call_main(cli, command, "--help") == 0
    assert "example: " in capsys.readouterr().out


def test_unknown_command_lists_the_commands():
    assert call_main(cli, "shop") == (
        "Error: no command 'shop'; choose from test, check, shopping, compare, nim, audit, "
        "traffic, experiments, predict, evaluate, data")


@pytest.mark.parametrize("command, output_start", [
    ("shopping synthetic.csv", "Correct: "), ("audit --games 10", "Trained on 10"),
])
def test_shopping_and_nim_need_no_tensorflow_or_opencv(command, output_start, synthetic_csv,
                                                       tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys; sys.modules.update(cv2=None, tensorflow=None, keras=None)")
    process = run_script("tools/cli.py", *command.split(), cwd=synthetic_csv.parent,
                         env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert (process.returncode, process.stderr) == (0, "")
    assert process.stdout.startswith(output_start)


@pytest.mark.parametrize("command, name, student_command", [
    ("shopping", "shopping.py", "python shopping.py shopping.csv"),
    ("compare", "shopping.py", "python shopping.py shopping.csv"),
    ("nim", "nim.py", "python play.py"),
    ("audit", "nim.py", "ai50 audit --solution nim.py"),
    ("traffic", "traffic.py", "python traffic.py gtsrb"),
])
def test_model_answer_is_announced_beside_a_students_file(command, name, student_command, tmp_path,
                                                          monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("runpy.run_module", lambda *arguments, **keywords: None)
    call_main(cli, command, "data")
    assert capsys.readouterr().err == ""
    (tmp_path / name).touch()
    call_main(cli, command, "data")
    assert capsys.readouterr().err == (
        f"This runs ai50's {name}, not the one in this directory. For yours: {student_command}\n")
