"""The Q-tables that Nim's checks use, and the comparisons that they share.

A method is called only as train and play can call it: a state is a list, old_q is the stored
value, and Q-values lie between -1 and 1.
"""

import functools
import itertools
import random
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from . import nim_hints as hints
from .context import CheckContext, Function, Mistakes, load_reference
from .exceptions import CapturedException
from .values import is_close

type State = Sequence[int]
type Action = tuple[int, int]
type Values = dict[Action, float]
type Case = tuple[list[int], Values]

REFERENCE = load_reference("nim")
START, TWO_LEFT, THREE_LEFT, EMPTY = [1, 3, 5, 7], [0, 0, 0, 2], [0, 0, 0, 3], [0, 0, 0, 0]
POSITIONS = [list(piles) for piles in itertools.product(*(range(n + 1) for n in START))][1:]
TOLERANCE = 2e-4  # Q-values may be rounded to four decimals.


def list_actions(state: State) -> list[Action]:
    """Return the legal actions of `state`, sorted."""
    return sorted(REFERENCE.Nim.available_actions(state))


def fill_values(state: State, values: Values) -> Values:
    """Return `values` with 0 for every other action of `state`."""
    return dict.fromkeys(list_actions(state), 0) | values


def list_best_actions(state: State, values: Values) -> list[Action]:
    """Return the actions of `state` that have the maximum value."""
    all_values = fill_values(state, values)
    maximum = max(all_values.values())
    return [action for action, value in all_values.items() if value >= maximum - TOLERANCE]


def is_action_in(action: object, allowed_actions: list[Action]) -> bool:
    """Return whether `action`, of any type, is one of `allowed_actions`."""
    return isinstance(action, tuple) and action in allowed_actions


def create_cases(*example: float, low: float, high: float, has_unseen: bool = False) -> list[Case]:
    """Return a case with the values `example`, and 20 with random values from `low` to `high`."""
    rng = random.Random(0)
    cases = [(THREE_LEFT, {(3, count): value for count, value in enumerate(example, 1)})]
    for state in rng.sample([piles for piles in POSITIONS if 2 <= sum(piles) <= 7], 20):
        unseen_count = rng.randrange(1, sum(state))
        stored_count = sum(state) - unseen_count if has_unseen else sum(state)
        actions = rng.sample(list_actions(state), stored_count)
        cases.append((state, {action: round(rng.uniform(low, high), 3) for action in actions}))
    return cases


MIXED = (create_cases(0.2, 0.9, -0.3, low=-1, high=1)
         + create_cases(0.7, low=0.01, high=0.9, has_unseen=True))
SOME_POSITIVE = [(state, values) for state, values in MIXED if max(values.values()) > 0]
ALL_NEGATIVE = create_cases(-0.4, -0.2, -0.3, low=-0.99, high=-0.01)
NEGATIVE_OR_UNSEEN = [*create_cases(-0.75, -0.5, low=-1, high=-0.01, has_unseen=True),
                      (TWO_LEFT, {})]
CERTAIN_LOSS = [0, 1, 0, 0], {(1, 1): -1.0}  # A move that always loses reaches exactly -1.


def create_agent(module: ModuleType, state: State, values: Values, **settings: float) -> Any:
    """Return a NimAI that has `values` for the actions of `state`, and others for another state."""
    agent = module.NimAI(**settings)
    other_state = (0, 3, 5, 7) if list(state) == START else tuple(START)
    agent.q = {(other_state, (3, 1)): 0.99, (other_state, (3, 2)): -0.99}
    agent.q |= {(tuple(state), action): value for action, value in values.items()}
    return agent


def format_call(call: str, values: Values) -> str:
    """Return `call` with the Q-values that it was made with."""
    return f"{call}, where q gives that state {values or 'no values'}"


def expect_q_values(context: CheckContext, cases: list[tuple[Values, Action]]) -> None:
    """Expect get_q_value to return the stored value, or 0, in each of `cases`."""
    def get_actual(values: Values, action: Action, state_type: type = list) -> Any:
        agent = create_agent(context.module, THREE_LEFT, values)
        return agent.get_q_value(state_type(THREE_LEFT), action)

    def passes_with_tuple() -> bool:
        return is_close([context.call_submission(get_actual, *case, tuple) for case in cases],
                        [values.get(action, 0) for values, action in cases])

    context.compare_cases(
        cases, lambda values, action: format_call(f"get_q_value({THREE_LEFT}, {action})", values),
        get_actual, lambda values, action: values.get(action, 0),
        tolerance=TOLERANCE, hints={hints.STATE_AS_TUPLE: passes_with_tuple})


def run_update(module: ModuleType, alpha: float, old_q: float, reward: float, future: float,
               state_type: type = list) -> Any:
    """Return a NimAI after one update_q_value. An `old_q` of 0 is one that was never stored."""
    values = {(3, 2): -0.5} | ({(3, 1): old_q} if old_q else {})
    agent = create_agent(module, TWO_LEFT, values, alpha=alpha)
    agent.update_q_value(state_type(TWO_LEFT), (3, 1), old_q, reward, future)
    return agent


def expect_updates(context: CheckContext, alphas: list[float], mistakes: Mistakes) -> None:
    """Expect update_q_value to store the formula's result for each of `alphas`."""
    def get_stored(module: ModuleType, *case: Any) -> Any:
        return run_update(module, *case).q.get((tuple(TWO_LEFT), (3, 1)), 0)

    def format_update(alpha: float, old_q: float, reward: float, future: float) -> str:
        return (f"update_q_value({TWO_LEFT}, (3, 1), old_q={old_q}, reward={reward}, future_rewards"
                f"={future}) with alpha {alpha}, then the value that q holds for them")

    # A reward comes only at the end of a game, when there is no future reward.
    cases = [(alpha, old_q, reward, future) for alpha in alphas for old_q in (0.2, 0, -0.6875)
             for reward, future in [(1, 0), (-1, 0), (0, 0.6), (0, -0.3), (0, 0), (0.35, 0)]]
    context.compare_cases(cases, format_update, functools.partial(get_stored, context.module),
                          functools.partial(get_stored, REFERENCE), mistakes, TOLERANCE)


def expect_future_rewards(context: CheckContext, cases: list[Case], mistakes: Mistakes) -> None:
    """Expect best_future_reward to return the maximum value in each of `cases`."""
    def get_actual(state: State, values: Values, state_type: type = list) -> Any:
        return create_agent(context.module, state, values).best_future_reward(state_type(state))

    def get_expected(state: State, values: Values) -> float:
        return max(fill_values(state, values).values())

    def adapt_mistake(mistake: Function) -> Function:
        return lambda state, values: mistake(values.values(), fill_values(state, values).values())

    def passes_with(get_result: Function) -> bool:
        return is_close([context.call_submission(get_result, *case) for case in cases],
                        [get_expected(*case) for case in cases], TOLERANCE)

    context.compare_cases(
        cases, lambda state, values: format_call(f"best_future_reward({state})", values),
        get_actual, get_expected, [(hint, adapt_mistake(mistake)) for hint, mistake in mistakes],
        TOLERANCE, {
            hints.STATE_AS_TUPLE: lambda: passes_with(
                lambda state, values: get_actual(state, values, tuple)),
            hints.UNSEEN_SKIPPED: lambda: passes_with(
                lambda state, values: get_actual(state, fill_values(state, values))),
        })


def expect_greedy(context: CheckContext, cases: list[Case], overrides: Mistakes = ()) -> None:
    """Expect a best action. Name a mistake if its override of the input makes all `cases` pass."""
    def find_wrong_choices(state: State, values: Values, epsilon: float = 0.1,
                           state_type: type = list) -> list[Any]:
        agent = create_agent(context.module, state, values, epsilon=epsilon)
        best_actions = list_best_actions(state, values)
        for _ in range(30):
            action = context.call_submission(agent.choose_action, state_type(state), epsilon=False)
            if not is_action_in(action, best_actions):
                return [action]
        return []

    def passes_with(override: Function) -> bool:
        return not any(
            find_wrong_choices(state, **{"values": values} | override(fill_values(state, values)))
            for state, values in cases)

    for state, values in cases:
        if wrong_choices := find_wrong_choices(state, values):
            context.fail_check(
                format_call(f"choose_action({state}, epsilon=False)", values),
                " or ".join(map(str, list_best_actions(state, values))), wrong_choices[0],
                {hint: functools.partial(passes_with, override)
                 for hint, override in [*hints.GENERAL_OVERRIDES, *overrides]})


def sample_choices(context: CheckContext, state: State, values: Values, probability: float,
                   call_count: int, **keywords: bool) -> list[Any]:
    """Return `call_count` legal results of choose_action, with self.epsilon `probability`."""
    legal_actions = list_actions(state)

    def choose_actions(stored_values: Values) -> list[Any]:
        agent = create_agent(context.module, state, stored_values, epsilon=probability)
        # The calls share one timeout, as check50's thousand do.
        result = context.call_submission(
            lambda: [agent.choose_action(list(state), **keywords) for _ in range(call_count)])
        return [result] if isinstance(result, CapturedException) else list(result)

    def passes_without_unseen() -> bool:
        all_values = fill_values(state, values)
        return all_values != values and all(
            is_action_in(action, legal_actions) for action in choose_actions(all_values))

    choices = choose_actions(values)
    for action in choices:
        if not is_action_in(action, legal_actions):
            context.fail_check(f"choose_action({state}), with self.epsilon {probability}",
                               "a legal action", action,
                               {hints.UNSEEN_SKIPPED: passes_without_unseen})
    return choices


def measure_exploration_rate(context: CheckContext, probability: float, **keywords: bool) -> float:
    """Return the fraction of 3,200 choices that are random, with self.epsilon `probability`."""
    # Each action is the best in turn, so 1 random choice in 16 hits it, however it is drawn.
    miss_count = 0
    for best_action in list_actions(START):
        values = dict.fromkeys(list_actions(START), 0.1) | {best_action: 0.8}
        choices = sample_choices(context, START, values, probability, 200, **keywords)
        miss_count += 200 - choices.count(best_action)
    return miss_count / (200 * 15)


def is_flag_the_probability(context: CheckContext) -> bool:
    """Return whether choose_action stops exploring when its flag is a tiny true number."""
    agent = create_agent(context.module, TWO_LEFT, {(3, 1): 0.5})
    choices = [context.call_submission(agent.choose_action, TWO_LEFT.copy(), 1e-9)
               for _ in range(30)]
    return all(is_action_in(action, [(3, 1)]) for action in choices)
