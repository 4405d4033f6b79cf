"""Helpers that several test modules share."""

import runpy
import subprocess
import sys
from functools import partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from unittest.mock import patch

ROOT = Path(__file__).resolve().parents[2]
PLAIN_DIRECTORY = ROOT / "tools" / "plain"

# The first two lines of shopping.csv (Sakar and Kastro 2018, CC BY 4.0)
HEADER = ("Administrative,Administrative_Duration,Informational,Informational_Duration,"
          "ProductRelated,ProductRelated_Duration,BounceRates,ExitRates,PageValues,SpecialDay,"
          "Month,OperatingSystems,Browser,Region,TrafficType,VisitorType,Weekend,Revenue")
FIRST_ROW = "0,0,0,0,1,0,0.2,0.2,0,0,Feb,1,1,1,1,Returning_Visitor,FALSE,FALSE"
FIRST_EVIDENCE = [0, 0.0, 0, 0.0, 1, 0.0, 0.2, 0.2, 0.0, 0.0, 1, 1, 1, 1, 1, 1, 0]


def load_module(path, source=None):
    """Return a new module, executed from the file at `path` or else from `source`."""
    module = ModuleType(path.stem)
    module.__file__ = str(path)
    exec(compile(source or path.read_bytes(), path, "exec"), vars(module))
    return module


def load_script(relative_path):
    """Return an argument for `call_main` that runs a file as `python FILE` does."""
    path = str(ROOT / relative_path)
    return SimpleNamespace(__file__=path, main=partial(runpy.run_path, path, run_name="__main__"))


def run_script(script, *arguments, **options):
    """Run `script`, or "-m" and a module name, in a subprocess with its output captured."""
    command = [sys.executable, script if script == "-m" else ROOT / script, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def call_main(module, *arguments):
    """Call `module.main()` in this process, and return its exit status or error message."""
    with patch.object(sys, "argv", [module.__file__, *map(str, arguments)]):
        try:
            module.main()
        except SystemExit as exit_request:
            assert "\n" not in str(exit_request.code).strip(), "An error must fit on one line."
            return exit_request.code or 0
    return 0
