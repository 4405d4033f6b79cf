"""gridworld.py, as a command. Its worked examples are in tests/test_lectures.py."""

import os
import re

from support import run_script


def test_startup_imports_neither_numpy_nor_the_submission():
    process = run_script("nim/lecture/gridworld.py", "--help",
                         env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert process.returncode == 0
    modules = {line.split()[-1] for line in process.stderr.splitlines()}
    assert modules & {"argparse", "numpy", "nim"} == {"argparse"}


def test_main_shows_that_only_exploring_agents_all_find_the_shortest_path(tmp_path):
    output = run_script("nim/lecture/gridworld.py", cwd=tmp_path).stdout
    greedy, exploring = map(str.split, re.findall(r"agents: (.*)", output))
    assert greedy == ["5"] * 9 + ["7"] * 8 + ["9"] * 3
    assert exploring == ["5"] * 20
    assert output.endswith("values 0.66 0.73 0.81 0.90 1.00\n"
                           "    . . . . . .\n"
                           "    . . . . . .\n"
                           "    > > > > > G\n"
                           "    . . X X . .\n")
