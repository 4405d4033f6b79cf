"""bench.py: which commands it runs, and the rows that it prints."""

import os

import pytest

import bench
from support import call_main

pytestmark = pytest.mark.skipif(not hasattr(os, "wait4"), reason="Windows lacks os.wait4")


def parse_rows(output):
    """Return the cells of each row below the table's header."""
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in output.splitlines()[5:]]


def test_nim_group_compares_each_version_with_plain(monkeypatch, capsys):
    monkeypatch.setattr(bench, "GAME_COUNT", 100)
    assert call_main(bench, "nim") == 0
    rows = parse_rows(capsys.readouterr().out)
    assert [row[0] for row in rows] == [f"{title} ({version})" for title in ("nim", "nim, 10x")
                                        for version in ("plain", "pasted", "ours")]
    assert rows[0][3] == rows[3][3] == "1.00x"
    winning_move_rates = [float(row[-1].split()[-1].strip("%")) for row in rows]
    assert max(winning_move_rates[:3]) < min(winning_move_rates[3:])


def test_traffic_group_forces_onednn_and_finds_fewest_epochs(tmp_path, monkeypatch, capsys):
    def measure_fake_process(variant):
        command = " ".join(map(str, variant.command))
        if variant.directory == bench.PLAIN_DIRECTORY:
            seconds = {"0": 90, "1": 60}[os.environ["TF_ENABLE_ONEDNN_OPTS"]]
            return bench.Measurement(seconds, 0, 0, "accuracy: 0.98")
        if "evaluate.py" in command:
            return bench.Measurement(0, 0, 0, f"Accuracy: {next(official_accuracies)}")
        return bench.Measurement(30, 0, 0, f"accuracy: {0.97 if 'EPOCHS = 1' in command else 0.99}")

    official_accuracies = iter([93, 98, 98] * 6 + [96] * 12)
    monkeypatch.setattr(bench, "measure_process", measure_fake_process)
    for name in "SHOPPING_CSV", "GTSRB_DIRECTORY", "OFFICIAL_TEST_DIRECTORY":
        monkeypatch.setattr(bench, name, tmp_path)
    monkeypatch.setenv("TF_ENABLE_ONEDNN_OPTS", "unchanged")
    assert call_main(bench, "traffic") == 0
    rows = parse_rows(capsys.readouterr().out)
    assert [(row[0], row[3]) for row in rows if row[0].endswith("(ours)")] == [
        ("traffic, oneDNN off (ours)", "3.00x"),
        ("traffic, oneDNN on (ours)", "2.00x"),
        ("traffic, oneDNN on, EPOCHS = 1 (ours)", "2.00x"),
        ("traffic, oneDNN on, EPOCHS = 2 (ours)", "2.00x"),
        ("traffic, oneDNN on, gtsrb-small (ours)", "2.00x"),
    ]
    assert os.environ["TF_ENABLE_ONEDNN_OPTS"] == "unchanged"


def test_make_test_group_runs_make_in_project_root(tmp_path, monkeypatch, capsys):
    (tmp_path / "Makefile").write_text("test:\n\techo run >> log\n")
    monkeypatch.setattr(bench, "ROOT", tmp_path)
    assert call_main(bench, "make-test") == 0
    [row] = parse_rows(capsys.readouterr().out)
    assert row[:2] == ["make test, goal 30 s (ours)", "3"]
    assert (tmp_path / "log").read_text() == "run\n" * 3


def test_unknown_group_is_rejected():
    assert call_main(bench, "chess").startswith("Error: no group 'chess'; choose from shopping, ")
