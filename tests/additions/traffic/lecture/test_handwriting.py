"""Training the digit network, and saving it."""


import pytest

from support import call_main

tf = pytest.importorskip("tensorflow")


import handwriting  # noqa: E402


def test_handwriting_arguments_are_both_optional(mnist_path, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(handwriting, "EPOCHS", 3)
    tf.keras.utils.set_random_seed(0)
    assert call_main(handwriting, mnist_path, tmp_path / "m.keras") == 0
    assert (tmp_path / "m.keras").exists()
    assert "accuracy: 1.0000" in capsys.readouterr().out
    assert call_main(handwriting, mnist_path) == 0
    assert "saved" not in capsys.readouterr().out

    monkeypatch.setattr(handwriting, "MNIST_PATH", tmp_path / "absent.npz")
    assert "absent.npz: no such file" in call_main(handwriting)
    assert "must end in .h5" in call_main(handwriting, tmp_path / "model")
    assert "not MNIST" in call_main(handwriting, tmp_path / "m.keras", tmp_path / "other.h5")


def test_failed_save_preserves_the_existing_model(mnist_path, tmp_path, monkeypatch, capsys):
    def raise_disk_full(model, path):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    assert "not saved" in call_main(handwriting, mnist_path, tmp_path / "absent" / "m.h5")
    assert "Epoch" not in capsys.readouterr().out
    monkeypatch.setattr(handwriting, "EPOCHS", 1)
    monkeypatch.setattr(tf.keras.Model, "save", raise_disk_full)
    (tmp_path / "m.h5").write_text("older")
    assert "No space left" in call_main(handwriting, mnist_path, tmp_path / "m.h5")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["older"]


def test_handwriting_model_has_the_lecture_layer_shapes():
    shapes = [layer.output.shape[1:] for layer in handwriting.get_model().layers[:3]]
    assert shapes == [(26, 26, 32), (13, 13, 32), (5408,)]
