"""Grade a module's edited solutions in parallel."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader_support import grade_source


@pytest.fixture(scope="module")
def grades(request):
    """Provide a future Grade for the `source` of each selected test in test_ASSIGNMENT.py."""
    name = request.path.stem.removeprefix("test_")
    sources = [item.callspec.params["source"] for item in request.session.items
               if item.path == request.path and "grades" in item.fixturenames]
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        yield {source: pool.submit(grade_source, name, source) for source in sources}
        pool.shutdown(cancel_futures=True)
