"""The environment markers in traffic/requirements.txt."""

import pytest
from packaging.requirements import Requirement  # A dependency of pytest

from support import ROOT


@pytest.mark.parametrize("platform, machine, expected", [
    ("darwin", "x86_64", set()),
    ("win32", "ARM64", set()),
    ("darwin", "arm64", {"tensorflow", "keras", "opencv-python"}),
    ("win32", "AMD64", {"tensorflow", "keras", "opencv-python"}),
    ("linux", "aarch64", {"tensorflow", "keras", "opencv-python-headless"}),
])
def test_markers_select_only_packages_with_wheels(platform, machine, expected):
    environment = {"sys_platform": platform, "platform_machine": machine, "python_version": "3.14"}
    lines = (ROOT / "traffic" / "requirements.txt").read_text().splitlines()
    requirements = [Requirement(text) for line in lines if (text := line.partition("#")[0])]
    names = {requirement.name for requirement in requirements
             if not requirement.marker or requirement.marker.evaluate(environment)}
    assert names == {"scikit-learn", "numpy", "matplotlib"} | expected
