"""One fresh Python, and what the grader can ask of it. The same class serves students' code and, apart, the checks."""

import base64
import contextlib
import json
import pickle
import random
import re
import sys
from typing import Any

import cloudpickle
import numpy as np

from labutils.checks import Verdict

from . import spoiling, tracing
from .answering import Answering
from .asking import Asking
from .judging import Namespace, copy_namespace, verdict_of
from .shell import Printed, Shell, describe
from .wire import RELAY, REQUEST, STATEMENT, Wire

MAX_GIVEN = 4 * 2**20


class Session:
    def __init__(self) -> None:
        self.shell: Shell = Shell.instance()
        self.kept: dict[str, Namespace] = {}

    def serve(self, wire: Wire) -> None:
        """Reply to the grader, and to the checks that it relays, until it hangs up."""
        self.wire, answering = wire, Answering(wire)
        _seed()
        with contextlib.suppress(EOFError):
            while True:
                kind, content = wire.receive()
                sys.stdout, sys.stderr = Printed(), Printed()
                if kind == RELAY:
                    wire.send(RELAY, answering.reply(content))
                else:
                    answering.held.clear()
                    method, *arguments = json.loads(content)
                    wire.send(REQUEST, json.dumps(getattr(self, method)(*arguments)).encode())

    def run(self, source: str, skipped: list[int], go_on: bool, draw: bool) -> dict[str, Any]:
        """Run a cell, and return its errors and figures."""
        self.shell.draw(draw)
        self.shell.run(source, skipped, go_on, lambda number: self.wire.send(STATEMENT, b"%d" % number))
        return {"errors": [describe(error) for error in self.shell.errors], "figures": self.shell.figures}

    def keep(self, name: str, sources: list[str]) -> None:
        """Remember the variables as they are now, to run `sources` on later."""
        self.kept[name] = copy_namespace(self.shell.user_ns, sources)

    def restore(self, name: str, sources: list[str]) -> None:
        self.shell.user_ns.clear()
        self.shell.user_ns.update(copy_namespace(self.kept[name], sources))
        _seed()

    def judge(self, question: str, sources: list[str], names: list[str], trusted: list[str] | None) -> dict[str, Any]:
        """Run check cells on the kept variables, and on the answers `names` of the process at the other end."""
        asking = Asking(self.wire, trusted, carry_all=True)
        verdict = self._verdict(question, sources, names, asking)
        if verdict.passed and asking.meddled:
            # An answer that zeroes its input would pass any check that works out what to expect after the call.
            asking = Asking(self.wire, trusted, carry_all=False)
            verdict = self._verdict(question, sources, names, asking)
        error = {} if verdict.passed else asking.error
        return {"state": verdict.state, "hint": verdict.hint[:1000], "error": error, "called": sorted(asking.called)}

    def _verdict(self, question: str, sources: list[str], names: list[str], asking: Asking) -> Verdict:
        self.restore(question, sources)
        waiting = list(names)

        def execute(source: str) -> None:
            while waiting:
                name = waiting.pop()
                self.shell.user_ns[name] = asking.answer(name)
                if self.shell.user_ns[name] is ...:
                    raise NotImplementedError
            self.shell.execute(source)

        return verdict_of(question, sources, execute)

    def given_values(self, question: str, sources: list[str]) -> str:
        """Pack the data and modules that check cells take from the given cells, for `judge_here`."""
        words = set(re.findall(r"[^\W_]\w*", "\n".join(sources))) - self.shell.user_ns_hidden.keys()
        values = {}
        for name, value in self.kept[question].items():
            if name in words and not callable(value):
                with contextlib.suppress(Exception):  # a connection, say
                    values[name] = base64.b64encode(cloudpickle.dumps(value)).decode()
        return json.dumps(values) if sum(map(len, values.values())) < MAX_GIVEN else "{}"

    def judge_here(self, question: str, sources: list[str], given: str) -> dict[str, Any]:
        """Run check cells beside the answer, as the student's notebook does, with the values in `given` put back."""
        variables = self.shell.user_ns
        values = {name: pickle.loads(base64.b64decode(packed)) for name, packed in json.loads(given).items()}
        own = {name: variables[name] for name in values if name in variables}
        variables.update(values)
        state, hint = verdict_of(question, sources, self.shell.execute)
        variables.update(own)
        return {"state": state, "hint": hint}

    def spoil(self, names: list[str], way: str) -> bool:
        return spoiling.spoil(self.shell.user_ns, names, way)

    def trace(self, folder: str, stages: list[list[str]]) -> list[list[str]]:
        return tracing.files_read(self.shell, folder, stages)


def _seed() -> None:
    """Code that draws from the global generators without a seed gets the same marks on every run."""
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
