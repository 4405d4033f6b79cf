"""filter.py, as a command."""

import os
import re
import shutil

import numpy as np
from PIL import Image

import filter
from support import ROOT, call_main, run_script


def read_rgb(path):
    return np.array(Image.open(path).convert("RGB"))


def test_main_saves_edges_and_overwrites_only_its_own_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    image = np.full((6, 5, 3), 20, np.uint8)
    image[3:, :, 2] = 50
    Image.fromarray(image).save("in.png")
    assert call_main(filter, "in.png") == 0
    assert call_main(filter, "in.png") == 0
    assert call_main(filter, "in.png", "b.png") == 0
    for name in "in-edges.png", "b.png":
        column = read_rgb(name)[:, 0].tolist()
        assert column == [[0, 0, 0]] * 3 + [[0, 0, 90]] + [[0, 0, 0]] * 2

    Image.fromarray(image).save("in-edges.png")  # Now it is the user's own.
    assert "choose another name" in call_main(filter, "in.png")
    assert "choose another name" in call_main(filter, "in.png", "in.png")
    assert "not an image" in call_main(filter, __file__)


def test_readme_example_runs(tmp_path):
    directory = shutil.copytree(ROOT / "traffic/lecture", tmp_path / "lecture",
                             ignore=shutil.ignore_patterns("*.npz", "*.png", "*.h5"))
    shutil.copytree(ROOT / "traffic/signs", tmp_path / "signs")
    shutil.copy(ROOT / "traffic/explain.png", tmp_path)
    readme = (directory / "README.md").read_text("utf-8")
    [image] = re.findall(r"`python filter.py (.*?)`", readme)
    assert run_script(directory / "filter.py", image, cwd=directory).returncode == 0
    assert read_rgb(directory / "explain-edges.png").shape == read_rgb(directory / image).shape


def test_unencodable_file_name_is_escaped(tmp_path):
    Image.new("L", (3, 3)).save(tmp_path / "七é.png")
    process = run_script("traffic/lecture/filter.py", "七é.png", cwd=tmp_path,
               env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert process.stdout == "Edges saved to \\u4e03\\xe9-edges.png.\n"
    assert (tmp_path / "七é-edges.png").exists()


def test_startup_does_not_import_tensorflow():
    process = run_script("traffic/lecture/filter.py", "--help",
                         env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    modules = {line.split()[-1] for line in process.stderr.splitlines()}
    assert modules & {"units", "tensorflow"} == {"units"}
