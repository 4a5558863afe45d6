"""No function of labutils has more than 15 paths through it."""

from radon.complexity import cc_visit
from radon.visitors import Function

from labutils.course.bundle import PACKAGE


def test_no_function_is_above_15():
    found = {
        f"{path.relative_to(PACKAGE)}: {block.name}": block.complexity
        for path in PACKAGE.rglob("*.py")
        for block in cc_visit(path.read_text(encoding="utf-8"))
        if isinstance(block, Function)
    }
    assert len(found) > 100
    assert {name: paths for name, paths in found.items() if paths > 15} == {}
