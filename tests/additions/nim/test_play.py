"""play.py: its options, its exits, and running beside a student's nim.py."""

import shutil
from unittest.mock import patch

import pytest

import play
from support import PLAIN_DIRECTORY, ROOT, call_main, run_script


@pytest.fixture
def student_script(tmp_path):
    """Provide a copy of play.py beside the plain nim.py, with its pauses removed."""
    source = (PLAIN_DIRECTORY / "nim.py").read_text()
    (tmp_path / "nim.py").write_text(source.replace("sleep(1)", "sleep(0)"))
    return shutil.copy(ROOT / "nim" / "play.py", tmp_path)


def test_hints_show_the_outcome_and_the_q_values(human_moves, set_stdin, capsys):
    set_stdin(human_moves)
    options = "--games", 300, "--seed", 1, "--piles", 2, "--first", "human", "--hints"
    assert call_main(play, *options) == 0
    assert ("Done training\n\nPiles:\nPile 0: 2\n\nYour Turn\n"
            "Hint: this position can be won.\n"
            "  Take 1 from pile 0: learned value +1.00\n"
            "  Take 2 from pile 0: learned value -1.00\n") in capsys.readouterr().out


def test_seed_reproduces_a_game(human_moves, set_stdin, capsys):
    outputs = []
    for _ in range(2):
        set_stdin(human_moves)
        assert call_main(play, "--games", 100, "--seed", 5, "--hints") == 0
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("first, winner", [("ai", "Human"), ("human", "AI")])
def test_first_selects_who_moves_first(first, winner, set_stdin, capsys):
    set_stdin("0\n1\n")
    assert call_main(play, "--games", 0, "--piles", 1, "--first", first) == 0
    assert capsys.readouterr().out.endswith(f"Winner is {winner}\n")


def test_main_plays_a_game_with_a_students_nim(student_script, human_moves):
    process = run_script(student_script, input=human_moves)
    assert process.returncode == 0
    assert "game 10000\nDone training\n" in process.stdout
    assert process.stdout.splitlines()[-2] == "GAME OVER"


@pytest.mark.parametrize("options", [["--hints"], ["--random-starts"], ["--piles", 2]], ids=str)
def test_our_options_are_rejected_with_a_students_nim(options, student_script):
    assert run_script(student_script, *options).stderr == (
        f"Error: {options[0]} needs this project's own nim.py\n")


def test_main_reports_the_end_of_input():
    assert call_main(play, "--games", 1) == "\nThe input ended before the game did."


def test_main_exits_with_status_130_on_ctrl_c(capsys):
    with patch("time.sleep", side_effect=KeyboardInterrupt):
        assert call_main(play, "--games", 1) == 130
    assert capsys.readouterr().err == "\n"
