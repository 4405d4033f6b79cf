"""Generate synthetic shopping sessions, for tests and for machines without the real data."""

import csv
from pathlib import Path

import numpy as np


def write_sessions(path: Path, row_count: int = 2000, seed: int = 0) -> None:
    """Write synthetic shopping sessions, in which buyers stay longer on more valuable pages."""
    rng = np.random.default_rng(seed)
    is_purchase = rng.random(row_count) < 0.16
    admin, info, products = rng.poisson(np.outer([2, 0.5, 12], 1 + is_purchase))
    columns = {
        "Administrative": admin,
        "Administrative_Duration": admin * rng.gamma(4, 5, row_count),
        "Informational": info, "Informational_Duration": info * rng.gamma(4, 5, row_count),
        "ProductRelated": products,
        "ProductRelated_Duration": products * rng.gamma(9, 3, row_count),
        "BounceRates": rng.uniform(0, 0.2, row_count) / (1 + 3 * is_purchase),
        "ExitRates": rng.uniform(0, 0.2, row_count) / (1 + is_purchase),
        "PageValues": (rng.exponential(30, row_count)
                       * (rng.random(row_count) < 0.1 + 0.7 * is_purchase)),
        "SpecialDay": rng.choice([0, 0, 0, 0.4, 1], row_count),
        "Month": rng.choice(["Feb", "Mar", "May", "June", "Jul", "Nov", "Dec"], row_count),
        "OperatingSystems": rng.integers(1, 9, row_count),
        "Browser": rng.integers(1, 14, row_count),
        "Region": rng.integers(1, 10, row_count),
        "TrafficType": rng.integers(1, 21, row_count),
        "VisitorType": rng.choice(["Returning_Visitor"] * 6 + ["New_Visitor", "Other"], row_count),
        "Weekend": rng.choice(["TRUE", "FALSE", "FALSE"], row_count),
        "Revenue": np.where(is_purchase, "TRUE", "FALSE"),
    }
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
