"""Make a right answer wrong, to see whether its checks notice."""

import itertools
import sys
from copy import deepcopy
from numbers import Integral, Real
from typing import Any

import numpy as np

from .judging import Namespace

_recorded: dict[str, list[Any]] = {}


class Unchangeable(Exception):
    """The value is no data, so there is no saying what a wrong one would be."""


def spoil(namespace: Namespace, names: list[str], way: str) -> bool:
    """Change the answers `names`, or the results of those that are functions. Return whether that could be done.

    The ways are "lower", "higher" and "flat"; and for functions "record", then "replay", which repeats those results.
    """
    functions = [name for name in names if callable(namespace[name]) and not isinstance(namespace[name], type)]
    for name in functions:
        namespace[name] = _spoilt_function(name, namespace[name], way)
    if way in ("record", "replay"):
        return bool(functions)
    try:
        namespace.update({name: _changed(namespace[name], way, alone=True) for name in names if name not in functions})
    except Unchangeable:
        return False
    return True


def _spoilt_function(name: str, function: Any, way: str) -> Any:
    if way == "replay":
        results = itertools.cycle(_recorded[name] or [None])
        return lambda *arguments, **keywords: next(results)
    _recorded[name] = []

    def spoilt(*arguments: Any, **keywords: Any) -> Any:
        result = function(*arguments, **keywords)
        if way != "record":
            return _changed(result, way, alone=True)
        _recorded[name].append(deepcopy(result))
        return result

    return spoilt


def _changed(value: Any, way: str, alone: bool = False) -> Any:
    pd = sys.modules.get("pandas")
    if isinstance(value, bool | np.bool_):
        return not value
    if isinstance(value, Real):
        return _changed_number(value, "higher" if alone and way == "flat" else way)
    if isinstance(value, str):
        return "something else"
    if isinstance(value, dict):
        return {key: _changed(part, way) for key, part in value.items()}
    if type(value) in (list, tuple, set, frozenset) and value:
        return type(value)(_changed(part, way) for part in value)
    if isinstance(value, np.ndarray):
        return np.reshape(_changed(value.ravel().tolist(), way), value.shape)
    if pd and isinstance(value, pd.Series | pd.DataFrame):
        return value.astype(object).map(_changed, way=way).infer_objects()
    raise Unchangeable


def _changed_number(number: Any, way: str) -> Any:
    if way == "flat":
        return 7
    step = abs(number) / 4 or 1
    if isinstance(number, Integral):
        step = max(1, int(step))
    return number + step if way == "higher" else number - step
