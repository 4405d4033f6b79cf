"""The project as pip installs it."""

import os
import shutil
import subprocess
import sys

import pytest

import cli
from support import PLAIN_DIRECTORY, ROOT

pytest.importorskip("setuptools")  # With it, the build needs no network.


@pytest.fixture(scope="module")
def run_installed(tmp_path_factory):
    """Provide a function that runs `ai50`, or else Python, with only the installed package."""
    source, target = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site-packages")
    shutil.copytree(ROOT, source, dirs_exist_ok=True, ignore=shutil.ignore_patterns(
        ".*", "build", "*.egg-info", "gtsrb*", "synthetic*", "*.npz"))
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index",
                    "--no-build-isolation", "--target", target, source], check=True)

    def run_command(*arguments, cwd=target / "bin"):
        if arguments[0] == "ai50":
            command = [shutil.which("ai50", path=target / "bin"), *arguments[1:]]
        else:
            command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=cwd, capture_output=True, text=True,
                              env=os.environ | {"PYTHONPATH": str(target)})

    return run_command


def test_version_is_the_changelogs_latest(run_installed):
    assert run_installed("ai50", "--version").stdout == f"ai50 {cli.VERSION}\n"
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    assert changelog.split("\n## ")[1].startswith(f"{cli.VERSION}\n")


def test_python_m_ai50_ignores_modules_in_the_working_directory(run_installed, tmp_path):
    shutil.copy(PLAIN_DIRECTORY / "nim.py", tmp_path)
    (tmp_path / "argparse.py").write_text("1 / 0")
    process = run_installed("-m", "ai50", "test", cwd=tmp_path)
    assert process.stdout.startswith("nim.py: passed\n"), process.stderr


def test_manuals_notebook_example_names_a_sign(run_installed, tmp_path):
    pytest.importorskip("cv2")
    from common import sample_signs

    example = (ROOT / "traffic/signs/README.md").read_text("utf-8").split("```python\n")[1]
    sample_signs.write_signs(tmp_path / "signs", 1)
    shutil.copy(tmp_path / "signs" / "14" / "00000_00000.ppm", tmp_path / "sign.png")
    process = run_installed("-c", example.partition("```")[0], cwd=tmp_path)
    assert process.stdout.startswith("Stop 0.9"), process.stderr


def test_every_module_of_the_packages_is_installed(run_installed):
    process = run_installed("-c", (
        "import ai50, pathlib; root = pathlib.Path(*ai50.__path__)\n"
        "for path in root.rglob('*.py'): print(path.relative_to(root).as_posix())"))
    directories = "shopping", "nim", "traffic", "tools"
    expected = {path.relative_to(ROOT).as_posix() for name in directories
                for path in (ROOT / name).rglob("*.py") if path.parent.name != "lecture"}
    assert set(process.stdout.splitlines()) == expected - {"tools/package/__main__.py"} | {
        "__main__.py"}


def test_installed_commands_find_their_support_code(run_installed, synthetic_csv):
    solver_script = "from ai50.nim.solver import solve; print(solve([3])[3,])"
    assert run_installed("-c", solver_script).stdout == "[(0, 2)]\n"
    assert run_installed("ai50", "compare", synthetic_csv).stdout.endswith("1-NN's specificity.\n")
