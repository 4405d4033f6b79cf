"""Unpacking the data sets without losing any file."""

import os
import re
import zipfile
from unittest.mock import Mock

import pytest

import data
from common import archives, download
from data_support import CSV, FRAME, list_written_files
from support import call_main


@pytest.mark.parametrize("source", ["mirror_path", "mirror_url"])
def test_only_data_files_are_written_and_only_once(source, mirror_path,
                                                   closed_url, request, capsys):
    assert call_main(data, "--from", request.getfixturevalue(source)) == 0
    assert list_written_files(mirror_path) == [
        "work/shopping/shopping.csv", f"work/traffic/gtsrb-small/2/{FRAME}",
        f"work/traffic/gtsrb/0/{FRAME}"]
    assert "gtsrb.zip: 100%" in capsys.readouterr().err
    assert call_main(data, "--from", closed_url) == 0
    assert capsys.readouterr().out.count("already there") == 3


@pytest.mark.parametrize("members, message", [
    ({"shopping/shopping.csv": "other"}, "wrong checksum"), ({}, "0 data files, not 1"),
])
def test_archive_with_wrong_content_is_rejected(members, message, mirror_path, mirror_url):
    with zipfile.ZipFile(mirror_path / "shopping.zip", "w") as archive:
        for member, content in members.items():
            archive.writestr(member, content)
    assert message in call_main(data, "--from", mirror_url)
    assert list_written_files(mirror_path) == []


def test_damaged_or_missing_archive_is_reported(mirror_path, mirror_url):
    (mirror_path / "shopping.zip").write_text("<html>Sign in</html>")
    with pytest.raises(download.DownloadError, match="sign in"):
        archives.fetch_dataset(mirror_path.parent / "a.csv",
                               data.COURSE_DATA["shopping/shopping.csv"], mirror_url)
    (mirror_path / "shopping.zip").write_text("PK, and no more")
    assert "cannot unpack" in call_main(data, "--from", mirror_url)
    (mirror_path / "shopping.zip").unlink()
    assert "cannot download" in call_main(data, "--from", mirror_url)
    assert "has no shopping.zip" in call_main(data, "--from", mirror_path)
    assert list_written_files(mirror_path) == []


@pytest.mark.parametrize("partial_content", [None, ""])
def test_partial_directory_is_completed_and_other_files_stay(partial_content, mirror_path):
    traffic = mirror_path.parent / "work" / "traffic"
    for name, text in ("gtsrb/0/mine.ppm", "mine"), (".download-abcd1234/gtsrb.zip", "PK"):
        (traffic / name).parent.mkdir(parents=True)
        (traffic / name).write_text(text)
    for path in *traffic.glob(".download-*/*"), *traffic.glob(".download-*"):
        os.utime(path, (0, 0))  # Left by a run that was killed long ago
    if partial_content is not None:
        (traffic / "gtsrb/0" / FRAME).write_text(partial_content)
    assert call_main(data, "--from", mirror_path) == 0
    assert [path.read_text() for path in sorted(traffic.glob("gtsrb/0/*"))] == ["whole", "mine"]
    assert sorted(os.listdir(traffic)) == ["gtsrb", "gtsrb-small"]


def test_concurrent_runs_both_succeed(mirror_path, monkeypatch):
    def start_second_run(*_):
        monkeypatch.setattr(archives, "show_progress", lambda *_: None)
        assert call_main(data, "traffic", "--from", mirror_path) == 0

    monkeypatch.setattr(archives, "show_progress", start_second_run)
    assert call_main(data, "traffic", "--from", mirror_path) == 0
    assert len(list_written_files(mirror_path)) == 2


@pytest.mark.parametrize("content", [CSV[:5], CSV + b"3,4\n"])
def test_modified_file_is_reported_and_kept(content, mirror_path, capsys):
    path = mirror_path.parent / "work" / "shopping" / "shopping.csv"
    path.parent.mkdir()
    path.write_bytes(content)
    assert call_main(data, "--from", mirror_path) == 1
    assert len(list_written_files(mirror_path)) == 3
    assert "differs from the course's" in capsys.readouterr().err
    assert path.read_bytes() == content


@pytest.mark.windows
def test_unwritable_directory_is_not_retried(mirror_path, monkeypatch):
    failing_mock = Mock(side_effect=PermissionError(13, "Access is denied"))
    monkeypatch.setattr(os, "mkdir", failing_mock)
    message = call_main(data, "--from", mirror_path)
    assert re.search("cannot write in .*shopping: Access is denied", message)
    assert failing_mock.call_count == 1


@pytest.mark.windows
def test_directories_have_default_permissions(mirror_path, monkeypatch):
    monkeypatch.setattr(os, "mkdir", mkdir := Mock(wraps=os.mkdir))
    assert call_main(data, "--from", mirror_path) == 0  # Windows keeps a moved file's permissions.
    assert {mkdir_call.args[1] for mkdir_call in mkdir.call_args_list} == {0o777}


def test_interrupt_leaves_no_files(mirror_path, monkeypatch):
    def raise_interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(archives, "show_progress", raise_interrupt)
    assert call_main(data, "--from", mirror_path) == 130
    assert list_written_files(mirror_path) == []
