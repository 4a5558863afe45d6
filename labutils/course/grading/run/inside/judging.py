"""Run a question's check cells on a copy of what the given cells made."""

import contextlib
import re
from collections.abc import Callable, Iterable
from copy import deepcopy
from types import CodeType, FunctionType
from typing import Any

from labutils import checks

Namespace = dict[str, Any]


def names_in(code: CodeType) -> set[str]:
    """Return the names that a function's code may look up."""
    inner = [names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return set(code.co_names).union(*inner)


def copy_namespace(namespace: Namespace, sources: Iterable[str]) -> Namespace:
    """Copy a notebook's variables, so that running `sources` on the copy leaves the original as it was."""
    copy, memo = dict(namespace), dict[int, Any]()
    waiting = set(re.findall(r"[^\W_]\w*", "\n".join(sources)))
    done: set[str] = set()
    while waiting := (waiting - done) & namespace.keys():
        name = waiting.pop()
        done.add(name)
        if isinstance(namespace[name], FunctionType) and namespace[name].__module__ == "__main__":
            waiting |= names_in(namespace[name].__code__)
        with contextlib.suppress(Exception):  # modules and database connections can only be shared
            copy[name] = deepcopy(namespace[name], memo)
    return copy


def verdict_of(question: str, sources: list[str], execute: Callable[[str], None]) -> checks.Verdict:
    """Run check cells until one fails."""
    verdict = checks.Verdict("right")
    for source in sources:
        checks.verdicts.clear()
        try:
            execute(source)
            verdict = checks.verdicts.get(question, verdict)
        except BaseException as error:  # a check made of plain asserts
            verdict = checks.explain(error)
        if not verdict.passed:
            break
    return verdict
