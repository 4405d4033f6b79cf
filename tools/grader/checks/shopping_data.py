"""The synthetic shopping.csv that Shopping's checks use."""

import random
from pathlib import Path

FILENAME = "sessions.csv"

# The header and the first row of shopping.csv (Sakar and Kastro 2018, CC BY 4.0)
HEADER = (
    "Administrative,Administrative_Duration,Informational,Informational_Duration,ProductRelated,"
    "ProductRelated_Duration,BounceRates,ExitRates,PageValues,SpecialDay,Month,OperatingSystems,"
    "Browser,Region,TrafficType,VisitorType,Weekend,Revenue"
)
FIRST_ROW = "0,0,0,0,1,0,0.2,0.2,0,0,Feb,1,1,1,1,Returning_Visitor,FALSE,FALSE"
FIRST_EVIDENCE = [0, 0.0, 0, 0.0, 1, 0.0, 0.2, 0.2, 0.0, 0.0, 1, 1, 1, 1, 1, 1, 0]
COLUMN_NAMES = HEADER.split(",")
MONTH, VISITOR, WEEKEND, REVENUE = 10, 15, 16, 17

# The data has no January or April, so a solution may spell those in any way.
MONTHS = ["Feb", "Mar", "May", "Oct", "June", "Jul", "Aug", "Nov", "Sep", "Dec"]
VISITORS = ["Returning_Visitor", "New_Visitor", "Other"]


def generate_rows() -> list[list[str]]:
    """Return rows like the real ones, with every month and visitor, and no two columns equal."""
    rng = random.Random(0)
    rows = [FIRST_ROW.split(",")]
    for row_index in range(1, 40):
        counts = rng.sample(range(1, 9), 6)
        rows.append([str(cell) for cell in (
            counts[0], round(rng.uniform(1, 900), 7), counts[1], round(rng.uniform(1, 400), 7),
            rng.randint(9, 300), round(rng.uniform(9, 9000), 6), round(rng.uniform(0, 0.2), 9),
            round(rng.uniform(0, 0.2), 9), round(rng.uniform(1, 99), 8), rng.choice([0, 0.4, 1]),
            MONTHS[row_index % 10], *counts[2:], VISITORS[row_index % 3],
            rng.choice(["TRUE", "FALSE"]), rng.choice(["TRUE", "FALSE"]),
        )])
    rows[-1][6] = "9.83E-05"  # The real file has such numbers,
    return [*rows, rows[7]]  # and duplicate rows.


ROWS = generate_rows()


def sample_rows(row_count: int) -> list[list[str]]:
    """Return `row_count` of ROWS, with random labels that no model can predict perfectly."""
    rng = random.Random(0)
    return [[*row[:REVENUE], rng.choice(["TRUE", "FALSE", "FALSE"])]
            for row in rng.choices(ROWS, k=row_count)]


def write_csv(rows: list[list[str]], has_header: bool = True) -> str:
    """Write `rows` to a file in the working directory, and return its name."""
    lines = [COLUMN_NAMES, *rows] if has_header else rows
    Path(FILENAME).write_text("".join(",".join(row) + "\n" for row in lines), newline="\r\n")
    return FILENAME


def get_cells(column_index: int) -> list[str]:
    """Return one column of ROWS."""
    return [row[column_index] for row in ROWS]
