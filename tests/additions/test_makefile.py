"""`make setup`."""

import os
import shutil
import subprocess
import sys

import pytest

from support import ROOT


@pytest.mark.skipif(not shutil.which("make"), reason="needs make, which Windows lacks")
def test_setup_rebuilds_an_environment_that_is_broken_or_of_another_version(tmp_path):
    def run_make():
        path = f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"
        return subprocess.run(["make", "setup"], cwd=tmp_path, capture_output=True, text=True,
                              env={"PIP_NO_INDEX": "1", "PATH": path})

    shutil.copy(ROOT / "Makefile", tmp_path)
    for name in "traffic/requirements.txt", "tests/requirements.txt", ".venv/installed-3.11":
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    (tmp_path / "requirements.txt").write_text("pip")
    (tmp_path / ".python-version").write_text("3.99\n")
    assert run_make().stderr.startswith("Error: found no Python 3.99, which TensorFlow needs.")
    assert (tmp_path / ".venv/installed-3.11").exists()

    version = f"3.{sys.version_info.minor}"
    (tmp_path / ".python-version").write_text(version)
    assert run_make().returncode == 0
    [stamp] = (tmp_path / ".venv").glob("installed*")
    assert stamp.name == f"installed-{version}"

    # An update that fails, as an interrupted one does, must not leave the stamp.
    os.utime(stamp, (0, 0))
    (tmp_path / "requirements.txt").write_text("./missing.whl")
    assert run_make().returncode == 2
    assert not stamp.exists()
