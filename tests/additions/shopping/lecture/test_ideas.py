"""ideas.py, as a command. The formulas' worked examples are in tests/test_lectures.py."""

import ideas
from support import call_main


def test_startup_imports_no_large_library_and_not_the_submission(list_imports):
    assert list_imports("ideas.py") & {"numpy", "sklearn", "matplotlib", "shopping"} == {"numpy"}


def test_main_prints_the_examples_and_saves_the_plot(tmp_path, capsys):
    path = tmp_path / "ideas.png"
    assert call_main(ideas, "--plot", path) == 0
    assert capsys.readouterr().out.endswith(
        f"k-means: centres [ 2. 11.] take [1 2 3] and [10 11 12]\nPlot saved to {path}.\n")
    assert path.read_bytes().startswith(b"\x89PNG")


def test_main_does_not_overwrite_the_users_image(tmp_path):
    path = tmp_path / "photo.png"
    path.write_bytes(b"\x89PNG of the user")
    assert call_main(ideas, "--plot", path) == (
        f"Error: {path}: exists, and is not a plot of ours; choose another name")
    assert path.read_bytes() == b"\x89PNG of the user"
