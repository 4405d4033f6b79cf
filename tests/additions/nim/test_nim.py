"""Our nim.py: agreement with the plain solution, the trained AI, and our additions."""

import random
import re
import sys
from functools import partial

import pytest

import audit
import nim
import solver
from support import PLAIN_DIRECTORY, load_module

plain = load_module(PLAIN_DIRECTORY / "nim.py")
PILES = [1, 3, 5, 7]
SOLUTION = solver.solve(PILES)


@pytest.fixture(scope="module")
def trained_ai():
    random.seed(0)
    return nim.train(10000)


@pytest.mark.parametrize("seed", range(5))
def test_q_methods_agree_with_the_plain_solution(seed):
    rng = random.Random(seed)
    ai, reference = nim.NimAI(alpha=0.3), plain.NimAI(alpha=0.3)
    for _ in range(200):
        state = [rng.randint(0, 2), rng.randint(1, 3)]
        action = rng.choice(solver.list_actions(state))
        transition = state, action, list(solver.apply_action(state, action)), rng.choice([-1, 0, 1])
        ai.update(*transition)
        reference.update(*transition)
        assert ai.q == reference.q
        greedy_action = ai.choose_action(state, epsilon=False)
        assert reference.get_q_value(state, greedy_action) == reference.best_future_reward(state)


def test_train_learns_and_prints_the_same_as_the_plain_solution(monkeypatch, capsys):
    monkeypatch.setattr(plain.NimAI, "choose_action", nim.NimAI.choose_action)
    results = []
    for module in nim, plain:
        random.seed(0)
        results.append((module.train(300).q, capsys.readouterr()))
    assert results[0] == results[1]


def test_train_overwrites_its_progress_line_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    nim.train(2)
    assert capsys.readouterr().out == (
        "Playing training game 1\rPlaying training game 2\nDone training\n")


def test_train_learns_to_leave_the_last_object(trained_ai):
    assert trained_ai.get_q_value([0, 0, 0, 2], (3, 1)) == pytest.approx(1, abs=0.01)
    assert trained_ai.get_q_value([0, 0, 0, 2], (3, 2)) == pytest.approx(-1, abs=0.01)


def test_train_stores_about_2400_q_values(trained_ai):
    assert len(trained_ai.q) == pytest.approx(2400, abs=150)


@pytest.mark.parametrize("player, expected", [(0, 0), (1, 1)], ids=["first", "second"])
def test_trained_ai_beats_perfect_play_only_as_the_second_player(player, expected, trained_ai):
    random.seed(0)
    policy = audit.create_greedy_policy(trained_ai)
    opponent = partial(audit.choose_perfect_action, SOLUTION)
    assert audit.measure_win_rate(PILES, policy, opponent, player) == expected


def test_trained_ai_almost_always_beats_random_play_as_the_first_player(trained_ai):
    random.seed(0)
    policy = audit.create_greedy_policy(trained_ai)
    assert audit.measure_win_rate(PILES, policy, audit.choose_random_action, player=0) > 0.98


def test_train_with_random_starts_learns_every_winning_position():
    random.seed(0)
    policy = audit.create_greedy_policy(nim.train(20000, random_starts=True))
    assert audit.find_mistakes(policy, SOLUTION) == []


@pytest.mark.parametrize("human_player", [0, 1])
def test_play_prints_the_same_as_the_plain_solution(human_player, human_moves, set_stdin, capsys):
    outputs = []
    for module in nim, plain:
        set_stdin(human_moves)
        module.play(nim.NimAI(), human_player)
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize("text", ["a", "", "1.5", "0\nb", "9\n1", "-1\n1", "0\n0", "0\n3"])
def test_play_prompts_again_after_invalid_input(text, set_stdin, capsys):
    set_stdin(f"{text}\n 0 \n 1 \n")
    nim.play(nim.NimAI(), 0, initial=[2])
    output = capsys.readouterr().out
    assert output.count("Invalid move, try again.") == 1
    assert output.endswith("Winner is Human\n")


@pytest.mark.parametrize("function, message", [
    (partial(nim.Nim, []), "the piles must hold at least one object"),
    (partial(nim.Nim, [0, 0]), "the piles must hold at least one object"),
    (partial(nim.Nim, [3, -1]), "piles must be non-negative integers, not -1"),
    (partial(nim.Nim, [1.5]), "piles must be non-negative integers, not 1.5"),
    (partial(nim.Nim, "13"), "piles must be non-negative integers, not '1'"),
    (partial(nim.train, -1), "the number of games must be a non-negative integer, not -1"),
    (partial(nim.train, 1, initial=[10**9, 10**9]),
     "these piles are too large to learn: over 100,000 state-action pairs"),
    (partial(nim.play, nim.NimAI(), 2), "human_player must be 0 or 1, not 2"),
])
def test_invalid_arguments_raise_value_error(function, message):
    with pytest.raises(ValueError, match=f"^{re.escape(message)}$"):
        function()


@pytest.mark.parametrize("legal_actions, action, message", [
    ([], (1, 1), "Invalid pile"),
    ([], (0, 2), "Invalid number of objects"),
    ([(0, 1)], (0, 1), "Game already won"),
])
def test_move_rejects_an_illegal_action(legal_actions, action, message):
    game = nim.Nim([1])
    for legal_action in legal_actions:
        game.move(legal_action)
    with pytest.raises(Exception, match=f"^{message}$"):
        game.move(action)


def test_default_piles_have_3072_state_action_pairs():
    assert sum(len(nim.Nim.available_actions(piles)) for piles in SOLUTION) == 3072
    assert nim.count_pairs(PILES) == 3072
