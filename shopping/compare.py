"""Compare the lecture's classifiers on the same folds, to put 1-NN's scores in context.

example: python compare.py shopping.csv --plot roc.png
"""

import argparse
import os
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if __name__ == "__main__":
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # On a table this small, OpenMP only adds time.

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Perceptron
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC

import shopping
from command_support import check_overwrite, handle_errors, write_atomically
from shopping import evaluate, load_data, train_model

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Array = NDArray[Any]

FOLD_COUNT = 5
INNER_FOLD_COUNT = 3
MIN_ROWS_PER_CLASS = 50  # Enough for nested cross-validation
MAX_ROWS = 50_000  # The support vector machine's time is quadratic in the row count.

ALWAYS_NO, ONE_NN = 'Always "no"', "1-NN (the assignment)"
NETWORK, BOOSTING, ENSEMBLE = "Neural network", "Gradient boosting", "Network + boosting"
FEATURES = [
    "Administrative", "Administrative_Duration", "Informational", "Informational_Duration",
    "ProductRelated", "ProductRelated_Duration", "BounceRates", "ExitRates", "PageValues",
    "SpecialDay", "Month", "OperatingSystems", "Browser", "Region", "TrafficType", "VisitorType",
    "Weekend",
]


class FoldScores(NamedTuple):
    """One model's scores in one fold, before a threshold is applied."""

    negative_scores: Array  # Out-of-fold scores of the training rows without a purchase
    test_scores: Array
    seconds: float


class FoldResult(NamedTuple):
    """One model's predictions on one test fold."""

    labels: Array
    scores: Array
    predictions: Array
    seconds: float


def main() -> None:
    """Print one table, and draw the ROC curves if asked."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", help="a CSV file like shopping.csv")
    parser.add_argument("--seed", type=int, default=0, help="chooses the folds (default: 0)")
    parser.add_argument("--without", choices=FEATURES, metavar="COLUMN",
                        help="ignore one column, which the file then need not have")
    parser.add_argument("--plot", type=Path, metavar="FILE.png", help="draw the ROC curves")
    args = parser.parse_args()

    with handle_errors():
        if args.plot:
            check_overwrite(args.plot)
        x, y = load_arrays(args.data, args.without)
        print(f"{len(y):,} sessions, of which {y.mean():.1%} end in a purchase.", flush=True)
        results = cross_validate(x, y, args.seed)
        print_table(results)
        if args.plot:
            write_atomically(plot_curves(results), args.plot, dpi=120)
            print(f"ROC curves saved to {args.plot}.", file=sys.stderr)


def load_arrays(filename: str, without: str | None) -> tuple[Array, Array]:
    """Return the evidence and the labels. The column `without` is not read, and is all zeros."""
    evidence, labels = load_without(filename, without) if without else load_data(filename)
    if min(labels.count(0), labels.count(1)) < MIN_ROWS_PER_CLASS or len(labels) > MAX_ROWS:
        raise ValueError(f"{filename}: a comparison needs at least {MIN_ROWS_PER_CLASS} rows with "
                         f"a purchase, as many without, and at most {MAX_ROWS:,} in all")
    return np.array(evidence), np.array(labels)


def load_without(filename: str, column: str) -> tuple[list[list[float]], list[int]]:
    """Return what load_data does, with 0 for `column`, which the file need not have."""
    if not hasattr(shopping, "parse_rows"):
        raise ValueError("--without needs this project's own shopping.py")
    parsers: dict[str, Callable[[str], float]] = dict.fromkeys(FEATURES, shopping.parse_float)
    parsers |= {"Month": shopping.parse_month, "VisitorType": shopping.parse_visitor_type,
                "Weekend": shopping.parse_boolean, "Revenue": shopping.parse_boolean}
    del parsers[column]
    with shopping.open_csv(filename) as file:
        rows = list(shopping.parse_rows(file, parsers))
    for row in rows:  # create_models selects columns by index.
        row.insert(FEATURES.index(column), 0)
    return [row[:-1] for row in rows], [int(row[-1]) for row in rows]


def create_models(seed: int) -> dict[str, Any]:
    """Return the models that output a continuous score, and so need a threshold."""
    # The first ten columns are long-tailed, and arcsinh compresses them like a logarithm. The month
    # is categorical. The four other category codes are used only by gradient boosting.
    preprocessor = make_column_transformer(
        (make_pipeline(FunctionTransformer(np.arcsinh), StandardScaler()), list(range(10))),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), [10]),
        ("passthrough", [15, 16]),
    )
    create_pipeline = partial(make_pipeline, preprocessor)
    return {
        "Scaled 25-NN": create_pipeline(KNeighborsClassifier(25, weights="distance")),
        "Perceptron": create_pipeline(Perceptron(random_state=seed)),
        "Support vector machine": create_pipeline(SVC(class_weight="balanced")),
        "Naive Bayes": create_pipeline(GaussianNB()),
        NETWORK: create_pipeline(MLPClassifier(
            (32,), alpha=0.05, learning_rate_init=0.005, max_iter=40, random_state=seed
        )),
        BOOSTING: HistGradientBoostingClassifier(
            learning_rate=0.02, max_iter=300, max_depth=6, min_samples_leaf=40, max_features=0.4,
            l2_regularization=5, early_stopping=False, random_state=seed,
        ),
    }


def cross_validate(x: Array, y: Array, seed: int) -> dict[str, list[FoldResult]]:
    """Test every model on the same stratified folds."""
    # Libraries import some modules on first use, and two threads that do so at once can get a
    # partially initialised module. So first run every step on a small sample, with one thread.
    sample = np.concatenate([np.flatnonzero(y == label)[:MIN_ROWS_PER_CLASS] for label in (0, 1)])
    run_fold(x[sample], y[sample], x[sample], y[sample], seed, thread_count=1)

    results: dict[str, list[FoldResult]] = {}
    folds = StratifiedKFold(FOLD_COUNT, shuffle=True, random_state=seed).split(x, y)
    for fold_number, (train, test) in enumerate(folds, 1):
        print(f"Fold {fold_number} of {FOLD_COUNT}...", file=sys.stderr)
        for name, result in run_fold(x[train], y[train], x[test], y[test], seed).items():
            results.setdefault(name, []).append(result)
    return results


def run_fold(x: Array, y: Array, x_test: Array, y_test: Array, seed: int,
             thread_count: int = 2) -> dict[str, FoldResult]:
    """Fit scalers, weights and thresholds on `x` and `y` alone, then predict `x_test`."""
    warnings.simplefilter("ignore", ConvergenceWarning)  # The network is stopped early on purpose.
    splitter = StratifiedKFold(INNER_FOLD_COUNT, shuffle=True, random_state=seed)
    inner_folds = list(splitter.split(x, y))
    trainers: dict[str, Callable[..., Any]] = {
        ALWAYS_NO: partial(fit_clone, DummyClassifier(strategy="constant", constant=0)),
        ONE_NN: train_model,
    }
    trainers |= {name: partial(fit_clone, model) for name, model in create_models(seed).items()}

    def score_model(trainer: Callable[..., Any]) -> FoldScores:
        negative_scores = np.concatenate([
            predict_scores(trainer(x[train], y[train]), x[validation[y[validation] == 0]])
            for train, validation in inner_folds
        ])
        start = time.perf_counter()
        test_scores = predict_scores(trainer(x, y), x_test)
        return FoldScores(negative_scores, test_scores, time.perf_counter() - start)

    with ThreadPoolExecutor(thread_count) as pool:  # The SVM takes as long as all the others.
        scores = dict(zip(trainers, pool.map(score_model, trainers.values()), strict=True))

    # Models whose errors differ are more accurate as an ensemble.
    network, boosting = scores[NETWORK], scores[BOOSTING]
    scores[ENSEMBLE] = FoldScores((network.negative_scores + boosting.negative_scores) / 2,
                                  (network.test_scores + boosting.test_scores) / 2,
                                  network.seconds + boosting.seconds)

    # Set each threshold to match 1-NN's specificity, so that the sensitivities are comparable.
    specificity = 1 - scores[ONE_NN].negative_scores.mean()
    results = {}
    for name, (negative_scores, test_scores, seconds) in scores.items():
        is_binary = name in (ALWAYS_NO, ONE_NN)
        threshold = 0.5 if is_binary else np.quantile(negative_scores, specificity)
        results[name] = FoldResult(y_test, test_scores, test_scores > threshold, seconds)
    return results


def fit_clone(model: Any, x: Array, y: Array) -> Any:
    """Return a copy of `model`, fitted to `x` and `y`."""
    return clone(model).fit(x, y)


def predict_scores(model: Any, x: Array) -> Array:
    """Return a score for each row of `x` that increases with the probability of a purchase."""
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(x)[:, 1])
    return np.asarray(model.decision_function(x))


def compute_metrics(result: FoldResult) -> tuple[float, ...]:
    """Return sensitivity, specificity, accuracy, ROC-AUC, PR-AUC and seconds."""
    labels, scores, predictions, seconds = result
    # A student's evaluate may rely on the types that main passes: a list, and an integer array.
    return (*evaluate(labels.tolist(), predictions.astype(int)), (labels == predictions).mean(),
            roc_auc_score(labels, scores), average_precision_score(labels, scores), seconds)


def print_table(results: dict[str, list[FoldResult]]) -> None:
    """Print each metric's mean and standard deviation over the folds."""
    columns = {"Sensitivity": ".1%", "Specificity": ".1%", "Accuracy": ".1%",
               "ROC-AUC": ".3f", "PR-AUC": ".3f", "Seconds": ".2f"}
    print(f"\n{'':22}" + "".join(f"{title:>15}" for title in columns))
    for name, folds in results.items():
        metrics = np.transpose([compute_metrics(fold) for fold in folds])
        cells = [f"{values.mean():{spec}} ({values.std(ddof=1):{spec}})"
                 for values, spec in zip(metrics, columns.values(), strict=True)]
        print(f"{name:22}" + "".join(f"{cell:>15}" for cell in cells))
    print(f"\nMean (standard deviation) over {FOLD_COUNT} folds. "
          "Thresholds aim at 1-NN's specificity.")


def plot_curves(results: dict[str, list[FoldResult]]) -> Figure:
    """Draw each model's mean ROC curve. 1-NN has no threshold to move, so it is one point."""
    from matplotlib.figure import Figure  # Slow to import, and needed only here.

    figure = Figure(figsize=(6, 6), layout="constrained")
    axes = figure.subplots()
    false_positive_rates = np.linspace(0, 1, 401)
    for name, folds in results.items():
        if name == ONE_NN:
            sensitivity, specificity, *_ = np.mean(list(map(compute_metrics, folds)), axis=0)
            axes.plot(1 - specificity, sensitivity, "k*", markersize=14, label=name)
        elif name != ALWAYS_NO:
            curves = [np.interp(false_positive_rates, *roc_curve(fold.labels, fold.scores)[:2])
                      for fold in folds]
            axes.plot(false_positive_rates, np.mean(curves, axis=0), label=name)
    axes.plot([0, 1], [0, 1], ":", color="grey", label="Chance")
    axes.set(xlabel="False positive rate (1 - specificity)", ylabel="Sensitivity",
             xlim=(0, 1), ylim=(0, 1), title=f"ROC curves, mean of {FOLD_COUNT} folds")
    axes.legend(loc="lower right")
    return figure


if __name__ == "__main__":
    main()
