"""Inside the worker: run an assignment's checks in order, each on a fresh copy of the file."""

import ast
import functools
import importlib
import os
import random
import sys
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from types import ModuleType
from typing import BinaryIO

from ..checks.context import CheckContext, load_reference
from ..checks.exceptions import Advice, CheckFailure, InputRequested
from ..checks.program import import_or_fail
from ..checks.registry import BEFORE_SUBMITTING, Check
from ..results import FAILING, PASSING, CheckInfo, CheckResult, Status, filter_by_status
from .events import EventWriter

IMPORT_CHECK = "check_import"
STUB_STATEMENTS = "raise NotImplementedError", "raise NotImplementedError()", "pass", "..."


class CheckRunner:
    """Runs the checks of the file at `path` that have none of the `previous_results`."""

    def __init__(self, path: Path, previous_results: Iterable[CheckResult], events: EventWriter,
                 output_file: BinaryIO) -> None:
        self.path = path
        self.source = path.read_bytes()
        self.results = {result.check.name: result for result in previous_results}
        self.events = events
        self.output_file = output_file
        self.library_paths = sys.path.copy()

    def run_checks(self) -> None:
        """Emit a start event and a result event for each check."""
        module = importlib.import_module(f"grader.checks.{self.path.stem}")
        import_info = CheckInfo(IMPORT_CHECK, self.path.name, "can be imported", is_given=True)
        checks = [Check(import_info, BEFORE_SUBMITTING, lambda context: None)]
        checks += [value for value in vars(module).values() if isinstance(value, Check)]
        for check in checks:
            if check.info.name not in self.results:
                self.events.emit_start(check.info)
                self.results[check.info.name] = self.run_check(check)
                self.events.emit_result(self.results[check.info.name])

    def run_check(self, check: Check) -> CheckResult:
        """Return the result of `check`, in a new directory."""
        for result in filter_by_status(self.results.values(), Status.FAILED):
            # Another check of a function that timed out would only time out again.
            repeats_interruption = result.is_interrupted and (
                result.check.function == check.info.function)
            if result.check.name == IMPORT_CHECK or repeats_interruption:
                return CheckResult(check.info, Status.BLOCKED, result.check.function)

        directory = self.path.parent / check.info.name
        directory.mkdir(exist_ok=True)
        copy = directory / self.path.name
        copy.write_bytes(self.source)
        os.chdir(directory)
        sys.path[:], sys.argv[:] = [str(directory), *self.library_paths], [copy.name]

        with closing(CheckContext(copy, self.output_file, self.events.emit_call)) as context:
            context.reset_streams()
            try:
                return self.run_body(check, context)
            except Advice as advice:
                return CheckResult(check.info, Status.ADVICE, str(advice))
            except CheckFailure as failure:
                function, title = failure.attribution or (check.info.function, check.info.title)
                return CheckResult(check.info._replace(function=function, title=title),
                                   Status.FAILED, str(failure), failure.hint)
            except (Exception, SystemExit, InputRequested) as error:
                captured = context.capture_exception(error)
                return CheckResult(check.info, Status.FAILED,
                                   "\n".join(context.quote_exception(captured)), captured.hint)

    def run_body(self, check: Check, context: CheckContext) -> CheckResult:
        """Import the submission and return the result of `check`, or raise its failure."""
        context.module = import_or_fail(context)
        if check.target != BEFORE_SUBMITTING:
            require_definition(context.module, check.target)
            if is_stub(self.source, check.target):
                return CheckResult(check.info, Status.UNIMPLEMENTED, "not written yet")

        random.seed(0)
        if numpy := sys.modules.get("numpy"):  # Importing it would slow down Nim.
            numpy.random.seed(0)

        for dependency in check.dependencies:
            result = self.results[dependency.info.name]
            if result.status not in PASSING:
                cause = result.details if result.status == Status.BLOCKED else result.check.function
                return CheckResult(check.info, Status.BLOCKED, cause,
                                   measurement=self.measure_blocked(check, context))
        if check.target.startswith("NimAI."):
            self.substitute_methods(context.module, check.info.function)
        return CheckResult(check.info, Status.PASSED, measurement=check.body(context) or "")

    def measure_blocked(self, check: Check, context: CheckContext) -> str:
        """Return the measurement that a blocked `check` can still make, or an empty string."""
        if not check.on_blocked or any(result.is_interrupted for result in self.results.values()):
            return ""
        measurement = context.call_submission(check.on_blocked, context)
        return measurement if isinstance(measurement, str) else ""

    def substitute_methods(self, module: ModuleType, method: str) -> None:
        """Replace NimAI's failed methods with correct ones, so that `method` is checked alone."""
        for result in filter_by_status(self.results.values(), *FAILING):
            name = result.check.function
            if name != method and not result.check.is_given:
                setattr(module.NimAI, name, getattr(load_reference("nim").NimAI, name))


def require_definition(module: ModuleType, qualified_name: str) -> None:
    """Fail unless `module` defines the function, class or method `qualified_name`."""
    value: object = module
    for name in qualified_name.split("."):
        value = getattr(value, name, None)
    if value is None:
        raise CheckFailure(f"The file has no {qualified_name}. "
                           "Check its spelling and its indentation.")


@functools.cache
def is_stub(source: bytes, qualified_name: str) -> bool:
    """Return whether every definition of `qualified_name` in `source` has an empty body."""
    *class_names, function_name = qualified_name.split(".")
    definitions = list_definitions(source)
    classes = [node for node in definitions
               if isinstance(node, ast.ClassDef) and node.name in class_names]
    candidates = [node for scope in classes for node in scope.body] or definitions
    bodies = [node.body if ast.get_docstring(node) is None else node.body[1:] for node in candidates
              if isinstance(node, ast.FunctionDef) and node.name == function_name]
    return bool(bodies) and all(
        ast.unparse(statement) in STUB_STATEMENTS for body in bodies for statement in body)


@functools.cache
def list_definitions(source: bytes) -> list[ast.stmt]:
    """Return the class and function definitions in `source`, at any depth."""
    return [node for node in ast.walk(ast.parse(source))
            if isinstance(node, ast.ClassDef | ast.FunctionDef)]
