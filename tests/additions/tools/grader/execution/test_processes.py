"""A worker's environment and its process tree, with or without a sandbox."""

import pytest

from grader_support import (
    GET_Q_VALUE,
    edit_plain,
    grade_source,
    is_running,
    list_failures,
    requires_tensorflow,
)

pytestmark = pytest.mark.windows


def test_submission_does_not_inherit_other_variables(monkeypatch):
    monkeypatch.setenv("DUMMY_TOKEN", "dummy value")
    source = "import os; print(os.environ.get('DUMMY_TOKEN'), 'PATH' in os.environ); 1 / 0"
    assert grade_source("nim", source).results[0].details.endswith("\nPrinted:  None True")


@pytest.mark.parametrize("directory", ["tempfile.gettempdir()", "Path.home()"])
def test_submissions_share_no_directory(directory):
    start = f"import tempfile; from pathlib import Path; cache = Path({directory}, 'ai50-cache')\n"
    assert grade_source("nim", f"{start}cache.touch(); print(cache.exists()); 1 / 0",
                        use_sandbox=False).results[0].details.endswith("Printed:  True")
    assert grade_source("nim", f"{start}print(cache.exists()); 1 / 0",
                        use_sandbox=False).results[0].details.endswith("Printed:  False")


@requires_tensorflow
def test_traffic_passes_whatever_keras_backend_is_set(monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", "torch")
    assert grade_source("traffic", edit_plain("traffic")).verdict == "passed"


@pytest.mark.parametrize("ending", ["time.sleep(3600)", "os._exit(0)"], ids=["timeout", "crash"])
def test_detached_child_process_is_killed_with_the_worker(ending, tmp_path):
    pid_path = tmp_path / "pid"
    source = edit_plain("nim", GET_Q_VALUE, f"start_child(); {ending}") + f"""
import os, pathlib, subprocess, sys
def start_child():
    command = [sys.executable, "-c", "import time; time.sleep(600)"]
    child = subprocess.Popen(command, start_new_session=True)
    pathlib.Path({str(pid_path)!r}).write_text(str(child.pid))
"""
    grade = grade_source("nim", source, timeout_seconds=3, use_sandbox=False)
    assert [failure.check.function for failure in list_failures(grade)] == ["get_q_value"]
    assert not is_running(pid_path.read_text())
