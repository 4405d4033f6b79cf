"""The synthetic sample that `make run` uses without a download."""


import pytest

import demo
import shopping
from data_support import list_written_files


def test_prepare_data_falls_back_to_a_named_synthetic_sample(mirror_path, closed_url, capsys):
    pytest.importorskip("cv2")
    work = mirror_path.parent / "work"
    (work / "traffic" / "gtsrb").mkdir(parents=True)  # Empty, so of no use
    assert demo.prepare_data(work, closed_url) == ("synthetic.csv", "synthetic-signs")
    output = capsys.readouterr().out
    assert "cannot download" in output
    assert "synthetic" in output
    assert all("synthetic" in name for name in list_written_files(mirror_path))

    evidence, labels = shopping.load_data(work / "shopping" / "synthetic.csv")
    model = shopping.train_model(evidence[:1200], labels[:1200])
    # Guessing gives rates that add up to 1.
    assert sum(shopping.evaluate(labels[1200:], model.predict(evidence[1200:]))) > 1.4
