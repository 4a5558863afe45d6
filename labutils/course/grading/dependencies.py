"""Find the statements elsewhere in a notebook that an answer needs: an import, a helper, a variable."""

import ast
import builtins
import symtable
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Statement:
    """A top-level statement of the cell numbered `cell`."""

    cell: int
    code: str
    uses: frozenset[str]
    sets: frozenset[str]  # names that it gives a new value, whatever they held before
    changes: frozenset[str]  # names that it may alter


def statements(cell: int, tree: ast.Module) -> Iterator[Statement]:
    """Yield the statements of a parsed cell."""
    for node in tree.body:
        code = ast.unparse(node)
        table = symtable.symtable(code, "cell", "exec")
        uses = frozenset(_globals_read(table))
        bound = frozenset(s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported())
        if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
            yield Statement(cell, code, uses, frozenset(), frozenset("*"))
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom):
            yield Statement(cell, code, uses, bound, frozenset())
        else:
            sets = bound - uses if isinstance(node, ast.Assign) else frozenset()
            yield Statement(cell, code, uses | (bound - sets), sets, bound | frozenset(_altered(node)))


def _globals_read(table: symtable.SymbolTable) -> Iterator[str]:
    top = table.get_type() == "module"
    yield from (s.get_name() for s in table.get_symbols() if s.is_referenced() and (top or s.is_global()))
    for child in table.get_children():
        yield from _globals_read(child)


def _altered(statement: ast.stmt) -> Iterator[str]:
    """The `x` of `x[0] = 1`, `x.a = 1` and `x.fit()`."""
    for node in ast.walk(statement):
        if (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and isinstance(node.value.func, ast.Attribute)
        ):
            node = node.value.func
        elif not (isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store)):
            continue
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        if isinstance(node, ast.Name):
            yield node.id


def needed_by(cells: list[int], notebook: list[Statement], given: set[str]) -> list[str]:
    """Return the code outside `cells` that they depend on, in the notebook's order.

    A name comes from the last statement above that sets it, with every change since; failing that, from below.
    """
    own = [statement for statement in notebook if statement.cell in cells]
    others = [(index, statement) for index, statement in enumerate(notebook) if statement.cell not in cells]
    above = [(index, statement) for index, statement in others if statement.cell < max(cells)]
    below = others[len(above) :]
    wanted, known = {"*"}, given | set(vars(builtins))
    for statement in own:
        wanted |= statement.uses - known
        known = known | statement.sets
    chosen: set[int] = set()
    settled = given | set(vars(builtins))
    while wanted:
        name = wanted.pop()
        settled.add(name)
        found = []
        for index, statement in reversed(above):
            if name in statement.sets | statement.changes:
                found.append(index)
            if name in statement.sets:
                break
        if not found and name not in known:
            found = [index for index, statement in below if name in statement.sets][:1]
        chosen.update(found)
        wanted |= {used for index in found for used in notebook[index].uses} - settled
    return [notebook[index].code for index in sorted(chosen)]
