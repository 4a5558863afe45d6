"""An answer works on copies of its inputs. Carry back what it did to them, since a check may look.

That covers a table that should have been left alone, a model fitted in place, and the notes of a spy.
"""

import contextlib
import random
import sys
from collections import deque
from collections.abc import Iterable
from pathlib import PurePath
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from .judging import names_in
from .plain import SIMPLE

MAX_PATH = 250


def reachable(inputs: Any) -> tuple[list[Any], set[str]]:
    """Return the objects within `inputs` that could be changed, and the texts that could name a file."""
    found: dict[int, Any] = {}
    texts, waiting = set(), [inputs]
    while waiting:
        value = waiting.pop()
        if isinstance(value, str | PurePath):
            texts.add(str(value))
        elif type(value) not in SIMPLE and id(value) not in found:
            found[id(value)] = value
            waiting.extend(_parts(value))
    paths = {text for text in texts if len(text) < MAX_PATH and ("." in text or "/" in text)}
    return [value for value in found.values() if kind_of(value)], paths


def kind_of(value: Any) -> str:
    pd, sparse = sys.modules.get("pandas"), sys.modules.get("scipy.sparse")
    kinds: dict[str, Any] = {
        "items": (list, deque),
        "members": (set, dict),
        "array": np.ndarray,
        "table": (pd.DataFrame, pd.Series) if pd else (),
        "sparse": (sparse.sparray, sparse.spmatrix) if sparse else (),
        "generator": np.random.Generator,
        "random": random.Random,
        "function": FunctionType,
        "": (type, ModuleType, MethodType, *([pd.Index, pd.api.extensions.ExtensionArray] if pd else [])),
    }
    for kind, types in kinds.items():
        if issubclass(type(value), types):
            return kind
    return "object" if hasattr(value, "__dict__") else ""


def _parts(value: Any) -> Iterable[Any]:
    if issubclass(type(value), dict):
        return list(value.values())
    if issubclass(type(value), list | tuple | deque):
        return list(value)
    if type(value) is MethodType:
        return [value.__self__]
    if issubclass(type(value), FunctionType | type):
        return _parts_of_code(value) if value.__module__ == "__main__" else []
    return [type(value), *vars(value).values()] if kind_of(value) == "object" else []


def _parts_of_code(code: Any) -> list[Any]:
    if not isinstance(code, FunctionType):
        return list(vars(code).values())
    shared = [code.__globals__[name] for name in names_in(code.__code__) if name in code.__globals__]
    return [*_closure(code).values(), *shared]


def _closure(function: FunctionType) -> dict[int, Any]:
    contents = {}
    for place, cell in enumerate(function.__closure__ or ()):
        with contextlib.suppress(ValueError):  # it is still empty
            contents[place] = cell.cell_contents
    return contents


def state_of(value: Any) -> Any:
    """Return what a changeable object holds now, as a new object."""
    match kind_of(value):
        case "items":
            return list(value)
        case "members" | "array" | "table" | "sparse":
            return value.copy()
        case "generator":
            return value.bit_generator.state
        case "random":
            return value.getstate()
        case "function":  # such as a count of its calls
            return {place: part for place, part in _closure(value).items() if type(part) in SIMPLE}
    return dict(vars(value))


def set_state(value: Any, state: Any) -> None:
    """Make a changeable object hold `state`."""
    match kind_of(value):
        case "items":
            value.clear()
            value.extend(list(state))
        case "members":
            value.clear()
            value.update(dict(state) if isinstance(value, dict) else set(state))
        case "array":
            value[...] = np.reshape(state, value.shape)
        case "table" | "sparse":
            if type(state) is type(value):
                value.__init__(state)
        case "generator":
            value.bit_generator.state = state
        case "random":
            value.setstate(state)
        case "function":
            for place in state_of(value):
                value.__closure__[place].cell_contents = state[place]
        case "object":
            _set_attributes(value, dict(state))


def _set_attributes(value: Any, attributes: dict[str, Any]) -> None:
    """An answer may give a model attributes. It may not replace the methods that the check will call."""
    methods = {name for name in dir(type(value)) if callable(getattr(type(value), name, None))}
    vars(value).update({name: part for name, part in attributes.items() if name not in methods})
