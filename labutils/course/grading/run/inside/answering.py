"""The student's end of a check: do what the check asks of an answer, and reply in plain data."""

import contextlib
import copy
import json
import operator
import pickle
import random
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from . import plain
from .changes import state_of
from .shell import Printed, describe
from .wire import MAX_MESSAGE, RELAY, Wire


def _is_fitted(model: Any) -> bool:
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    try:
        check_is_fitted(model)
    except NotFittedError:
        return False
    return True


ACTIONS: dict[str, Callable[..., Any]] = {
    "answer": lambda name: vars(sys.modules["__main__"]).get(name, ...),
    "call": operator.call,
    "contains": operator.contains,
    "is_fitted": _is_fitted,
    "getattr": getattr,
    "setattr": setattr,
    "special": lambda value, name, *arguments: getattr(value, name)(*arguments),
    "asarray": np.asarray,
    "deepcopy": copy.deepcopy,
    **{action.__name__: action for action in (len, iter, next, float, int, bool, repr, str)},
}


class Answering:
    """Holds the objects that are not data, such as functions and models. The check knows them by number."""

    current: "Answering"

    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self.held: dict[int, Any] = {}
        Answering.current = self

    def reply(self, request: bytes) -> bytes:
        known: dict[int, int] = {}
        printed, reply = Printed(), dict[str, Any]()
        try:
            action, arguments, keywords, inputs, shared, surroundings = pickle.loads(request)
            known.update({id(value): number for number, value in enumerate(inputs)})
            before = [self._encode(state_of(value), known) for value in inputs]
            try:
                with _surrounded(reply, **surroundings), contextlib.redirect_stdout(printed):
                    value = ACTIONS[action](*arguments, **keywords)
            finally:
                after = (self._encode(state_of(value), known) for value in inputs)
                reply["changed"] = [[number, now] for number, now in enumerate(after) if not _same(now, before[number])]
            reply["value"] = self._encode(value, known if shared else {})
        except BaseException as error:
            reply["error"] = {**describe(error), "lineage": _lineage(error)}
        content = json.dumps({**reply, "printed": printed.text}).encode()
        if len(content) > MAX_MESSAGE:
            large = MemoryError(f"the result is over {MAX_MESSAGE // 2**20} MB")
            return json.dumps({"error": {**describe(large), "lineage": _lineage(large)}}).encode()
        return content

    def _encode(self, value: Any, known: dict[int, int]) -> Any:
        return plain.encode(value, self._hold, known)

    def _hold(self, value: Any) -> list[Any]:
        self.held[id(value)] = value
        return ["remote", id(value), callable(value), *_lineage(value)]


def _same(first: Any, second: Any) -> bool:
    return bool(first == second) or json.dumps(first) == json.dumps(second)  # NaN is unequal to itself


def _lineage(value: Any) -> list[str]:
    return [f"{kind.__module__}:{kind.__name__}" for kind in type(value).__mro__]


@contextlib.contextmanager
def _surrounded(
    reply: dict[str, Any], files: dict[str, bytes], errors: Any, seeds: Any, tracing: bool
) -> Iterator[None]:
    """Give a call the files, floating-point rules, global seeds and memory tracing that the check had set up."""
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    if seeds:
        random.setstate(seeds[0])
        np.random.set_state(seeds[1])  # noqa: NPY002
    if tracing:
        tracemalloc.start()
    try:
        with np.errstate(**errors):
            yield
    finally:
        if tracing:
            reply["peak"] = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()


# A request is a pickle, made by the check. It calls these to rebuild what cannot be copied as it is.


def held(number: int) -> Any:
    return Answering.current.held[number]


def borrowed(number: int) -> Iterator[Any]:
    """Stand in for one of the check's iterators, asking for each item when it is wanted."""
    wire = Answering.current.wire
    while True:
        wire.send(RELAY, json.dumps({"next": number}).encode())
        items = pickle.loads(wire.receive()[1])
        if not items:
            return
        yield items.pop()


def database(tables: dict[str, Any]) -> Any:
    import duckdb

    connection = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})
    for name, table in tables.items():
        connection.from_arrow(table).create('"' + name.replace('"', '""') + '"')
    return connection
