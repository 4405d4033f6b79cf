"""Edit the plain shopping.py as students do: each mistake must fail, and each legal edit pass."""

import pytest

from grader.checks.registry import BEFORE_SUBMITTING
from grader.checks.shopping_data import COLUMN_NAMES
from grader_support import assert_fails_first, assert_passes, list_legal_edits, list_mistakes

MONTH = 'months.index(row["Month"])'
VISITOR = 'int(row["VisitorType"] == "Returning_Visitor")'
CELL = 'row["VisitorType"])'
LOADED = "    return evidence, labels"
RATES = "return sum(positives) / len(positives), sum(negatives) / len(negatives)"
SCALE = "__import__('sklearn.preprocessing').preprocessing.scale"
PANDAS = """    import pandas
    table = pandas.read_csv(filename)
    table["Month"] = table["Month"].map(months.index)
    table["VisitorType"] = table["VisitorType"] == "Returning_Visitor"
    table = table.astype({"VisitorType": int, "Weekend": int, "Revenue": int})
    labels = table.pop("Revenue").tolist()
    return """

POOL = """    from concurrent.futures import ProcessPoolExecutor
    with ProcessPoolExecutor(1, __import__("multiprocessing").get_context("spawn")) as pool:
        labels = [label for part in pool.map({}, [labels]) for label in part]
"""
REWRAP = "sys.stdout = __import__('io').TextIOWrapper(sys.stdout.buffer, encoding='utf-8')\n"

# By the function that fails first: part of its hint (None for no hint), then pairs of correct and
# wrong code.
MISTAKES = {
    "load_data": [
        ("looked up as `Jun`", '"June"', '"Jun"'),
        ("Only June", '"June"', '"Jun"',
         MONTH, 'dict(zip(months, range(12))).get(row["Month"], 0)'),
        ("from 1", MONTH, f"{MONTH} + 1"),
        ("January and April", '"Jan", "Feb", "Mar", "Apr",', '"Feb", "Mar",'),
        ("alphabetical", MONTH, 'sorted({*months} - {"Jan", "Apr"}).index(row["Month"])'),
        (None, '"Sep", "Oct"', '"Oct", "Sep"'),
        ('bool("FALSE")', 'row["Weekend"] == "TRUE"', 'bool(row["Weekend"])'),
        ("Every row gives 0", 'row["Revenue"] == "TRUE"', 'row["Revenue"] == True'),
        ("`Other` is counted", '== "Returning_Visitor"', '!= "New_Visitor"'),
        (None, 'int(row["Browser"])', 'float(row["Browser"])'),
        ("spells it", '"Returning_Visitor"', '"Returning"'),
        (None, 'float(row["SpecialDay"])', '__import__("json").loads(row["SpecialDay"])'),
        ("Every value is a float", LOADED, PANDAS + "table.values.tolist(), labels"),
        ("still strings", 'int(row["Region"])', 'row["Region"]'),
        ("fraction", 'float(row["PageValues"])', 'int(float(row["PageValues"]))'),
        ("values of Browser", 'int(row["OperatingSystems"]), int(row["Browser"])',
         'int(row["Browser"]), int(row["OperatingSystems"])'),
        ("values of ExitRates", 'row["BounceRates"]', 'row["ExitRates"]'),
        ("values of Weekend", 'row["Revenue"]', 'row["Weekend"]'),
        ("left in the evidence", '== "TRUE"),\n', '== "TRUE"), int(row["Revenue"] == "TRUE"),\n'),
        ("`filename`", "open(filename)", 'open("shopping.csv")'),
        ("first row is missing", "csv.DictReader(file)", "list(csv.DictReader(file))[1:]"),
        ("scaled", LOADED, f"    return {SCALE}(evidence).tolist(), labels"),
        (None, LOADED, "    return list(map(tuple, evidence)), labels"),
        (None, LOADED, "    return __import__('numpy').array(evidence), labels"),
        (None, LOADED, "    return list(zip(evidence, labels))"),
        (None, LOADED, "    return labels, evidence"),
        (None, LOADED, "    return evidence, [[label] for label in labels]"),
        ("is None", LOADED, "    print(evidence, labels)"),
        ("header", "csv.DictReader(file)", f"csv.DictReader(file, {COLUMN_NAMES})"),
        ("1 and 0 are swapped", 'row["Weekend"] == "TRUE"', 'row["Weekend"] == "FALSE"'),
        ("1 and 0 are swapped", '== "Returning_Visitor"', '!= "Returning_Visitor"'),
        ("no column for Region.", 'int(row["Region"]), ', ""),
        (None, 'int(row["Region"]), ', "", MONTH, f"{MONTH} + 1"),
        ("finds no number for Feb, Mar", MONTH, "None"),
        ("finds no number for June.", '"June"', '"Jun"',
         MONTH, 'dict(zip(months, range(12))).get(row["Month"])'),
        ("third code", VISITOR, '["New_Visitor", "Returning_Visitor", "Other"].index(' + CELL),
        ("third code", VISITOR, '{"New_Visitor": 0, "Returning_Visitor": 1}.get(' + CELL),
        ("third VisitorType", VISITOR, '["New_Visitor", "Returning_Visitor"].index(' + CELL),
        ("header", "csv.DictReader(file)", f"csv.DictReader(file, {COLUMN_NAMES})",
         '"June"', '"Jun"'),
        ("def load_data(filename):", "load_data(filename):", "load_data(path):"),
        ("module of your own", LOADED, f"    import helper\n{LOADED}"),
        (None, LOADED, "    return evidence[:1000], labels[:1000]"),
        (None, 'float(row["ExitRates"])', 'float(row["ExitRates"]) + 1e-12'),
        ("starter file", LOADED, "    raise NotImplementedError"),
    ],
    "train_model": [
        (None, "n_neighbors=1", "n_neighbors=3"),
        (None, ".fit(evidence, labels)", ".fit(evidence, labels), labels"),
        (None, ".fit(evidence, labels)", ".fit(evidence[:24], labels[:24])"),
        (None, "KNeighborsClassifier(n_", "type('Mine', (KNeighborsClassifier,), {})(n_"),
        ("is None", "return KNeighborsClassifier", "KNeighborsClassifier"),
        ("never fitted", ".fit(evidence, labels)", ""),
        ("scaled in train_model", ".fit(evidence,", f".fit({SCALE}(evidence),"),
    ],
    "evaluate": [
        ("swapped", RATES, f"positives, negatives = negatives, positives; {RATES}"),
        ("accuracy", RATES, f"positives = negatives = positives + negatives; {RATES}"),
        ("precision", "len(positives)", "sum(predictions)"),
        ("all the rows", "len(negatives)", "len(labels)"),
        ("start at 1", RATES, f"positives += [1]; negatives += [1]; {RATES}"),
        ("rounded", "sum(positives) / len(positives)", "round(sum(positives) / len(positives), 2)"),
        ("percentage", "sum(positives)", "100 * sum(positives)"),
        (None, "sum(positives) /", "sum(positives) //"),
        ("tiny number", "len(positives)", "(len(positives) + 1e-9)"),
    ],
    "main": [
        (None, "predictions = train_model(", "predictions = train_modle("),
        (None, "    main()", "    mian()"),
        (None, '== "__main__"', '== "main"'),
        (None, "{100 * sensitivity:.2f}", "41.02"),
        (None, "{100 * specificity:.2f}", "{100 * sensitivity:.2f}"),
        (None, "evaluate(y_test, predictions)", "0.41, 0.9"),
    ],
    BEFORE_SUBMITTING: [
        ("sys.stdout", "TEST_SIZE = 0.4", f"{REWRAP}TEST_SIZE = 0.4"),
        ("process pool", LOADED,
         f"{POOL.format('same')}{LOADED}\n\n\ndef same(labels):\n    return labels"),
    ],
    "shopping.py": [("os.chdir", "import csv", "import csv, os\nos.chdir('..')")],
}

# Part of the advice (None for no advice), then pairs of original and edited code.
LEGAL_EDITS = [
    (None, RATES, f"sys.stdout.reconfigure(encoding='utf-8'); {RATES}"),
    (None, "def load_data(filename):", "def load_data(filename: Path):"),
    (None, "TEST_SIZE = 0.4", "TEST_SIZE: Final = 0.4"),
    (None, '"Jan"', '"January"', '"Apr"', "None"),
    (None, MONTH, '__import__("time").strptime(row["Month"][:3], "%b").tm_mon - 1'),
    (None, LOADED, PANDAS + "table.astype(object).values.tolist(), labels"),
    (None, LOADED, f"    print(labels)\n{LOADED}"),
    (None, "    evidence, labels = [], []\n", "",
     "TEST_SIZE = 0.4", "TEST_SIZE = 0.4\nevidence, labels = [], []"),
    (None, "len(positives)", "labels.count(1)"),
    (None, "sum(positives) / len(positives)", "round(sum(positives) / len(positives), 4)"),
    (None, "sum(positives) /", "predictions[predictions == labels].sum() /"),
    (None, LOADED, POOL.format("list") + LOADED),
    ("TEST_SIZE = 0.4", "TEST_SIZE = 0.4", "TEST_SIZE = 0.3"),
    (None, 'print(f"True Positive Rate: {100 * sensitivity:.2f}%")', "print(sensitivity)"),
    (None, "    main()", f"    {REWRAP}    main()"),
    (None, "import csv",
     "import csv, os\nos.chdir(os.path.dirname(os.path.abspath(__file__)))"),
]


@pytest.mark.parametrize("source, function, hint", list_mistakes("shopping", MISTAKES))
def test_mistake_fails_with_its_own_hint_or_none(source, function, hint, grades):
    assert_fails_first(grades[source].result(), function, hint)


@pytest.mark.parametrize("source, advice", list_legal_edits("shopping", LEGAL_EDITS))
def test_legal_edit_passes(source, advice, grades):
    assert_passes(grades[source].result(), advice)
