"""What the course requires of shopping.py. Any correct solution passes these checks."""

import random
import re
from collections.abc import Callable
from numbers import Integral
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import minmax_scale, normalize, scale

from . import shopping_hints as hints
from .context import CheckContext, Hints, load_reference
from .exceptions import CapturedException
from .program import expect_check50_compatibility, expect_constants, run_command
from .registry import BEFORE_SUBMITTING, define_check
from .shopping_data import (
    COLUMN_NAMES,
    FILENAME,
    FIRST_EVIDENCE,
    MONTH,
    REVENUE,
    ROWS,
    VISITOR,
    WEEKEND,
    get_cells,
    sample_rows,
    write_csv,
)
from .values import Description, evaluate_or_none, format_value, is_close

REFERENCE = load_reference("shopping")
LOAD_CALL = f'load_data("{FILENAME}")'
SCALERS = scale, minmax_scale, normalize


def load_columns(context: CheckContext, module: ModuleType) -> list[list[Any]]:
    """Return the 17 columns of evidence that `module` loads, and then the labels."""
    evidence, labels = context.require_result(module.load_data, write_csv(ROWS))
    return [*map(list, zip(*evidence, strict=True)), labels]


def loads_header_as_row(context: CheckContext) -> bool:
    """Return whether load_data gives every row of a file that has no header."""
    result = context.call_submission(context.module.load_data, write_csv(ROWS, has_header=False))
    return bool(evaluate_or_none(lambda: len(result[1]) == len(ROWS)))


def loads_with_replacement(context: CheckContext, old_cell: str, new_cell: str) -> bool:
    """Return whether load_data stops raising once `new_cell` replaces `old_cell` in the file."""
    rows = [[new_cell if cell == old_cell else cell for cell in row] for row in ROWS]
    result = context.call_submission(context.module.load_data, write_csv(rows))
    return not isinstance(result, CapturedException)


def expect_columns(context: CheckContext, column_indices: list[int],
                   get_hints: Callable[[hints.Cells, hints.Column, hints.Column], Hints]) -> None:
    """Compare the columns at `column_indices`, and name a mistake that explains a wrong one."""
    expected_columns = load_columns(context, REFERENCE)
    actual_columns = load_columns(context, context.module)
    for column_index in column_indices:
        actual, expected = actual_columns[column_index], expected_columns[column_index]
        name, cells = COLUMN_NAMES[column_index], get_cells(column_index)
        for row_index, value in enumerate(actual):
            # The first row's short numbers must be exact, as check50 has them.
            if is_close(value, expected[row_index], 1e-9 if row_index else 0):
                continue
            location = (f"labels[{row_index}]" if column_index == REVENUE
                        else f"evidence[{row_index}][{column_index}]")
            table = np.array(expected_columns[:REVENUE]).T
            context.fail_check(
                f"{LOAD_CALL}, where line {row_index + 2} has {cells[row_index]} for {name}",
                f"{expected[row_index]} in {location}", Description(format_value(value)), {
                    "The cells are still strings. Convert each one.": actual == cells,
                    "The evidence is scaled. Leave the values as they are.":
                        column_index < MONTH and any(
                            is_close(actual, list(scaler(table)[:, column_index]))
                            for scaler in SCALERS),
                    **get_hints(cells, actual, expected),
                    **{f"These are the values of {other_name}. Are the columns in the file's "
                       "order?": other_name != name and is_close(actual, other_column)
                       for other_name, other_column
                       in zip(COLUMN_NAMES, expected_columns, strict=True)},
                })


@define_check("load_data")
def check_return_types(context: CheckContext) -> None:
    """returns a list of evidence and a list of labels"""
    result = context.call_submission(context.module.load_data, write_csv(ROWS))
    if isinstance(result, CapturedException):
        error = result.error
        converts_heading = isinstance(error, ValueError) and re.match(
            rf"(invalid literal|could not convert).*'({'|'.join(COLUMN_NAMES)})'$", str(error))
        context.fail_check(LOAD_CALL, "(evidence, labels)", result, {
            "It opens another file. Open the `filename` that is passed in.":
                isinstance(error, FileNotFoundError | PermissionError) and error.filename
                and Path(error.filename).stem != Path(FILENAME).stem,
            "The data spells `June` in full, but it is looked up as `Jun`.":
                lambda: loads_with_replacement(context, "June", "Jun"),
            "The data has a third VisitorType, `Other`. Like `New_Visitor`, it is 0.":
                lambda: loads_with_replacement(context, "Other", "New_Visitor"),
            hints.HEADER_AS_DATA: lambda: converts_heading or loads_header_as_row(context),
        })
    if not isinstance(result, tuple | list) or len(result) != 2:
        context.fail_check(LOAD_CALL, "a pair, (evidence, labels)", result)
    for name, part in zip(["evidence", "labels"], result, strict=True):
        if not isinstance(part, list):
            context.fail_check(LOAD_CALL, f"{name} to be a list",
                               Description(f"the type {type(part).__name__}"))


@define_check("load_data", dependencies=[check_return_types])
def check_row_shapes(context: CheckContext) -> None:
    """gives each row a list of 17 values, and a label"""
    evidence, labels = context.require_result(context.module.load_data, write_csv(ROWS))
    if (len(evidence), len(labels)) != (len(ROWS), len(ROWS)):
        end_values = evaluate_or_none(lambda: [evidence[0][1], evidence[-1][1]])
        second, duplicate, last = (float(ROWS[row_index][1]) for row_index in (1, -1, -2))
        is_one_short = len(evidence) == len(labels) == len(ROWS) - 1
        context.fail_check(
            f"{LOAD_CALL}, with {len(ROWS)} rows below the header", f"{len(ROWS)} of each",
            Description(f"{len(evidence)} rows of evidence and {len(labels)} labels"), {
                "The first row is missing. Is a line skipped after the header has been read?":
                    is_one_short and is_close(end_values, [second, duplicate]),
                "The last row, which repeats an earlier one, is missing. Keep every row.":
                    is_one_short and is_close(end_values, [0, last]),
                hints.HEADER_AS_DATA: evaluate_or_none(lambda: COLUMN_NAMES[0] in evidence[0]) or (
                    len(labels) == len(ROWS) + 1 and loads_header_as_row(context)),
            })
    for row in evidence:
        if not isinstance(row, list):
            context.fail_check(LOAD_CALL, "each row to be a list",
                               Description(f"the type {type(row).__name__}"))
    for row in evidence:
        if len(row) != 17:
            actual = list(map(list, zip(*evidence, strict=False)))
            expected = REFERENCE.load_data(write_csv(ROWS))
            missing = [COLUMN_NAMES[column_index] for column_index in range(17)
                       if [values[column_index] for values in expected[0]] not in actual]
            context.fail_check(
                LOAD_CALL, "17 values in a row",
                Description(f"{len(row)} values: {format_value(row)}"), {
                    "The label, Revenue, is left in the evidence.":
                        actual[17:] in ([expected[1]], [get_cells(REVENUE)]),
                    f"The evidence has no column for {' or '.join(missing)}.":
                        0 < len(missing) == 17 - len(actual) < 17})


@define_check("load_data", dependencies=[check_row_shapes])
def check_numeric_columns(context: CheckContext) -> None:
    """keeps each number in its own row and column"""
    expect_columns(context, [*range(10), 11, 12, 13, 14], lambda cells, actual, expected: {
        "The fraction is cut off. Use float here.": is_close(actual, list(map(int, expected)))})


@define_check("load_data", dependencies=[check_row_shapes])
def check_months(context: CheckContext) -> None:
    """numbers the months from 0 for January"""
    expect_columns(context, [MONTH], hints.get_month_hints)


@define_check("load_data", dependencies=[check_row_shapes])
def check_visitor_types(context: CheckContext) -> None:
    """gives 1 to returning visitors, and 0 to all others"""
    expect_columns(context, [VISITOR], hints.get_visitor_hints)


@define_check("load_data", dependencies=[check_row_shapes])
def check_weekends(context: CheckContext) -> None:
    """gives Weekend 1 for TRUE and 0 for FALSE"""
    expect_columns(context, [WEEKEND], hints.get_boolean_hints)


@define_check("load_data", dependencies=[check_row_shapes])
def check_labels(context: CheckContext) -> None:
    """gives the label 1 for a purchase and 0 for none"""
    expect_columns(context, [REVENUE], hints.get_boolean_hints)


@define_check("load_data", dependencies=[check_row_shapes])
def check_value_types(context: CheckContext) -> None:
    """uses int for counts and codes, and float for the rest"""
    columns = load_columns(context, context.module)
    for name, values, example in zip(COLUMN_NAMES, columns, [*FIRST_EVIDENCE, 0], strict=True):
        for value in values:
            if not isinstance(value, float if isinstance(example, float) else Integral):
                context.fail_check(
                    LOAD_CALL, f"{name} to be of type {type(example).__name__}",
                    Description(f"{format_value(value)}, of type {type(value).__name__}"), {
                        "Every value is a float. A NumPy array, such as a DataFrame's .values, "
                        "makes them all floats, so use int after that step.":
                            all(isinstance(column[0], float) for column in columns[:17])})


@define_check("load_data", dependencies=[check_row_shapes])
def check_full_size_file(context: CheckContext) -> None:
    """loads as many rows as shopping.csv has, within the time limit"""
    rows = sample_rows(12330)
    call = f"{LOAD_CALL}, with {len(rows):,} rows"
    result = context.call_submission(context.module.load_data, write_csv(rows))
    if isinstance(result, CapturedException):
        context.fail_check(call, "(evidence, labels)", result)
    evidence_count, label_count = map(len, result)
    if not evidence_count == label_count == len(rows):
        context.fail_check(call, f"{len(rows):,} of each", Description(
            f"{evidence_count:,} rows of evidence and {label_count:,} labels"))


def load_training_data(row_count: int = 40) -> Any:
    """Return the correct (evidence, labels) of the first `row_count` rows."""
    return REFERENCE.load_data(write_csv(ROWS[:row_count]))


@define_check("train_model")
def check_classifier(context: CheckContext) -> None:
    """returns a KNeighborsClassifier with k = 1"""
    call = "train_model(evidence, labels), with 10 rows"  # check50 passes no more.
    model = context.call_submission(context.module.train_model, *load_training_data(10))
    if not isinstance(model, KNeighborsClassifier) or "KNeighborsClass" not in type(model).__name__:
        context.fail_check(call, "the KNeighborsClassifier itself", model)
    if model.n_neighbors != 1:
        context.fail_check(call, "n_neighbors=1", Description(f"n_neighbors={model.n_neighbors}"))


@define_check("train_model", dependencies=[check_classifier])
def check_fitting(context: CheckContext) -> None:
    """fits it to the evidence and labels that it is given"""
    call = "train_model(evidence, labels), with 40 rows"
    model = context.require_result(context.module.train_model, *load_training_data())
    evidence, labels = load_training_data()
    fitted_count = getattr(model, "n_samples_fit_", 0)
    if fitted_count != len(labels):
        context.fail_check(call, "a model fitted to all 40",
                           Description(f"a model fitted to {fitted_count}"),
                           {"The model is never fitted. Call its fit method.": fitted_count == 0})

    def measure_distance(rows: Any) -> Any:
        return model.kneighbors(rows)[0].max()

    if (distance := measure_distance(evidence)) > 0.01:
        context.fail_check(call, "each of those rows to be its own nearest neighbour",
                           Description(f"a nearest neighbour at a distance of {distance:.1f}"), {
            "The evidence is scaled in train_model, but main's test rows are not.":
                any(measure_distance(scaler(evidence)) < 0.01 for scaler in SCALERS)})
    if (predictions := model.predict(evidence).tolist()) != labels:
        context.fail_check(f"{call}, then predict(evidence)", labels, predictions)


@define_check("evaluate")
def check_rates(context: CheckContext) -> None:
    """returns the sensitivity, then the specificity"""
    rng = random.Random(0)
    cases = [([1, 1, 1, 1, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 1, 0, 0]),
             ([1, 1, 0, 0, 0], [1, 0, 0, 0, 1]),
             ([0, 1, 0], [0, 1, 0])]
    for _ in range(10):
        pairs = [(1, 1), (1, 0), (0, 1), (0, 0)]
        pairs += rng.choices(pairs, k=rng.randint(5, 20))
        rng.shuffle(pairs)
        cases.append(([label for label, _ in pairs], [prediction for _, prediction in pairs]))

    context.compare_cases(
        cases, lambda labels, predictions: f"evaluate({labels}, np.array({predictions}))",
        # As in main, the labels are a list and the predictions an array.
        lambda labels, predictions: context.module.evaluate(list(labels), np.array(predictions)),
        REFERENCE.evaluate, hints.list_rate_mistakes(REFERENCE.evaluate),
        tolerance=1e-4,  # main prints four digits.
    )


@define_check("evaluate")
def check_exact_rates(context: CheckContext) -> None:
    """gives exactly 0.75 for three out of four"""
    labels = [1] * 4 + [0] * 4
    for true_positives, true_negatives in (3, 1), (1, 2), (2, 3), (3, 2):
        predictions = ([1] * true_positives + [0] * (4 - true_positives)
                       + [0] * true_negatives + [1] * (4 - true_negatives))
        expected = true_positives / 4, true_negatives / 4
        actual = context.call_submission(context.module.evaluate, labels.copy(),
                                         np.array(predictions))
        if not is_close(actual, expected, 0):
            context.fail_check(f"evaluate({labels}, np.array({predictions}))", expected, actual, {
                "It is almost correct, but check50 compares exactly. Is a tiny number added "
                "before dividing?": is_close(actual, expected, 1e-3)})


@define_check("main", is_given=True, dependencies=[
    check_numeric_columns, check_months, check_visitor_types, check_weekends, check_labels,
    check_value_types, check_full_size_file, check_fitting, check_rates, check_exact_rates])
def check_command(context: CheckContext) -> None:
    """runs, and prints the figures that your functions give"""
    command = run_command(context, write_csv(sample_rows(400)))
    if not context.read_output().strip():
        context.fail_check(command, "four figures", Description("no output"))

    figures: dict[str, float] = {}
    original_evaluate = context.module.evaluate

    def evaluate_and_record(labels: Any, predictions: Any) -> Any:
        correct_count = int(np.sum(np.array(labels) == np.array(predictions)))
        rates = original_evaluate(labels, predictions)
        figures.update({"Correct": correct_count, "Incorrect": len(labels) - correct_count,
                        "True Positive Rate": 100 * rates[0], "True Negative Rate": 100 * rates[1]})
        return rates

    vars(context.module)["evaluate"] = evaluate_and_record
    context.call_submission(context.module.main)
    output = context.read_output()
    if not figures:
        context.fail_check(command, "main to call evaluate, as the course wrote it",
                           Description("no such call"))
    for name, figure in figures.items():
        # Reworded lines may give the figure anywhere, and a rate as a fraction.
        labelled = re.findall(rf"^{name}: *(\d+\.?\d*)", output, re.MULTILINE)[-1:]
        numbers = [float(number) for number in labelled or re.findall(r"\d+\.?\d*", output)]
        factors = (1, 100) if "Rate" in name else (1,)
        if not any(abs(factor * number - figure) <= 0.51
                   for number in numbers for factor in factors):
            context.fail_check(command, f"{name}: {round(figure, 2)}",
                               Description(labelled[0] if labelled else "no such line"))


@define_check(BEFORE_SUBMITTING, is_given=True)
def check_constants(context: CheckContext) -> None:
    """keeps the course's constants"""
    expect_constants(context, {"TEST_SIZE": 0.4})


@define_check(BEFORE_SUBMITTING, is_given=True,
              dependencies=[check_row_shapes, check_fitting, check_rates])
def check_check50_compatibility(context: CheckContext) -> None:
    """can run inside check50"""
    def use_module(module: ModuleType) -> None:
        evidence, labels = load_training_data()
        module.load_data(FILENAME)
        module.train_model(evidence, labels)
        module.evaluate([1, 1, 0, 0], np.array([1, 0, 1, 0]))

    expect_check50_compatibility(context, use_module)
