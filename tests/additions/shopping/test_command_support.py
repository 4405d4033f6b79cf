"""The overwrite guard and the atomic write of Shopping's plots."""

import pytest
from matplotlib.figure import Figure

from command_support import check_overwrite, write_atomically


@pytest.mark.parametrize("name", ["plot.csv", "missing/plot.png"])
def test_check_overwrite_rejects_a_wrong_suffix_or_a_missing_directory(name, tmp_path):
    with pytest.raises(ValueError, match="expected a .png name in an existing directory$"):
        check_overwrite(tmp_path / name)


def test_check_overwrite_accepts_our_plot_but_not_another_image(tmp_path):
    path = tmp_path / "plot.png"
    write_atomically(Figure(), path, dpi=10)
    check_overwrite(path)
    Figure().savefig(path, dpi=10)
    with pytest.raises(ValueError, match="exists, and is not a plot of ours; choose another name$"):
        check_overwrite(path)


def test_write_atomically_keeps_the_earlier_file_when_the_disk_is_full(tmp_path, monkeypatch):
    def raise_disk_full(figure, path, **options):
        path.write_bytes(b"partial")
        raise OSError(28, "No space left on device")

    path = tmp_path / "plot.png"
    path.write_bytes(b"earlier")
    monkeypatch.setattr(Figure, "savefig", raise_disk_full)
    with pytest.raises(ValueError, match="plot.png: cannot be saved: No space left on device$"):
        write_atomically(Figure(), path, dpi=10)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"earlier"
