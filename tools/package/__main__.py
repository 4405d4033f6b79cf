"""`python -m ai50`. This directory is installed as the top of the package."""

import runpy
import sys

if not sys.flags.safe_path:
    del sys.path[0]  # As with the `ai50` command, a student's files must not shadow any module.
runpy.run_module("ai50.tools.cli", run_name="__main__")
