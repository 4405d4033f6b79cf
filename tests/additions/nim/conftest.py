"""Fixtures for the tests of Nim."""

import io
import sys

import pytest


@pytest.fixture
def human_moves():
    """Provide input that tries one object from each pile in turn, enough to finish any game."""
    return "0\n1\n1\n1\n2\n1\n3\n1\n" * 16


@pytest.fixture(autouse=True)
def set_stdin(monkeypatch):
    """Provide a function that sets the standard input. It is restored after every test."""
    def replace_stdin(text):
        monkeypatch.setattr(sys, "stdin", io.StringIO(text))

    replace_stdin("")
    return replace_stdin


@pytest.fixture(autouse=True)
def disable_sleep(monkeypatch):
    """Skip the pause before each turn."""
    monkeypatch.setattr("time.sleep", lambda seconds: None)
