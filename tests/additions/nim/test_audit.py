"""audit.py: its report, its plot, and --solution."""

import os
import re
import shutil

import pytest

import audit
import nim
import solver
from support import PLAIN_DIRECTORY, ROOT, call_main, run_script

PLAIN_SOURCE = (PLAIN_DIRECTORY / "nim.py").read_text()
APPENDED_LINE_NUMBER = PLAIN_SOURCE.count("\n") + 1
GET_Q_VALUE = "return self.q.get((tuple(state), action), 0)"  # On line 45
EXIT_MESSAGE = "sys.exit() ended the audit; remove the call"
HINT = "run `ai50 test` for a hint"


@pytest.fixture
def audit_source(tmp_path):
    """Provide a function that audits `source` as a student's nim.py, and returns the status."""
    def write_and_audit(source, *options):
        (tmp_path / "nim.py").write_text(source)
        return call_main(audit, "--seed", 0, "--games", 100, "--solution", tmp_path / "nim.py",
                         *options)

    return write_and_audit


def test_main_prints_the_demo_and_the_report(capsys):
    assert call_main(audit, "--seed", 0, "--demo") == 0
    output = capsys.readouterr().out
    assert output.startswith("A demonstration, from 1-3-5-7:\n")
    assert output.endswith("""\
  Perfect play took the last object, and loses.

Trained on 10,000 games; 2,375 values learned.
Winning positions played correctly: 329 of 335
Wrong in: 1-2-3-5, 1-2-3-6, 1-2-3-7, 1-2-4-2, 1-2-4-4 and 1 more

Wins in 1,000 games     moving first  moving second
against random play           100.0%         100.0%
against perfect play            0.0%         100.0%
With perfect play on both sides, the first player loses 1-3-5-7.
""")


def test_main_lists_all_mistakes_when_there_are_few(capsys):
    assert call_main(audit, "--games", 0, "--piles", 3) == 0
    assert "correctly: 1 of 2\nWrong in: 3\n" in capsys.readouterr().out


def test_piles_scales_the_game_count_and_announces_long_training(capsys):
    assert call_main(audit, "--piles", 4, 6, 9, "--seed", 0) == 0
    output, progress = capsys.readouterr()
    assert "against perfect play          100.0%" in output
    assert progress == "Training on 53,200 games...\n"


def test_main_reports_an_invalid_game_count_without_a_source_location():
    assert call_main(audit, "--games", -1) == (
        "Error: the number of games must be a non-negative integer, not -1")


def test_learning_curves_decrease_in_both_training_modes():
    curves = audit.compute_learning_curves(nim.train, 400, 0, [1, 2, 6], solver.solve([1, 2, 6]))
    fixed_start, random_start = curves.values()
    assert fixed_start != random_start
    for curve in fixed_start, random_start:
        assert max(curve[400]) < min(curve[0]) / 3


def run_plot(path):
    return call_main(audit, "--games", 0, "--piles", 2, "--plot", path)


def test_plot_does_not_overwrite_the_users_image(tmp_path):
    path = tmp_path / "photo.png"
    path.write_bytes(b"\x89PNG of the user")
    assert run_plot(path) == (
        f"Error: {path}: exists, and is not a plot of ours; choose another name")
    assert path.read_bytes() == b"\x89PNG of the user"


def test_plot_replaces_an_earlier_plot_atomically(tmp_path, monkeypatch):
    def raise_disk_full(figure, path, **options):
        path.write_bytes(b"partial")
        raise OSError(28, "No space left on device")

    path = tmp_path / "curve.png"
    assert run_plot(path) == 0
    assert run_plot(path) == 0
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", raise_disk_full)
    assert run_plot(path) == f"Error: {path}: cannot be saved: No space left on device"
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes().startswith(b"\x89PNG")


def test_solution_audits_the_students_policy_and_hides_its_output(audit_source, tmp_path, capsys):
    always_take_one = PLAIN_SOURCE.replace(
        "if epsilon and random", "print('Thinking'); return min(actions)\n        if random")
    assert audit_source(always_take_one, "--plot", tmp_path / "curve.png") == 0
    output = capsys.readouterr().out
    assert re.findall(r"(\d+) of 335", output) == ["48"]
    assert "Thinking" not in output
    assert (tmp_path / "curve.png").exists()


def test_solution_reports_a_missing_file(tmp_path):
    path = tmp_path / "missing.py"
    assert call_main(audit, "--solution", path) == (
        f"Error: {path}: no such Python file; name your nim.py with --solution")


@pytest.mark.parametrize("statement, message", [
    ("import sys; sys.exit()", EXIT_MESSAGE),
    ("import sys; sys.exit(3)", EXIT_MESSAGE),
    ("raise SystemExit('Usage')", EXIT_MESSAGE),
    ("input('Ready?')", f"EOFError: EOF when reading a line; {HINT}"),
    ("import my_helper", f"ModuleNotFoundError: No module named 'my_helper'; {HINT}"),
    ("raise NotImplementedError", f"NotImplementedError; {HINT}"),
])
@pytest.mark.parametrize("during_import", [True, False], ids=["import", "training"])
def test_solution_reports_the_line_that_exits_or_raises(statement, message, during_import,
                                                        audit_source, set_stdin):
    set_stdin("The student's file must not read this.\n")
    if during_import:
        source, line_number = PLAIN_SOURCE + statement, APPENDED_LINE_NUMBER
    else:
        source, line_number = PLAIN_SOURCE.replace(GET_Q_VALUE, statement), 45
    assert audit_source(source) == f"Error: nim.py: line {line_number}: {message}"


def test_solution_may_define_a_dataclass_with_string_annotations(audit_source):
    dataclass = "from dataclasses import dataclass\n@dataclass\nclass Move:\n    pile: 'int'\n"
    assert audit_source(PLAIN_SOURCE + dataclass) == 0


@pytest.mark.windows
def test_solution_may_print_characters_outside_the_locale_encoding(tmp_path):
    (tmp_path / "nim.py").write_text(PLAIN_SOURCE + "print('\\N{CHECK MARK}')")
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    process = run_script("nim/audit.py", "--games", 0, "--solution", tmp_path / "nim.py",
                         env=environment)
    assert (process.returncode, process.stderr) == (0, "")


@pytest.mark.parametrize("source, expected", [
    (PLAIN_SOURCE, (0, "")),
    (PLAIN_SOURCE.replace(GET_Q_VALUE, "raise NotImplementedError"),
     (1, f"Error: nim.py: line 45: NotImplementedError; {HINT}\n")),
], ids=["correct", "unwritten"])
def test_main_runs_when_a_students_nim_replaces_ours(source, expected, tmp_path):
    for name in "audit.py", "play.py", "solver.py":
        shutil.copy(ROOT / "nim" / name, tmp_path)
    (tmp_path / "nim.py").write_text(source)
    process = run_script(tmp_path / "audit.py", "--games", 100, "--demo")
    assert (process.returncode, process.stderr) == expected
