"""Judge answers inside otter, which has run the student's notebook. This file is copied into the autograder."""

import contextlib
import importlib
import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

HERE = Path(__file__).resolve().parent
_ours: dict[str, ModuleType] = {}
_namespace: dict[str, Any] = {"__name__": "__main__"}


def require_right(question: str, student: dict[str, Any]) -> None:
    """Raise an AssertionError, which tells nothing of the checks, unless the answer passes them."""
    key = json.loads((HERE / "checks.json").read_bytes())
    part = key["questions"][question]
    with _our_labutils():
        judging = importlib.import_module("judging")
        given = _given_after(*key["given"][: part["given"]])
        _restore(judging.copy_namespace(given, part["checks"]))
        _namespace.update({name: student.get(name, ...) for name in part["names"]})
        verdict = judging.verdict_of(question, part["checks"], lambda source: exec(source, _namespace))
    if not verdict.passed:
        raise AssertionError(f"{question}: {verdict.state}. Its self-check may say why.")


@cache
def _given_after(*sources: str) -> dict[str, Any]:
    if not sources:
        return {"__name__": "__main__"}
    _restore(importlib.import_module("judging").copy_namespace(_given_after(*sources[:-1]), sources[-1:]))
    exec(sources[-1], _namespace)
    return dict(_namespace)


def _restore(variables: dict[str, Any]) -> None:
    _namespace.clear()
    _namespace.update(variables)


@contextlib.contextmanager
def _our_labutils() -> Iterator[None]:
    """otter leaves in place a `labutils` folder that the student handed in. It must not do the checking."""
    theirs, path = _take_modules(), sys.path[:]
    sys.modules.update(_ours)
    sys.path[:0] = [str(HERE / "files"), str(HERE)]
    try:
        yield
    finally:
        _ours.update(_take_modules())
        sys.modules.update(theirs)
        sys.path[:] = path


def _take_modules() -> dict[str, ModuleType]:
    names = [name for name in sys.modules if name.partition(".")[0] in ("labutils", "judging")]
    return {name: sys.modules.pop(name) for name in names}
