"""The pytest option --solution, which grades someone else's files in place of the test suite."""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--solution", help="a directory that holds shopping.py, nim.py or traffic.py")


def pytest_configure(config: pytest.Config) -> None:
    """With --solution, collect only pytest_adapter.py."""
    if config.getoption("--solution"):
        config.args = [str(Path(__file__).with_name("pytest_adapter.py"))]
