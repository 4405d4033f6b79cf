"""The overwrite guard and the atomic write."""

import errno
import os
from unittest.mock import patch

import pytest

pytest.importorskip("cv2")

from matplotlib.figure import Figure  # noqa: E402

from signs.output_files import check_overwrite, write_atomically  # noqa: E402
from signs.plots import save_figure  # noqa: E402


def test_earlier_plot_can_be_replaced(tmp_path):
    save_figure(Figure((1, 1)), path := tmp_path / "a.png")
    check_overwrite(path)
    with write_atomically(path) as temporary_path:
        temporary_path.write_text("new")
    assert [entry.read_text() for entry in tmp_path.iterdir()] == ["new"]


def test_broken_pipe_is_not_reported_as_a_failed_save(tmp_path):
    with pytest.raises(BrokenPipeError), write_atomically(tmp_path / "model.h5"):
        raise BrokenPipeError
    assert list(tmp_path.iterdir()) == []


def test_replaced_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / "model.h5").touch(0o600)
    mode = path.stat().st_mode
    with write_atomically(path) as temporary_path:
        temporary_path.write_text("new")
    assert path.stat().st_mode == mode


@pytest.mark.parametrize("name", ["a.jpg", "missing/a.png"])
def test_check_overwrite_rejects_an_invalid_name(name, tmp_path):
    with pytest.raises(ValueError, match="expected a .png name in a directory that exists$"):
        check_overwrite(tmp_path / name)


@pytest.mark.parametrize("method, error_number", [
    ("touch", errno.EACCES), ("write_bytes", errno.ENOSPC),
], ids=["unwritable directory", "full disk"])
def test_failed_write_leaves_only_the_old_file(method, error_number, tmp_path):
    (tmp_path / "a.png").write_text("old")
    reason = os.strerror(error_number)
    with (patch(f"pathlib.Path.{method}", side_effect=OSError(error_number, reason)),
          pytest.raises(ValueError, match=f"a.png: not saved: {reason}$"),
          write_atomically(tmp_path / "a.png") as temporary_path):
        temporary_path.write_bytes(b"new")
    assert [entry.read_text() for entry in tmp_path.iterdir()] == ["old"]
