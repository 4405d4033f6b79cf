"""Which data `ai50 data` fetches, and where it puts it."""


import pytest

import data
from data_support import FRAME, list_written_files
from support import call_main


@pytest.mark.parametrize("filename, names, expected", [
    ("shopping.py", [], ["shopping.csv"]),
    ("traffic.py", [], [f"gtsrb-small/2/{FRAME}", f"gtsrb/0/{FRAME}"]),
    ("nim.py", ["shopping"], ["shopping/shopping.csv"]),
    ("notes.txt", ["traffic"], [f"traffic/gtsrb-small/2/{FRAME}", f"traffic/gtsrb/0/{FRAME}"]),
])
def test_data_is_written_beside_a_submission(filename, names, expected, mirror_path):
    (mirror_path.parent / "work" / filename).touch()
    assert call_main(data, *names, "--from", mirror_path) == 0
    assert list_written_files(mirror_path) == sorted(
        f"work/{name}" for name in [filename, *expected])


def test_nim_needs_no_data(mirror_path, capsys):
    (mirror_path.parent / "work" / "nim.py").touch()
    assert call_main(data, "--from", mirror_path) == 0
    assert list_written_files(mirror_path) == ["work/nim.py"]
    assert capsys.readouterr().out == "Nim needs no data.\n"


def test_lecture_data_is_offered_only_in_a_clone(mirror_path, monkeypatch):
    message = call_main(data, "nim", "lectures", "--from", mirror_path)
    assert "no banknote+authentication.zip" in message
    for project in data.ASSIGNMENTS:  # As pip installs them
        (mirror_path / project).mkdir()
    monkeypatch.setattr(data, "ROOT", mirror_path)
    message = call_main(data, "lectures", "--from", mirror_path)
    assert message.endswith("shopping, nim, traffic, official")
    assert list_written_files(mirror_path) == []
