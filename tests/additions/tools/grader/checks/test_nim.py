"""Edit the plain nim.py as students do: each mistake must fail, and each legal edit pass."""

import pytest

from grader_support import assert_fails_first, assert_passes, list_legal_edits, list_mistakes

FUTURE = "return max((self.get_q_value(state, action) for action in actions), default=0)"
EXPLORE = "if epsilon and random.random() < self.epsilon:"
RANDOM = "return random.choice(actions)"
GREEDY = "return max(actions, key=lambda action: self.get_q_value(state, action))"
SEARCH = """best, choice = {}, {}
        for action in actions:
            if self.get_q_value(state, action) > best:
                best, choice = self.get_q_value(state, action), action
        return choice"""
SEEN = "[action for action in actions if (tuple(state), action) in self.q]"
SCAN = "next((v for (s, a), v in self.q.items() if (s, a) == ({}, action)), 0)"
GET = "self.q.get((tuple(state), action), 0)"
POSTPONE = "from __future__ import annotations\nimport random"
DATACLASS = "import time\nfrom dataclasses import dataclass\n@dataclass\nclass Move:\n    pile: {}"

# By the function that fails first: part of its hint (None for no hint), then pairs of correct and
# wrong code.
MISTAKES = {
    "NimAI": [
        ("starter file", "(self, alpha=0.5, epsilon=0.1):",
         "(self):\n        alpha = epsilon = 0.5"),
    ],
    "Nim": [("starter file", "[1, 3, 5, 7]", "[2, 3]")],
    "play": [(None, 'print("Your Turn")', 'prnt("Your Turn")')],
    "get_q_value": [
        ("tuple(state)", GET, "self.q.get((state, action), 0)"),
        ("tuple(state)", GET, SCAN.format("state")),
        ("is None", GET, "self.q.get((tuple(state), action))"),
        (None, GET, f"max(0, {GET})"),
    ],
    "update_q_value": [
        ("tuple(state)", "self.q[tuple(state), action]", "self.q[state, action]"),
        (None, "self.q[tuple(state), action]", "self.q[action, tuple(state)]"),
        ("always 0.5", "self.alpha * (", "0.5 * ("),
        ("weight of the old", "self.alpha * (", "(1 - self.alpha) * ("),
        ("future rewards are left out", "reward + future_rewards", "reward"),
        ("discounted", "+ future_rewards", "+ 0.9 * future_rewards"),
        ("not subtracted", " - old_q)", ")"),
        (None, "+ future_rewards", "- future_rewards"),
        (None, "= old_q +", "= round(old_q, 2) +"),
    ],
    "best_future_reward": [
        ("start from 0", FUTURE, "return max([0] + [self.get_q_value(state, a) for a in actions])"),
        ("skipped", FUTURE, f"actions = {SEEN}; {FUTURE}"),
        ("lowest", FUTURE, FUTURE.replace("max", "min")),
        ("lowest stored", FUTURE, f"actions = {SEEN}; {FUTURE.replace('max', 'min')}"),
        ("another state", FUTURE, "return max(self.q.values(), default=0)"),
        ("tuple(state)", FUTURE,
         "return max((self.q.get((state, action), 0) for action in actions), default=0)"),
        (None, ", default=0)", ")"),
        ("skipped", FUTURE, f"return max(self.q[tuple(state), action] for action in {SEEN}) "
                            "if actions else 0"),
        # A stale cache, which only training reveals
        (None, FUTURE, f"return self.__dict__.setdefault(str(state), {FUTURE[7:]})"),
        (None, "default=0", "default=-1"),
    ],
    "choose_action": [
        ("start from 0", GREEDY, SEARCH.format(0, None)),
        ("start from 0", GREEDY, SEARCH.format(0, "random.choice(actions)")),
        ("start from -1", GREEDY, SEARCH.format(-1, None)),
        ("skipped", GREEDY, f"actions = {SEEN} or actions; {GREEDY}"),
        (None, GREEDY, GREEDY.replace("max", "min")),
        (None, GREEDY, RANDOM),
        ("skipped", GREEDY, f"actions = {SEEN}; {GREEDY}"),
        ("skipped", RANDOM, f"return random.choice({SEEN} or actions)"),
        ("choose_action(self, state, epsilon=True)", "epsilon=True):", "explore=True):",
         "if epsilon and", "if explore and"),
        ("Python has removed imp", GREEDY, f"import imp; {GREEDY}"),
        ("skipped", GREEDY, f"actions = epsilon and {SEEN} or actions; {GREEDY}"),
        ("used as the probability", EXPLORE, "if random.random() < epsilon:"),
        ("used as the probability", "epsilon=True):", "epsilon=None):",
         EXPLORE, "if random.random() < (self.epsilon if epsilon is None else epsilon):"),
        ("another state", GREEDY, "best = self.best_future_reward(state)\n        return next("
         f"(a for (_, a), v in self.q.items() if v == best and a in actions), {GREEDY[7:]})"),
        ("always explores", EXPLORE, "if epsilon:"),
        ("always explores", EXPLORE, "if epsilon and random.choices([0, 1], [0.9, 0.1]):"),
        ("flag is false", EXPLORE, "if random.random() < self.epsilon:"),
        ("never explores", EXPLORE, "if False:"),
        ("swapped", "< self.epsilon", "> self.epsilon"),
        ("always 10%", "< self.epsilon", "< 0.1"),
        ("stops exploring", EXPLORE, f"if self.best_future_reward(state) < 1 and {EXPLORE[3:]}"),
        ("random.choice cannot", "actions = list(", "actions = ("),
        ("random.sample cannot", RANDOM, "return random.sample(set(actions), 1)[0]"),
        ("is None", GREEDY, GREEDY[7:]),
        (None, RANDOM, "return actions[0]"),
        (None, EXPLORE, "if epsilon and random.random() < min(0.6, len(actions) * self.epsilon):"),
        (None, RANDOM, "return random.choice(actions[1:] or actions)"),
        (None, RANDOM, "return random.choice([*{self.get_q_value(state, action): action "
                       "for action in actions}.values()])"),
        ("never the best", RANDOM, "return random.choice([action for action in actions if action "
                                   "!= self.choose_action(state, False)] or actions)"),
    ],
}

# Part of the advice (None for no advice), then pairs of original and edited code.
LEGAL_EDITS = [
    (None, "def switch_player(self):", "def switch_player(self) -> Nim:"),
    (None, GREEDY, f"def value(action: Action): pass\n        {GREEDY}"),
    (None, "import random", POSTPONE, "import time", DATACLASS.format("int")),
    (None, "import time", DATACLASS.format('"int"')),
    (None, "import time", "import time\ntry: pass\nexcept KeyError, IndexError: pass"),
    (None, "import time", "import os, time\nos.chdir('..')"),
    (None, "reward, future_rewards):", "reward, future):", "+ future_rewards", "+ future"),
    (None, GET, SCAN.format("tuple(state)")),
    (None, GET, "self.q.setdefault((tuple(state), action), 0)"),
    (None, "= old_q +", "= self.get_q_value(state, action) +"),
    (None, FUTURE, "return max([-1] + [self.get_q_value(state, a) for a in actions] "
                   "if actions else [0])"),
    (None, GREEDY, SEARCH.format(-2, None)),
    (None, GREEDY, f"random.shuffle(actions); {GREEDY}"),
    (None, EXPLORE, "if epsilon and random.randint(0, 100) <= 100 * self.epsilon:"),
    (None, RANDOM, "pile = random.choice([i for i, size in enumerate(state) if size]); "
                   "return pile, random.randint(1, state[pile])"),
    (None, "import random", POSTPONE, "def train(n):", "def train(n: Count):"),
    (None, "import time", DATACLASS.format("int"), GREEDY, f"best: Action; {GREEDY}"),
    (None, "import time", DATACLASS.format('"time.struct_time"')),
    (None, "= old_q +", "= round(old_q +", "- old_q)", "- old_q), 4)"),
    (None, GET, f"round({GET}, 4)"),
]


@pytest.mark.parametrize("source, function, hint", list_mistakes("nim", MISTAKES))
def test_mistake_fails_with_its_own_hint_or_none(source, function, hint, grades):
    assert_fails_first(grades[source].result(), function, hint)


@pytest.mark.parametrize("source, advice", list_legal_edits("nim", LEGAL_EDITS))
def test_legal_edit_passes(source, advice, grades):
    assert_passes(grades[source].result(), advice)
