"""The plain solution to Shopping: what a good student hands in, with no tuning."""

import csv
import sys

from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

TEST_SIZE = 0.4


def main():
    if len(sys.argv) != 2:
        sys.exit("Usage: python shopping.py data")
    evidence, labels = load_data(sys.argv[1])
    x_train, x_test, y_train, y_test = train_test_split(evidence, labels, test_size=TEST_SIZE)
    predictions = train_model(x_train, y_train).predict(x_test)
    sensitivity, specificity = evaluate(y_test, predictions)
    print(f"Correct: {(y_test == predictions).sum()}")
    print(f"Incorrect: {(y_test != predictions).sum()}")
    print(f"True Positive Rate: {100 * sensitivity:.2f}%")
    print(f"True Negative Rate: {100 * specificity:.2f}%")


def load_data(filename):
    months = ["Jan", "Feb", "Mar", "Apr", "May", "June", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
    evidence, labels = [], []
    with open(filename) as file:
        for row in csv.DictReader(file):
            evidence.append([
                int(row["Administrative"]), float(row["Administrative_Duration"]),
                int(row["Informational"]), float(row["Informational_Duration"]),
                int(row["ProductRelated"]), float(row["ProductRelated_Duration"]),
                float(row["BounceRates"]), float(row["ExitRates"]),
                float(row["PageValues"]), float(row["SpecialDay"]),
                months.index(row["Month"]),
                int(row["OperatingSystems"]), int(row["Browser"]),
                int(row["Region"]), int(row["TrafficType"]),
                int(row["VisitorType"] == "Returning_Visitor"),
                int(row["Weekend"] == "TRUE"),
            ])
            labels.append(int(row["Revenue"] == "TRUE"))
    return evidence, labels


def train_model(evidence, labels):
    return KNeighborsClassifier(n_neighbors=1).fit(evidence, labels)


def evaluate(labels, predictions):
    positives = [guess == 1 for label, guess in zip(labels, predictions) if label == 1]
    negatives = [guess == 0 for label, guess in zip(labels, predictions) if label == 0]
    return sum(positives) / len(positives), sum(negatives) / len(negatives)


if __name__ == "__main__":
    main()
