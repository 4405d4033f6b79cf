"""Fixtures for the tests of week 4's lecture programs."""

import os

import pytest

from support import run_script


@pytest.fixture
def list_imports():
    """Provide a function that returns the modules that a lecture program imports at startup."""
    def list_startup_imports(name):
        process = run_script(f"shopping/lecture/{name}", "--help",
                             env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
        assert process.returncode == 0
        return {line.split()[-1] for line in process.stderr.splitlines()}

    return list_startup_imports
