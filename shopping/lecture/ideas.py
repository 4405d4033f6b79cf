"""Work through week 4's examples, with the few lines of NumPy in formulas.py.

example: python ideas.py --plot ideas.png
"""

import argparse
import sys
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1]))  # For command_support.py
from command_support import check_overwrite, handle_errors, write_atomically
from formulas import (
    COLOURS,
    DAYS,
    NEIGHBOURS,
    POINTS,
    RAIN,
    SALES,
    SPENDING,
    WEIGHTS,
    compute_cost,
    compute_losses,
    compute_zero_one_loss,
    find_maximum_margin,
    fit_line,
    iterate_k_means,
    predict_class,
    predict_knn,
    predict_probability,
    update_weights,
)


def print_examples() -> None:
    """Print the inputs and the result of each worked example."""
    for k in 1, 3, 5:
        colour = predict_knn(NEIGHBOURS, COLOURS, (0, 0), k)
        print(f"k-NN: k = {k} sees {', '.join(COLOURS[:k])}: {colour}")

    weights, point = WEIGHTS, (1, 2)
    for _ in range(3):
        prediction = predict_class(weights, point)
        print(f"Perceptron: weights {weights} predict {prediction} at {point}; expected 0")
        weights = update_weights(weights, point, actual=0, alpha=0.1)
    for point in (-1, 1), (1, 1), (1, 2), (2, 3):
        probability = predict_probability(WEIGHTS, point)
        print(f"Soft threshold: weights {WEIGHTS} at {point}: {probability:.2f}")
    predictions = np.array([predict_class(WEIGHTS, day) for day in DAYS])
    loss = compute_zero_one_loss(RAIN, predictions)
    print(f"0-1 loss: these weights predict {predictions} for {RAIN}: {loss}")

    boundary, low, high = find_maximum_margin([1, 2], [6, 8])
    print(f"Margin: 1, 2 against 6, 8: boundary {boundary:g}, support vectors {low} and {high}")

    slope, intercept = fit_line(SPENDING, SALES)
    l1, l2 = compute_losses(SALES, slope * SPENDING + intercept)
    print(f"Line: {SPENDING} to {SALES} is {slope:g} x + {intercept:g}; L1 {l1:,g}, L2 {l2:,g}")
    for prediction in 2900, 1000:
        l1, l2 = compute_losses(2800, prediction)
        print(f"Loss: {prediction:,} for 2,800: L1 {l1:,}, L2 {l2:,}")
    for lambda_ in 0.1, 1:
        print(f"Regularisation: at lambda {lambda_}, (loss 4, complexity 1) costs "
              f"{compute_cost(4, 1, lambda_)} and (0, 10) costs {compute_cost(0, 10, lambda_)}")

    for centres, clusters in iterate_k_means(POINTS, np.array([1, 4])):
        first, second = POINTS[clusters == 0], POINTS[clusters == 1]
        print(f"k-means: centres {centres} take {first} and {second}")


def main() -> None:
    """Print the examples, and draw them if asked."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, nargs="?", const="ideas.png", metavar="FILE.png")
    args = parser.parse_args()
    with handle_errors():
        if args.plot:
            check_overwrite(args.plot)
        print_examples()
        if args.plot:
            from panels import plot_examples  # Slow to import, and needed only here.

            write_atomically(plot_examples(), args.plot, dpi=90)
            print(f"Plot saved to {args.plot}.")


if __name__ == "__main__":
    main()
