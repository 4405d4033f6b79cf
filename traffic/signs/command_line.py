"""Argument parsing, terminal output and exit handling for every Traffic command."""

import argparse
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def create_parser(description: str | None) -> argparse.ArgumentParser:
    """Return a parser whose --help shows `description` with its line breaks."""
    return argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )


def escape_unprintable(text: str) -> str:
    """Replace each unprintable character in `text`, such as ESC, with its Python escape."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else ascii(character)[1:-1]
                   for character in text)


def format_error(error: Exception | str) -> str:
    """Return `error` as one line that is safe to print on a terminal."""
    return f"Error: {escape_unprintable(str(error))}"


@contextmanager
def handle_errors() -> Iterator[None]:
    """Exit with one line on invalid input, and silently on Ctrl-C or a closed pipe."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe's encoding may not cover a file name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except (OSError, ValueError) as error:
        sys.exit(format_error(error))
