"""What the course requires of nim.py. Any correct solution passes these checks."""

import builtins
import time
from types import ModuleType
from typing import Any
from unittest.mock import patch

from ..assignments import ASSIGNMENTS
from . import nim_hints as hints
from . import nim_scenarios as scenarios
from .context import CheckContext
from .exceptions import CapturedException, InputRequested
from .nim_scenarios import (
    ALL_NEGATIVE,
    CERTAIN_LOSS,
    EMPTY,
    NEGATIVE_OR_UNSEEN,
    SOME_POSITIVE,
    START,
    THREE_LEFT,
    TWO_LEFT,
    is_action_in,
)
from .nim_training import GAME_COUNT, attribute_failure_to, measure_agent, train_agent
from .program import expect_check50_compatibility
from .registry import BEFORE_SUBMITTING, define_check
from .values import Description, is_close

RESTORE_HINT = {hints.GIVEN_CODE: True}


@define_check("Nim", is_given=True)
def check_game_rules(context: CheckContext) -> None:
    """follows the rules, as the course wrote it"""
    expected = {(0, 1), (1, 1), (0, 2)}
    actions = context.call_submission(
        lambda: set(context.module.Nim.available_actions([2, 1, 0, 0])))
    if actions != expected:
        context.fail_check("Nim.available_actions([2, 1, 0, 0])", expected, actions)

    def play_game() -> Any:
        game = context.module.Nim([0, 2])
        game.move((1, 1))
        game.move((1, 1))
        return game.winner

    if (winner := context.call_submission(play_game)) != 0:
        context.fail_check("Nim([0, 2]), then move((1, 1)) twice", "the winner to be 0", winner,
                           RESTORE_HINT)


@define_check("Nim", is_given=True, dependencies=[check_game_rules])
def check_initial_piles(context: CheckContext) -> None:
    """starts from the course's piles"""
    piles = context.call_submission(lambda: list(context.module.Nim().piles))
    if piles != START:
        context.fail_check("Nim().piles", START, piles, RESTORE_HINT)


@define_check("NimAI", is_given=True)
def check_constructor(context: CheckContext) -> None:
    """keeps its alpha and its epsilon, as the course wrote it"""
    def get_attributes(**settings: float) -> tuple[Any, ...]:
        agent = context.module.NimAI(**settings)
        return agent.alpha, agent.epsilon, dict(agent.q)

    actual = context.call_submission(get_attributes, alpha=0.25, epsilon=0.75)
    if actual != (0.25, 0.75, {}):
        context.fail_check("NimAI(alpha=0.25, epsilon=0.75), then its alpha, epsilon and q",
                           (0.25, 0.75, {}), actual, RESTORE_HINT)
    actual = context.call_submission(get_attributes)
    if isinstance(actual, CapturedException) or actual[0] != 0.5:  # check50 relies on this alpha.
        context.fail_check("NimAI(), then its alpha, epsilon and q", (0.5, 0.1, {}), actual,
                           RESTORE_HINT)


GIVEN_CODE_CHECKS = [check_game_rules, check_constructor]


@define_check("NimAI.get_q_value", dependencies=[check_constructor])
def check_stored_value(context: CheckContext) -> None:
    """returns the stored value"""
    values = {(3, 1): 0.4, (3, 2): -0.75}
    scenarios.expect_q_values(context, [(values, action) for action in values])


@define_check("NimAI.get_q_value", dependencies=[check_constructor])
def check_unseen_value(context: CheckContext) -> None:
    """returns 0 if no value is stored"""
    scenarios.expect_q_values(context, [({(3, 1): 0.4}, (3, 3)), ({}, (3, 1))])
    actual = context.call_submission(context.module.NimAI().get_q_value, START.copy(), (0, 1))
    if not is_close(actual, 0):
        context.fail_check(f"get_q_value({START}, (0, 1)), on a new AI", 0, actual)


@define_check("NimAI.update_q_value", dependencies=[check_constructor])
def check_update_key(context: CheckContext) -> None:
    """stores one value, under (tuple(state), action)"""
    def get_keys(module: ModuleType, state_type: type = list) -> set[Any]:
        agent = scenarios.run_update(module, 0.5, 0, 1, 0, state_type)
        return {key for key, value in agent.q.items() if value}

    actual = context.call_submission(get_keys, context.module)
    expected = get_keys(scenarios.REFERENCE)
    has_raised = isinstance(actual, CapturedException)
    if has_raised or actual - expected or len(expected - actual) > 1:
        context.fail_check(
            f"update_q_value({TWO_LEFT}, (3, 1), 0, 1, 0)",
            f"q to gain the key {(tuple(TWO_LEFT), (3, 1))}, and keep its other keys",
            actual if has_raised else Description(f"the keys {actual}"),
            {hints.STATE_AS_TUPLE:
                lambda: context.call_submission(get_keys, context.module, tuple) == expected})


@define_check("NimAI.update_q_value", dependencies=[check_update_key])
def check_update_formula(context: CheckContext) -> None:
    """moves the old value towards the new estimate"""
    scenarios.expect_updates(context, [0.5], hints.WRONG_FORMULAS)


@define_check("NimAI.update_q_value", dependencies=[check_update_key])
def check_learning_rate(context: CheckContext) -> None:
    """uses self.alpha as the learning rate"""
    scenarios.expect_updates(context, [0.1, 0.8, 1], hints.WRONG_ALPHAS)


@define_check("NimAI.best_future_reward", dependencies=GIVEN_CODE_CHECKS)
def check_maximum_reward(context: CheckContext) -> None:
    """returns the highest value of the state's actions"""
    scenarios.expect_future_rewards(context, SOME_POSITIVE, hints.WRONG_MAXIMA)


@define_check("NimAI.best_future_reward", dependencies=GIVEN_CODE_CHECKS)
def check_negative_reward(context: CheckContext) -> None:
    """is negative when every action has a negative value"""
    scenarios.expect_future_rewards(context, [*ALL_NEGATIVE, CERTAIN_LOSS], hints.FLOORED_MAXIMUM)


@define_check("NimAI.best_future_reward", dependencies=GIVEN_CODE_CHECKS)
def check_unseen_reward(context: CheckContext) -> None:
    """counts an action that is not in q as 0"""
    scenarios.expect_future_rewards(context, NEGATIVE_OR_UNSEEN, hints.STORED_MAXIMUM)


@define_check("NimAI.best_future_reward", dependencies=GIVEN_CODE_CHECKS)
def check_terminal_reward(context: CheckContext) -> None:
    """returns 0 when the game is over"""
    for agent in scenarios.create_agent(context.module, EMPTY, {}), context.module.NimAI():
        actual = context.call_submission(agent.best_future_reward, EMPTY.copy())
        if not is_close(actual, 0):
            context.fail_check(f"best_future_reward({EMPTY}), which has no actions", 0, actual)


@define_check("NimAI.choose_action", dependencies=GIVEN_CODE_CHECKS)
def check_greedy_action(context: CheckContext) -> None:
    """returns the best action when the epsilon flag is false"""
    tie = THREE_LEFT, {(3, 1): 0.5, (3, 2): 0.1, (3, 3): 0.5}
    scenarios.expect_greedy(context, [*SOME_POSITIVE, tie])


@define_check("NimAI.choose_action", dependencies=GIVEN_CODE_CHECKS)
def check_negative_action(context: CheckContext) -> None:
    """returns the best action when every value is negative"""
    scenarios.expect_greedy(context, ALL_NEGATIVE, hints.SEARCH_FROM_ZERO)
    scenarios.expect_greedy(context, [CERTAIN_LOSS], hints.SEARCH_FROM_MINUS_ONE)


@define_check("NimAI.choose_action", dependencies=GIVEN_CODE_CHECKS)
def check_unseen_action(context: CheckContext) -> None:
    """counts an action that is not in q as 0"""
    stored_zero = THREE_LEFT, {(3, 1): -0.5, (3, 2): 0.0, (3, 3): -0.2}
    scenarios.expect_greedy(context, [*NEGATIVE_OR_UNSEEN, stored_zero])


@define_check("NimAI.choose_action", dependencies=[check_greedy_action])
def check_other_states(context: CheckContext) -> None:
    """ignores the values of other states"""
    values = {(3, 1): 0.2, (3, 2): 0.9, (3, 3): -0.3}
    agent = context.module.NimAI()
    agent.q = {(tuple(START), (3, 1)): 0.9, (tuple(START), (2, 5)): 0.9}
    agent.q |= {(tuple(THREE_LEFT), action): value for action, value in values.items()}
    agent.q |= {((0, 0, 1, 3), (2, 1)): 0.9, ((0, 0, 1, 3), (3, 3)): 0.9}
    call = scenarios.format_call(f"choose_action({THREE_LEFT}, False)", values)
    for _ in range(30):
        action = context.call_submission(agent.choose_action, THREE_LEFT.copy(), False)
        if not is_action_in(action, [(3, 2)]):
            context.fail_check(
                f"{call}, and other states have values of 0.9 too", (3, 2), action,
                {hints.OTHER_STATE: is_action_in(action, [(3, 1), (2, 5), (2, 1), (3, 3)])})


@define_check("NimAI.choose_action", dependencies=[check_greedy_action])
def check_exploration_rate(context: CheckContext) -> None:
    """explores with probability self.epsilon"""
    epsilons = 0.1, 0.5
    for keywords in {}, {"epsilon": True}:  # As train calls it, and as check50 does
        rates = [scenarios.measure_exploration_rate(context, epsilon, **keywords)
                 for epsilon in epsilons]
        for epsilon, rate in zip(epsilons, rates, strict=True):
            if abs(rate - epsilon) > 0.02 + epsilon / 8:
                arguments = f"{START}, epsilon=True" if keywords else START
                context.fail_check(
                    f"choose_action({arguments}) 3,200 times, with self.epsilon {epsilon}",
                    f"a random action about {epsilon:.0%} of the time",
                    Description(f"a random action about {min(rate, 1):.0%} of the time"),
                    hints.get_exploration_hints(rates, scenarios.is_flag_the_probability(context)))


@define_check("NimAI.choose_action", dependencies=[check_exploration_rate])
def check_exploration_coverage(context: CheckContext) -> None:
    """can reach every legal action when it explores"""
    state = [1, 0, 2, 3]
    legal_actions = scenarios.list_actions(state)
    negative = {action: -index / 10 for index, action in enumerate(legal_actions, 1)}
    certain_win = {(3, 1): 1.0}
    for values in (negative, negative | {(3, 1): 0.5}, {(3, 1): 0.5}, {(3, 1): -0.5}, {},
                   certain_win, {(3, 1): -1.0}):
        chosen = set(scenarios.sample_choices(context, state, values, 0.5, 600))
        if unreached := [action for action in legal_actions if action not in chosen]:
            call = f"choose_action({state}) 600 times, with self.epsilon 0.5"
            context.fail_check(
                scenarios.format_call(call, values), "each legal action at least once",
                Description(f"never {unreached}"),
                {hints.STOPS_EXPLORING: values == certain_win and chosen == {(3, 1)},
                 hints.UNSEEN_NOT_EXPLORED: chosen == set(values)})

    choices = scenarios.sample_choices(context, TWO_LEFT, {(3, 1): 0.5, (3, 2): -0.5}, 0.5, 1000)
    best_fraction = choices.count((3, 1)) / 1000
    if abs(best_fraction - 0.75) > 0.1:
        context.fail_check(f"choose_action({TWO_LEFT}) 1,000 times, with self.epsilon 0.5",
                           "the better of the two actions about 75% of the time",
                           Description(f"{best_fraction:.0%}"),
                           {hints.NEVER_THE_BEST: abs(best_fraction - 0.5) < 0.05})
    scenarios.sample_choices(context, *CERTAIN_LOSS, 0.5, 30)


@define_check("NimAI.choose_action", dependencies=[check_exploration_rate])
def check_exploitation(context: CheckContext) -> None:
    """takes the best action when it does not explore"""
    def measure_best_fraction(state: list[int], values: scenarios.Values) -> float:
        best_actions = scenarios.list_best_actions(state, values)
        choices = scenarios.sample_choices(context, state, values, 0.1, 200)
        return sum(action in best_actions for action in choices) / 200

    for state, values in ALL_NEGATIVE[:5] + NEGATIVE_OR_UNSEEN[:5]:
        if (fraction := measure_best_fraction(state, values)) < 0.75:
            call = f"choose_action({state}) 200 times, with self.epsilon 0.1"
            all_values = scenarios.fill_values(state, values)
            context.fail_check(
                scenarios.format_call(call, values),
                f"one of {scenarios.list_best_actions(state, values)} at least 90% of the time",
                Description(f"{fraction:.0%}"),
                {hints.UNSEEN_SKIPPED:
                    all_values != values and measure_best_fraction(state, all_values) >= 0.75})


@define_check("train", on_blocked=lambda context: measure_agent(*train_agent(context)),
              dependencies=[
    check_initial_piles, check_stored_value, check_unseen_value, check_update_formula,
    check_learning_rate, check_maximum_reward, check_negative_reward, check_unseen_reward,
    check_terminal_reward, check_negative_action, check_unseen_action, check_other_states,
    check_exploration_coverage, check_exploitation])
def check_training(context: CheckContext) -> str:
    """learns by playing against itself"""
    agent, game_count = train_agent(context)
    call = f"train({GAME_COUNT})"
    if not isinstance(agent, context.module.NimAI):
        methods = [name for name, _ in getattr(agent, "frames", [])
                   if name in ASSIGNMENTS["nim"].signatures]
        with attribute_failure_to(methods[-1] if methods else None):
            context.fail_check(call, "a NimAI", agent)

    # A stale cache, or a mistake that needs a large table, shows only in a trained AI.
    for state in scenarios.POSITIONS:
        values = {action: agent.q.get((tuple(state), action), 0)
                  for action in scenarios.list_actions(state)}
        with attribute_failure_to("best_future_reward"):
            reward = context.call_submission(agent.best_future_reward, state.copy())
            if not is_close(reward, max(values.values()), scenarios.TOLERANCE):
                context.fail_check(f"{call}, then best_future_reward({state})",
                                   max(values.values()), reward)
        with attribute_failure_to("choose_action"):
            action = context.call_submission(agent.choose_action, state.copy(), epsilon=False)
            best_actions = scenarios.list_best_actions(state, values)
            if not is_action_in(action, best_actions):
                context.fail_check(f"{call}, then choose_action({state}, epsilon=False)",
                                   f"one of {best_actions}", action)
    if game_count == GAME_COUNT:
        actual = [context.require_result(agent.get_q_value, TWO_LEFT.copy(), (3, count))
                  for count in (1, 2)]
        if not is_close(actual, [1, -1], 0.3):
            context.fail_check(f"{call}, then the values of (3, 1) and (3, 2) at {TWO_LEFT}",
                               "about 1 for leaving the last object, and -1 for taking it", actual)
    return measure_agent(agent, game_count)


@define_check("play", is_given=True, dependencies=[check_training])
def check_interactive_game(context: CheckContext) -> None:
    """plays a game to its end, as `python play.py` does"""
    inputs = list("01112131" * 16)  # Take one from each pile in turn: soon one of these is legal.

    def read_input(prompt: object = "") -> str:
        if not inputs:
            raise InputRequested
        return inputs.pop(0)

    with patch.object(builtins, "input", read_input), patch.object(time, "sleep"):
        result = context.call_submission(context.module.play, context.module.NimAI())
    # A game with other prompts exhausts the inputs, which is no failure.
    if isinstance(result, CapturedException) and inputs and not result.is_successful_exit():
        context.fail_check("play(NimAI())", "a whole game", result)


@define_check(BEFORE_SUBMITTING, is_given=True, dependencies=[check_training])
def check_check50_compatibility(context: CheckContext) -> None:
    """can run inside check50"""
    def use_module(module: ModuleType) -> None:
        agent = module.NimAI()
        agent.update(START.copy(), agent.choose_action(START.copy()), TWO_LEFT.copy(), 0)

    expect_check50_compatibility(context, use_module)
