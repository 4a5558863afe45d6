"""Faults that can be seen in a key without running it."""

import ast
import re
from collections.abc import Iterator

from labutils.course.keys import Key, Question, as_python
from labutils.course.worksheets import SOLUTION, worksheet

MIN_GIVEAWAY = 30  # characters; a shorter solution, such as `x.mean()`, may stand anywhere by chance
COMPARISONS = {"matches", "same_groups", "allclose", "isclose", "array_equal", "equals", "isinstance"}


def giveaways(key: Key) -> Iterator[str]:
    """Name the questions whose model answer stands in the worksheet."""
    shown = _squeezed("\n".join(cell.source for cell in worksheet(key).cells))
    for question in key.questions.values():
        if any(telltale in shown for telltale in _telltales(question)):
            yield f"{question.id}: the model answer can be read in the worksheet"


def _telltales(question: Question) -> Iterator[str]:
    source = question.answer.source
    solutions = source.split("\n\n") if question.written else [found[0] for found in SOLUTION.finditer(source)]
    for solution in map(_squeezed, solutions):
        if solution.startswith(tuple(f"{name}=" for name in question.names)):
            yield solution
        if len(bare := re.sub(r"^(return|\w+=)", "", solution)) >= MIN_GIVEAWAY:
            yield bare


def _squeezed(text: str) -> str:
    return re.sub(r"# (BEGIN|END) SOLUTION|\s+", "", text)


def idle_checks(key: Key) -> Iterator[str]:
    """Name the checks that could never fail, as they are not called or drop their own result."""
    for question in key.checked:
        for role in ("check", "hidden"):
            for source in question.cells[role]:
                yield from (
                    f"{question.id}: its {role} cell {fault}" for fault in _idleness(ast.parse(as_python(source)))
                )


def _idleness(cell: ast.Module) -> Iterator[str]:
    functions = [node for node in cell.body if isinstance(node, ast.FunctionDef)]
    if functions and functions == cell.body and not any(function.decorator_list for function in functions):
        yield "only defines a function. Put `@checks.question` above it"
    returns = [
        node for check in functions if check.decorator_list for node in check.body if isinstance(node, ast.Return)
    ]
    dropped = [node for node in ast.walk(cell) if isinstance(node, ast.Expr)]
    statements: list[ast.Return | ast.Expr] = [*returns, *dropped]
    for statement in statements:
        if _is_comparison(statement.value):
            yield f"ignores the result of `{ast.unparse(statement)}`. Use `assert` or `checks.expect`"


def _is_comparison(node: ast.expr | None) -> bool:
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).rpartition(".")[2] in COMPARISONS
    return isinstance(node, ast.Compare)
