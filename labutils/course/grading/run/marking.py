"""The part of grading that runs inside the student's kernel. It is copied there, and imports nothing of `course`."""

import base64
import builtins
import contextlib
import io
import json
import re
import sys
from collections.abc import Iterable
from copy import deepcopy
from functools import cache
from types import ModuleType
from typing import Any

from IPython.core.getipython import get_ipython

from labutils import checks

MAX_PRINTED = 5_000_000
MAX_FIGURES = 4
MAX_FIGURE_BYTES = 500_000

Namespace = dict[str, Any]


def copy_namespace(namespace: Namespace, sources: Iterable[str] | None = None) -> Namespace:
    """Copy a notebook's variables, or those that `sources` mention, so that a change leaves the original as it was."""
    mentioned = namespace if sources is None else set(re.findall(r"\w+", "\n".join(sources)))
    copy = {"__name__": "__main__"}
    for name in (name for name in namespace if name in mentioned and not name.startswith("__")):
        try:
            copy[name] = deepcopy(namespace[name])
        except Exception:  # modules and database connections can only be shared
            copy[name] = namespace[name]
    return copy


def execute(source: str, namespace: Namespace) -> None:
    """Run one cell's code in `namespace`."""
    shell: Any = get_ipython()
    exec(compile(source, shell.compile.cache(source) if shell else "<cell>", "exec"), namespace)


def judge(question: str, sources: list[str], given: Namespace, answers: Namespace) -> checks.Verdict:
    """Run a question's check cells, which see the key's given names and nothing of the student's but `answers`."""
    namespace, verdict = copy_namespace(given, sources) | answers, checks.Verdict("right")
    for source in sources:
        checks.verdicts.clear()
        try:
            execute(source, namespace)
            verdict = checks.verdicts.get(question, verdict)
        except BaseException as error:  # a check made of plain asserts, or an answer that calls exit()
            verdict = checks.explain(error)
        if not verdict.passed:
            break
    return verdict


@cache
def _given_after(*sources: str) -> Namespace:
    namespace = dict(_given_after(*sources[:-1])) if sources else {"__name__": "__main__"}
    if sources:
        execute(sources[-1], namespace)
    return namespace


def require_right(question: str, given: list[str], sources: list[str], names: list[str], student: Namespace) -> None:
    """Judge an answer for another grader, which has run the student's notebook and expects an AssertionError."""
    verdict = judge(question, sources, _given_after(*given), {name: student.get(name, ...) for name in names})
    if not verdict.passed:
        raise AssertionError(f"{question}: {verdict.state}. Its self-check may say why.")


class _Drain(io.StringIO):
    """Throws printed text away, and stops a cell that prints without end."""

    printed = 0

    def write(self, text: str) -> int:
        self.printed += len(text)
        if self.printed > MAX_PRINTED:
            raise SystemExit(f"it printed over {MAX_PRINTED:,} characters")
        return len(text)


class Session:
    """One submission. Each question starts from the key's given cells, so nothing carries over from another."""

    def __init__(self) -> None:
        self.given: Namespace = {"__name__": "__main__"}
        self.student: Namespace = {}
        self.figures: list[str] = []
        self.modules: dict[ModuleType, Namespace] = {}
        shell: Any = get_ipython()
        shell.display_pub.publish = self._collect

    def handle(self, request: str) -> str:
        """Call the method that the JSON `request` names, and return its result as JSON."""
        method, *arguments = json.loads(request)
        with contextlib.redirect_stdout(_Drain()), contextlib.redirect_stderr(_Drain()):
            result = getattr(self, method)(*arguments)
        return json.dumps(result)

    def give(self, source: str) -> None:
        """Run a given cell of the key."""
        self._restore_modules()
        execute(source, self.given)
        shared = [value for value in self.given.values() if isinstance(value, ModuleType)]
        self.modules = {module: dict(vars(module)) for module in [builtins, checks, *shared]}
        self._take_figures()

    def begin(self, sources: list[str]) -> None:
        """Start a question whose cells are `sources`."""
        self._restore_modules()
        self._take_figures()
        self.student = copy_namespace(self.given, sources) | {"exit": sys.exit, "quit": sys.exit}

    def run(self, source: str) -> str:
        """Run one of the student's cells, and return its error, if any."""
        try:
            execute(source, self.student)
        except NotImplementedError as error:  # also what input() raises here
            return "it waits for input(), and nobody is there to type" if "input" in str(error) else ""
        except BaseException as error:
            return f"{type(error).__name__}: {str(error)[:200]}".rstrip(": ")
        return ""

    def check(self, question: str, sources: list[str], names: list[str]) -> tuple[str, str, list[str]]:
        """Return the state and hint that `sources` give the answer, and the figures drawn so far."""
        self._restore_modules()
        figures = self._take_figures()
        state, hint = judge(question, sources, self.given, {name: self.student.get(name, ...) for name in names})
        return state, hint[:1000], figures

    def _restore_modules(self) -> None:
        """Undo `plt.title = "..."`, and `checks.expect = print` too."""
        for module, contents in self.modules.items():
            vars(module).update(contents)

    def _collect(self, data: dict[str, Any], *_: object, **__: object) -> None:
        png = data.get("image/png")
        if png and len(png) <= MAX_FIGURE_BYTES and len(self.figures) < MAX_FIGURES:
            self.figures.append(png if isinstance(png, str) else base64.b64encode(png).decode())

    def _take_figures(self) -> list[str]:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            with contextlib.suppress(Exception):  # a figure that cannot be drawn costs no marks
                if pyplot.get_fignums():
                    pyplot.show()
            pyplot.close("all")
        figures, self.figures = self.figures, []
        return figures
