"""Shopping's known mistakes, each with the values that it gives."""

import math
from collections.abc import Sequence
from typing import Any

from .context import Function, Hints, Mistakes
from .values import is_close

type Cells = Sequence[str]  # A column, as the file spells it
type Column = Sequence[Any]  # A column, as load_data returns it

HEADER_AS_DATA = ("The header is read as a row of data. Skip it with next(reader), or use "
                  "csv.DictReader.")
MONTH_SPELLING = "The data spells June in full, and the other months in three letters."


def get_month_hints(cells: Cells, actual: Column, expected: Column) -> Hints:
    """Return the hints for a wrong `actual` column of months."""
    file_order = list(dict.fromkeys(cells))
    june = actual[cells.index("June")]
    unmatched = dict.fromkeys(
        cell for cell, value in zip(cells, actual, strict=True)
        if value is None or (isinstance(value, float) and math.isnan(value)))
    return {
        f"The lookup finds no number for {', '.join(unmatched)}. {MONTH_SPELLING}": bool(unmatched),
        "The months are numbered from 1. January is 0.":
            is_close(actual, [month + 1 for month in expected]),
        "January and April are not in the data, but they keep their numbers, 0 and 3.":
            any(is_close(actual, [month - offset - (month > 3) for month in expected])
                for offset in (0, 1)),
        "The months are numbered in alphabetical order, and not as in the calendar.":
            is_close(actual, list(map(sorted(file_order).index, cells))),
        "The months are numbered in the order of the file, and not as in the calendar.":
            is_close(actual, list(map(file_order.index, cells))),
        f"Only June is wrong. {MONTH_SPELLING}":
            is_close(actual, [june if month == 5 else month for month in expected]),
    }


def get_visitor_hints(cells: Cells, actual: Column, expected: Column) -> Hints:
    """Return the hints for a wrong `actual` column of visitor types."""
    codes = list(map(repr, actual))
    return {
        "`Other` has a third code. Only `Returning_Visitor` is 1, and every other name is 0.":
            len(set(codes)) == len(set(zip(cells, codes, strict=True))) == 3,
        "`Other` is counted as returning. Only `Returning_Visitor` is 1.":
            is_close(actual, [int(cell != "New_Visitor") for cell in cells]),
        "Every row gives 0. The data spells it `Returning_Visitor`.":
            is_close(actual, [0] * len(cells)),
        "1 and 0 are swapped.": is_close(actual, [1 - value for value in expected]),
    }


def get_boolean_hints(cells: Cells, actual: Column, expected: Column) -> Hints:
    """Return the hints for a wrong `actual` column of TRUE and FALSE."""
    return {
        'Every row gives 1. Note that bool("FALSE") is True.': is_close(actual, [1] * len(cells)),
        'Every row gives 0. The csv module gives the string "TRUE", but pandas gives the bool '
        "True.": is_close(actual, [0] * len(cells)),
        "1 and 0 are swapped.": is_close(actual, [1 - value for value in expected]),
    }


# What each mistake gives for the rate of one label, from its true positives (tp), false negatives
# (fn) and false positives (fp), and the number of rows
WRONG_RATES: dict[str, Function] = {
    "That is the precision. Divide by how often the label is true, and not how often it is "
    "predicted.": lambda tp, fn, fp, row_count: tp / (tp + fp),
    "That is the accuracy. Each rate counts only the rows that have one true label.":
        lambda tp, fn, fp, row_count: 1 - (fn + fp) / row_count,
    "It divides by all the rows. Divide by the rows that have this true label.":
        lambda tp, fn, fp, row_count: tp / row_count,
    "It counts every prediction of a label. Count only the correct ones.":
        lambda tp, fn, fp, row_count: (tp + fp) / (tp + fn),
    "The counters start at 1. Start them at 0.":
        lambda tp, fn, fp, row_count: (tp + 1) / (tp + fn + 1),
    "The counters start at 1, and not at 0.":
        lambda tp, fn, fp, row_count: (tp + 1) / (tp + fn + 2),
    "The rate is rounded. Return all its digits.":
        lambda tp, fn, fp, row_count: round(tp / (tp + fn), 2),
    "That is a percentage. Return a number from 0 to 1.":
        lambda tp, fn, fp, row_count: 100 * tp / (tp + fn),
}


def list_rate_mistakes(evaluate: Function) -> Mistakes:
    """Return wrong versions of `evaluate`: swapped, or with a wrong formula for either rate."""
    def list_variants(formula: Function) -> list[Function]:
        def apply_formula(labels: list[int], predictions: list[int]) -> list[float]:
            pairs = list(zip(labels, predictions, strict=True))
            return [formula(pairs.count((label, label)), pairs.count((label, 1 - label)),
                            pairs.count((1 - label, label)), len(pairs)) for label in (1, 0)]

        return [apply_formula, lambda *case: (apply_formula(*case)[0], evaluate(*case)[1]),
                lambda *case: (evaluate(*case)[0], apply_formula(*case)[1])]

    return [("The two rates are swapped.", lambda *case: evaluate(*case)[::-1]),
            *((hint, variant) for hint, formula in WRONG_RATES.items()
              for variant in list_variants(formula))]
