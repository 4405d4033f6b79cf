"""Nim's known mistakes. A hint is given only if the results are those that its mistake gives."""

from collections.abc import Mapping

from .context import Function, Hints, Mistakes
from .values import is_close

GIVEN_CODE = "The course gives this code and forbids changing it. Restore it from the starter file."
STATE_AS_TUPLE = "It works if the state is a tuple. States arrive as lists, so use tuple(state)."
UNSEEN_SKIPPED = ("It works only if every action is in q. An action that is not in q must not be "
                  "skipped: count it as 0.")
UNSEEN_NOT_EXPLORED = ("Actions that are not in q are skipped. Choose the random action from "
                       "Nim.available_actions(state).")
OTHER_STATE = "That action has the same value in another state. Look only at this state."
NEVER_THE_BEST = "The random action is never the best one. It may be any legal action."
STOPS_EXPLORING = ("It stops exploring when an action's value is 1. Whether it explores must not "
                   "depend on the values.")


def create_discounted_update(gamma: float) -> Function:
    """Return the update formula with the discount factor `gamma`."""
    return lambda alpha, old, reward, future: old + alpha * (reward + gamma * future - old)


# update_q_value: the value that each mistake stores
WRONG_FORMULAS: Mistakes = [
    ("The future rewards are left out of the new estimate.", create_discounted_update(0)),
    ("The reward is left out of the new estimate.",
     lambda alpha, old, reward, future: old + alpha * (future - old)),
    ("The old value is not subtracted from the new estimate.",
     lambda alpha, old, reward, future: old + alpha * (reward + future)),
    ("Only the change is stored. Add the change to the old value.",
     lambda alpha, old, reward, future: alpha * (reward + future - old)),
    ("The new estimate replaces the old value. Add alpha times their difference to the old value.",
     lambda alpha, old, reward, future: reward + future),
    *(("The future rewards are discounted. This assignment has no discount.",
       create_discounted_update(gamma)) for gamma in (0.5, 0.8, 0.9, 0.95, 0.99)),
]
WRONG_ALPHAS: Mistakes = [
    ("The learning rate is always 0.5. Use self.alpha.",
     lambda alpha, old, reward, future: (old + reward + future) / 2),
    ("alpha is used as the weight of the old value. It is the weight of the new estimate.",
     lambda alpha, old, reward, future: alpha * old + (1 - alpha) * (reward + future)),
]

# best_future_reward: what each mistake returns, given the stored values and all actions' values
WRONG_MAXIMA: Mistakes = [
    ("That is the lowest value, and not the highest.", lambda stored, values: min(values)),
    ("That is the lowest stored value, and not the highest.", lambda stored, values: min(stored)),
    ("That is the sum of the values, and not the highest.", lambda stored, values: sum(values)),
    ("That is the best value of another state. Look only at this state.",
     lambda stored, values: max(0.99, *values)),
]
FLOORED_MAXIMUM: Mistakes = [
    ("The result never goes below 0. Does the search for the best start from 0?", lambda *_: 0),
]
STORED_MAXIMUM: Mistakes = [(UNSEEN_SKIPPED, lambda stored, values: max(stored, default=0))]


def shift_to_positive(values: Mapping[object, float]) -> dict[str, object]:
    """Return an override that makes all `values` positive and keeps their order."""
    return {"values": {action: 1 + value / 2 for action, value in values.items()}}


# choose_action: the override of the input that hides each mistake, given all actions' values
GENERAL_OVERRIDES: Mistakes = [
    ("It explores even when the epsilon flag is false.", lambda values: {"epsilon": 1e-9}),
    (STATE_AS_TUPLE, lambda values: {"state_type": tuple}),
    (UNSEEN_SKIPPED, lambda values: {"values": values}),
]
SEARCH_FROM_ZERO: Mistakes = [
    ("It chooses well only if a value is above 0. Does the search start from 0?",
     shift_to_positive),
]
SEARCH_FROM_MINUS_ONE: Mistakes = [
    ("It finds no action whose value is -1. Does the search start from -1?", shift_to_positive),
]


def get_exploration_hints(rates: list[float], is_flag_the_probability: bool) -> Hints:
    """Return the hints for the exploration `rates` measured with self.epsilon 0.1 and 0.5."""
    always_explores = is_close(rates, [1, 1], 0.03)
    return {
        "It never explores.": rates == [0, 0],
        "The parameter epsilon is used as the probability, but it is only True or False. The "
        "probability is self.epsilon.": always_explores and is_flag_the_probability,
        "It always explores when the flag is true, whatever self.epsilon is.": always_explores,
        "The probabilities of the best and the random action are swapped.":
            is_close(rates, [0.9, 0.5], 0.03),
        "The probability is always 10%. Use self.epsilon.": is_close(rates, [0.1, 0.1], 0.02),
    }
