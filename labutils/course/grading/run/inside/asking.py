"""The check's end: stand-ins for a student's functions and models, which stay in the student's process.

Inputs go out as pickles. Only plain data comes back, and nothing in it is trusted.
"""

import io
import json
import os
import pickle
import random
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from types import GeneratorType
from typing import Any, NoReturn

import cloudpickle
import numpy as np

from . import answering, plain
from .changes import kind_of, reachable, set_state
from .wire import GONE, RELAY, Wire

# A stand-in may pass for one of these libraries' classes, so that `isinstance(model, Pipeline)` holds.
LIBRARIES = {"__main__", "PIL", "matplotlib", "mlxtend", "pandas", "re", "scipy", "seaborn", "sklearn", "statsmodels"}
OPERATORS = "add iadd sub mul matmul truediv neg eq lt le gt ge getitem setitem sklearn_clone sklearn_tags".split()
MAX_PEAK = 2**30


class Gone(BaseException):
    """The student's process was stopped. No check may catch this by mistake."""


class Asking:
    """One check's dealings with one student's answers.

    If any method could be handed arguments, a made-up object would pass `got == want` or `got.equals(want)`. So
    `trusted` has the only ones that may be: those that the check called on the model answer. If it is None, this is
    the model answer, and `called` collects them.
    """

    def __init__(self, wire: Wire, trusted: list[str] | None, carry_all: bool) -> None:
        self.wire, self.trusted, self.carry_all = wire, trusted, carry_all
        self.meddled = False  # the answer changed a kind of input that the model answer leaves alone
        self.called: set[str] = set()
        self.error: dict[str, Any] = {}
        self.lent: list[Iterator[Any]] = []
        self.remotes: dict[int, Remote] = {}
        self.seeds = _moved_on()

    def answer(self, name: str) -> Any:
        return self.ask(name, "answer", name)

    def may_call(self, label: str) -> bool:
        self.called.add(label)
        return self.trusted is None or label in self.trusted

    def refuse(self, what: str) -> NoReturn:
        message = f"{what} is not the kind of object that the question asks for"
        self.error = {"cause": "object", "name": "TypeError", "message": message, "line": ""}
        raise TypeError(message)

    def ask(self, label: str, action: str, /, *arguments: Any, **keywords: Any) -> Any:
        """Have the student's side do `action`, and return the result. A stand-in within it is known as `label`."""
        tracing, peak = tracemalloc.is_tracing(), tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()  # the check means the answer's memory, not that of these messages
        try:
            inputs, paths = reachable([*arguments, *keywords.values()])
            reply = self._exchange(
                (action, arguments, keywords, inputs, self.carry_all, self._surroundings(paths, tracing))
            )
            peak = max(peak, min(int(reply.get("peak", 0)), MAX_PEAK))
            return self._take(reply, inputs, label)
        finally:
            if tracing:
                tracemalloc.start()
                bytes(peak)

    def _surroundings(self, paths: set[str], tracing: bool) -> dict[str, Any]:
        here = Path.cwd()
        files = [Path(path).resolve() for path in paths if os.path.isfile(path)]
        seeds, earlier = _global_seeds(), self.seeds
        if seeds != earlier:
            self.seeds = _moved_on()
        return {
            "files": {str(file.relative_to(here)): file.read_bytes() for file in files if file.is_relative_to(here)},
            "errors": np.geterr(),
            "seeds": None if seeds == earlier else pickle.loads(seeds),
            "tracing": tracing,
        }

    def _exchange(self, request: Any) -> dict[str, Any]:
        while True:
            packed = io.BytesIO()
            _Packer(packed, self.lent).dump(request)
            self.wire.send(RELAY, packed.getvalue())
            kind, content = self.wire.receive()
            if kind == GONE:
                raise Gone
            reply = dict(json.loads(content))
            if "next" not in reply:
                return reply
            item = next(self.lent[reply["next"]], Gone)
            request = [] if item is Gone else [item]

    def _take(self, reply: dict[str, Any], inputs: list[Any], label: str) -> Any:
        def remote(number: int, is_callable: bool, *lineage: str) -> Remote:
            base = RemoteFunction if is_callable else Remote
            kind = type(lineage[0].partition(":")[2], (base,), {"__slots__": ()})
            passes_for = GeneratorType if lineage[0] == "builtins:generator" else _first_known(lineage, LIBRARIES)
            return self.remotes.setdefault(int(number), kind(self, int(number), label, passes_for or kind))

        special: dict[str, Callable[..., Any]] = {"yours": inputs.__getitem__, "remote": remote}
        print(str(reply.get("printed", "")), end="")
        for number, state in reply.get("changed", []):
            is_draw = kind_of(inputs[number]) in ("generator", "random")
            is_expected = self.may_call("(draws)" if is_draw else "(changes)")
            self.meddled |= not is_expected
            if is_expected or self.carry_all:
                set_state(inputs[number], plain.decode(state, special))
        if "error" in reply:
            self.error = {part: str(reply["error"][part]) for part in ("cause", "name", "message", "line")}
            raise _exception(self.error, reply["error"]["lineage"])
        return plain.decode(reply["value"], special)


def _global_seeds() -> bytes:
    return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002


def _moved_on() -> bytes:
    """Take a step, so that setting the same seed again shows as a change."""
    random.random()
    np.random.random()  # noqa: NPY002
    return _global_seeds()


def _first_known(lineage: Any, libraries: set[str], base: type = object) -> type | None:
    """Return the nearest of an object's classes that is already loaded here. Nothing is imported for a student."""
    for entry in lineage:
        module, _, name = entry.partition(":")
        kind = vars(sys.modules[module]).get(name) if module in sys.modules else None
        if isinstance(kind, type) and issubclass(kind, base) and kind.__module__.partition(".")[0] in libraries:
            return kind
    return None


def _exception(error: dict[str, str], lineage: Any) -> Exception:
    base = _first_known(lineage, LIBRARIES | {"builtins", "labutils", "numpy"}, Exception) or Exception
    body = {"__init__": Exception.__init__, "__str__": lambda _: error["message"], "student_line": error["line"]}
    return type(error["name"], (base,), body)(error["message"])  # type: ignore[no-any-return]


class Remote:
    """An object of the student's. Private attributes are not passed on: NumPy would take one for a memory address."""

    __slots__ = ("_asking", "_number", "_label", "_kind")
    _asking: Asking
    _number: int
    _label: str
    _kind: type

    def __init__(self, *parts: Any) -> None:
        for name, part in zip(Remote.__slots__, parts, strict=True):
            object.__setattr__(self, name, part)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self._kind

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and name != "__name__":
            raise AttributeError(name)
        return self._asking.ask(name, "getattr", self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if self._asking.may_call(f"{name}="):
            self._asking.ask(name, "setattr", self, name, value)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.asarray(self._asking.ask("item", "asarray", self, dtype), dtype)

    def __deepcopy__(self, memo: Any) -> Any:
        return self._asking.ask(self._label, "deepcopy", self)

    def __contains__(self, item: Any) -> bool:
        if self._asking.may_call("__contains__"):
            return bool(self._asking.ask("item", "contains", self, item))
        return item in list(self)

    def __sklearn_is_fitted__(self) -> bool:
        return bool(self._asking.ask("item", "is_fitted", self))

    def __hash__(self) -> int:
        return self._number


class RemoteFunction(Remote):
    __slots__ = ()

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        if (arguments or keywords) and not self._asking.may_call(self._label):
            self._asking.refuse("your answer")
        return self._asking.ask("result", "call", self, *arguments, **keywords)


def _conversion(action: str) -> Callable[[Remote], Any]:
    return lambda self: self._asking.ask("item", action, self)


def _operator(name: str) -> Callable[..., Any]:
    def operate(self: Remote, *arguments: Any) -> Any:
        is_lookup = name == "__getitem__" and type(arguments[0]) in (int, slice)
        if not arguments or is_lookup or self._asking.may_call(name):
            try:
                return self._asking.ask("item", "special", self, name, *arguments)
            except AttributeError:
                pass
        if name == "__eq__":
            return NotImplemented
        self._asking.refuse(repr(type(self).__name__))

    return operate


for _action in ("len", "iter", "next", "float", "int", "bool", "repr", "str"):
    setattr(Remote, f"__{_action}__", _conversion(_action))
for _name in OPERATORS:
    setattr(Remote, f"__{_name}__", _operator(f"__{_name}__"))


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles a check's inputs, with the classes and functions that it defines."""

    def __init__(self, file: io.BytesIO, lent: list[Iterator[Any]]) -> None:
        super().__init__(file)
        self.lent = lent

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if issubclass(kind, Remote):
            return answering.held, (value._number,)
        if issubclass(kind, Iterator) and not issubclass(kind, io.IOBase):
            self.lent.append(value)
            return answering.borrowed, (len(self.lent) - 1,)
        if kind.__name__ == "DuckDBPyConnection":
            names = [name for (name,) in value.execute("SHOW TABLES").fetchall()]
            queries = {name: 'FROM "' + name.replace('"', '""') + '"' for name in names}
            return answering.database, ({name: value.sql(query).to_arrow_table() for name, query in queries.items()},)
        return super().reducer_override(value)
