"""`pytest --solution`."""

import pytest

from grader_support import GET_Q_VALUE, edit_plain, write_files
from support import ROOT, run_script


@pytest.mark.parametrize("files, status, summary", [
    ({"nim.py": edit_plain("nim")}, 0, "23 passed"),
    ({"nim.py": edit_plain("nim", GET_Q_VALUE, "return 0")}, 1, "1 failed, 19 passed, 3 skipped"),
    ({"nim.ipynb": ""}, 1, "1 failed"),
    ({"ada/nim.py": "", "ben/nim.py": ""}, 2, "1 error"),
], ids=["correct", "wrong", "not graded", "class"])
def test_solution_option_runs_only_the_graders_checks(files, status, summary, tmp_path):
    write_files(tmp_path, files)
    process = run_script("-m", "pytest", "-q", f"--solution={tmp_path}", cwd=ROOT)
    assert process.returncode == status
    assert process.stdout.splitlines()[-1].partition(" in ")[0] == summary
