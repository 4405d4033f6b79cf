"""Find a hard-coded path separator, by replacing it and observing the result."""

import ast
import re
from types import ModuleType

from .context import CheckContext

# Calls that take a pattern: a regular expression, or a Path's glob, in which `/` is portable.
PATTERN_CALLS = r"re\.\w+|(?!glob\.).+\.r?glob"
SEPARATOR_CONVERSIONS = r"as_posix|replace\(os\.(path\.)?sep"


def find_separator_strings(tree: ast.AST) -> list[ast.Constant]:
    """Return the strings in `tree` that contain a separator, except for portable ones."""
    portable: set[ast.AST] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr):
            portable.add(node.value)  # A docstring
        elif isinstance(node, ast.Call) and re.fullmatch(PATTERN_CALLS, ast.unparse(node.func)):
            portable.update(part for argument in node.args for part in ast.walk(argument))
    strings = [node for node in ast.walk(tree) if isinstance(node, ast.Constant)
               and isinstance(node.value, str) and node not in portable]
    # A file that names both separators, or converts to one, handles either system.
    if ({"/", "\\"} <= {node.value for node in strings}
            or re.search(SEPARATOR_CONVERSIONS, ast.unparse(tree))):
        return []
    return [node for node in strings if {"/", "\\"} & set(str(node.value))]


def find_separator_lines(context: CheckContext) -> list[int]:
    """Return the numbers of the submission's lines that may contain a hard-coded separator."""
    tree = ast.parse(context.path.read_bytes())
    return sorted({node.lineno for node in find_separator_strings(tree)})


def import_with_separator(context: CheckContext, separator: str,
                          line_numbers: list[int]) -> ModuleType:
    """Import the submission with `separator` in place of those at `line_numbers`."""
    tree = ast.parse(context.path.read_bytes())
    for node in find_separator_strings(tree):
        if node.lineno in line_numbers:
            node.value = str(node.value).replace("\\", "/").replace("/", separator)
    context.reset_streams()
    return context.import_submission(compile(tree, context.path, "exec"))
