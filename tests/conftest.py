"""Shared fixtures: the real data where it has been downloaded, and synthetic data."""

import signal
from pathlib import Path

import numpy as np
import pytest

from common import sample
from common.exits import STOP_SIGNALS


@pytest.fixture
def find_real_data():
    """Provide a function that returns the path of a data set, or skips the test if it is absent."""
    def find_data_set(relative_path):
        path = Path(__file__).resolve().parent.parent / relative_path
        if not path.exists():
            pytest.skip(f"needs {relative_path}; `make data official lectures` downloads it")
        return str(path)

    return find_data_set


@pytest.fixture(scope="session")
def synthetic_csv(tmp_path_factory):
    """Provide the path of a synthetic shopping file with 500 rows."""
    path = tmp_path_factory.mktemp("shopping") / "synthetic.csv"
    sample.write_sessions(path, row_count=500)
    return path


@pytest.fixture(scope="session")
def synthetic_signs(tmp_path_factory):
    """Provide a directory of synthetic signs in eight categories."""
    pytest.importorskip("tensorflow")
    from common import sample_signs

    path = tmp_path_factory.mktemp("traffic") / "synthetic-signs"
    sample_signs.write_signs(path, images_per_category=40)
    return path


@pytest.fixture(params=range(5))
def seeded_rng(request):
    """Provide a NumPy random generator, so that the test runs once for each of five seeds."""
    return np.random.default_rng(request.param)


@pytest.fixture(autouse=True)
def restore_signal_handlers():
    """Restore the signal handlers that a script run in this process replaces."""
    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    yield
    for number, handler in handlers.items():
        signal.signal(number, handler)
