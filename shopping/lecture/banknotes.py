"""Classify banknotes as forged or genuine with each of the lecture's classifiers.

example: python banknotes.py --network
"""

import argparse
import csv
import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Perceptron
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

sys.path.append(str(Path(__file__).resolve().parents[1]))  # For command_support.py
from command_support import handle_errors

SPLIT_COUNT = 12
EPOCH_COUNTS = 20, 100  # The lecture trains for 20, but the network has not converged by then.
DEFAULT_DATA_PATH = Path(__file__).resolve().with_name("data_banknote_authentication.txt")


class NetworkClassifier:
    """Week 5's network: 8 ReLU units and a sigmoid, which make 49 parameters."""

    def __init__(self, epochs: int) -> None:
        self.epochs = epochs
        self.seed = 0

    def fit(self, x: NDArray[Any], y: NDArray[Any]) -> None:
        os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # Its notice would split the table.
        import tensorflow as tf  # Slow to import, and needed only here.

        tf.get_logger().setLevel("ERROR")  # Hides the retracing warning for repeated models.
        tf.keras.utils.set_random_seed(self.seed)
        self.seed += 1  # The initial weights differ between splits, but not between runs.
        layers = tf.keras.layers
        self.model = tf.keras.Sequential([layers.Input((4,)), layers.Dense(8, activation="relu"),
                                          layers.Dense(1, activation="sigmoid")])
        self.model.compile(optimizer="adam", loss="binary_crossentropy")
        self.model.fit(x, y, epochs=self.epochs, verbose=0)

    def predict(self, x: NDArray[Any]) -> NDArray[Any]:
        return np.ravel(self.model(x)) > 0.5


def main() -> None:
    """Train each classifier on half the notes, count its errors on the rest, and repeat."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", default=str(DEFAULT_DATA_PATH),
                        help="rows of four measurements and a label, 0 or 1 "
                             f"(default: {DEFAULT_DATA_PATH.name}, beside this script)")
    parser.add_argument("--network", action="store_true", help="add week 5's neural network")
    args = parser.parse_args()
    models = {"Perceptron": Perceptron(), "Support vector machine": SVC(),
              "1-NN": KNeighborsClassifier(1), "3-NN": KNeighborsClassifier(3),
              "Naive Bayes": GaussianNB()}
    if args.network:
        models |= {f"Network, {epochs} epochs": NetworkClassifier(epochs)
                   for epochs in EPOCH_COUNTS}

    with handle_errors():
        if args.network and not find_spec("tensorflow"):
            raise ValueError("--network needs TensorFlow, which is not installed. It has no build "
                             "for Python 3.15, so use Python 3.14, or leave --network out.")
        x, y = load_banknotes(args.data)
        splits = [train_test_split(x, y, test_size=0.5, random_state=seed)
                  for seed in range(SPLIT_COUNT)]
        print(f"Errors in {len(splits[0][1]):,} notes, over {SPLIT_COUNT} splits: mean (range)")
        for name, model in models.items():
            errors = []
            for x_train, x_test, y_train, y_test in splits:
                model.fit(x_train, y_train)
                errors.append((model.predict(x_test) != y_test).sum())
            print(f"{name:24}{np.mean(errors):6.1f} ({min(errors)}-{max(errors)})", flush=True)


def load_banknotes(filename: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the measurements and the labels. The course's copy has a header, and UCI's none."""
    if not os.path.exists(filename):
        raise ValueError(f"{filename}: no such file; `make data lectures` gets it")
    rows: list[list[float]] = []
    with open(filename, encoding="utf-8-sig", errors="replace") as file:
        text = file.read(10_000_000)  # Far more than 50,000 notes need
    if "\0" in text:
        raise ValueError(f'{filename}: not UTF-8 text; save it as "CSV UTF-8"')
    for line_number, line in enumerate(text.splitlines(), 1):
        delimiter = next((character for character in ";\t" if character in line), ",")
        cells = next(csv.reader([line[:1000].rstrip(",;\t ")], delimiter=delimiter,
                                skipinitialspace=True))
        if not cells or not (rows or any(re.fullmatch(r"[-\d., ]+", cell) for cell in cells)):
            continue  # An empty row, or a header: text above the first numeric row
        try:
            rows.append([float(cell.replace(",", ".")) for cell in cells])
            if len(cells) != 5 or rows[-1][4] not in (0, 1) or not np.isfinite(rows[-1]).all():
                raise ValueError
        except ValueError:
            raise ValueError(f"{filename}: line {line_number} is {line.strip()[:60]!r}, "
                             "expected four measurements and then 0 or 1") from None
    table = np.reshape(rows, (-1, 5))
    if min(table[:, 4].sum(), (1 - table[:, 4]).sum()) < 10 or len(table) > 50_000:
        raise ValueError(f"{filename}: expected 10 notes or more of each class, and 50,000 at most")
    return table[:, :4], table[:, 4]


if __name__ == "__main__":
    main()
