"""How a command exits. Each directory has its own copy of this logic."""

import os
import subprocess
import sys

import pytest

from support import PLAIN_DIRECTORY, ROOT


@pytest.mark.parametrize("script", [
    "nim/play.py", "nim/audit.py", "shopping/shopping.py", "tools/grade.py"])
def test_closed_pipe_gives_no_traceback(script, synthetic_csv):
    arguments = {"shopping/shopping.py": [synthetic_csv],
                 "tools/grade.py": [PLAIN_DIRECTORY / "nim.py"]}.get(script, [])
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    process = subprocess.run([sys.executable, ROOT / script, *arguments], stdout=write_descriptor,
                             stderr=subprocess.PIPE, stdin=subprocess.DEVNULL)
    os.close(write_descriptor)
    # Windows has no error for a closed pipe. It reports an invalid argument, which gets one line.
    expected_line_count = 1 if sys.platform == "win32" else 0
    assert (process.returncode, len(process.stderr.splitlines())) == (1, expected_line_count)
