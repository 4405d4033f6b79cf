"""How every command in tools/ exits on an error or a signal."""

import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from .terminal import escape_unprintable

# Ctrl-C, `kill`, and a closed terminal, which is SIGBREAK on Windows
STOP_SIGNALS = [number for number in signal.Signals
                if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


def interrupt_once(*_: object) -> None:
    """Raise KeyboardInterrupt, and ignore further signals so that the cleanup can finish."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


@contextmanager
def handle_errors() -> Iterator[None]:
    """Exit without a traceback, after the inner blocks have removed their temporary files."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name may be outside the code page.
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # nohup ignores SIGHUP.
            signal.signal(number, interrupt_once)
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os._exit(1)
    except (OSError, ValueError) as error:
        sys.exit(f"Error: {escape_unprintable(str(error))}")
