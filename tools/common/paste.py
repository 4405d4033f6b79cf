"""Paste one file's answers into another's given code, as text, the way a student would."""

import ast
import re

from grader.assignments import ASSIGNMENTS


def paste_answers(assignment_name: str, answer_source: str, given_source: str) -> str:
    """Return `given_source` with the answers of `answer_source`, their helpers and imports."""
    answers, given = extract_functions(answer_source), extract_functions(given_source)
    required_names = list(ASSIGNMENTS[assignment_name].signatures)
    names = required_names.copy()
    used_names: set[str] = set()
    for name in names:  # The list grows as helpers are found.
        used_names |= set(re.findall(r"(?<![.\w])\w+", answers[name]))
        names += sorted(used_names & answers.keys() - given.keys() - set(names))

    source = given_source
    for name in required_names:
        source = source.replace(given[name], answers[name])
    imports = [ast.unparse(node) + "\n" for node in ast.walk(ast.parse(answer_source))
               if isinstance(node, ast.Import | ast.ImportFrom)
               and used_names & {alias.asname or alias.name for alias in node.names}]
    helpers = [f"\n\n{answers[name]}\n\n" for name in names if name not in required_names]

    header_end = source.index("\n\n\n") + 1  # Below the imports and the constants
    definitions, guard, main_call = source[header_end:].partition('if __name__ == "__main__":')
    return "".join([source[:header_end], *imports, definitions, *helpers, guard, main_call])


def extract_functions(source: str) -> dict[str, str]:
    """Return the text of each function and method in `source`, with its decorators."""
    lines = source.splitlines(keepends=True)
    return {node.name: "".join(lines[node.lineno - 1 - len(node.decorator_list):node.end_lineno])
            for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)}
