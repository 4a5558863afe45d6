"""IPython as a notebook has it, with nobody at the keyboard."""

import base64
import io
import re
import sys
from collections.abc import Callable
from typing import Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from labutils import checks

MAX_FIGURES = 4
MAX_FIGURE_BYTES = 500_000
MAX_KEPT = 100_000
# There is no network in the sandbox, and outside it these would change the instructor's installation.
INSTALLS = re.compile(r"^([ \t]*)[!%].*\b(pip3?|conda|mamba|apt|apt-get) +(-\S+ +)*(un)?install\b.*", re.MULTILINE)
CAUSES = {
    "package": (ImportError, UsageError),
    "file": (OSError,),
    "input": (EOFError,),
    "memory": (MemoryError,),
    "name": (NameError,),
    "syntax": (SyntaxError,),
    "blank": (NotImplementedError,),
}
# The statement may well have worked on the student's own machine.
OUR_CAUSES = {"package", "file", "input", "memory"}


def describe(error: BaseException) -> dict[str, str]:
    """Return an error's cause, where that is not simply a wrong answer, its text, and the line that raised it."""
    cause = next((cause for cause, kinds in CAUSES.items() if isinstance(error, kinds)), "")
    if isinstance(error, SyntaxError):  # its own text names a temporary file
        message, line = error.msg, error.text or ""
    else:
        message, line = str(error), checks.line_of(error.__traceback__)
    return {"cause": cause, "name": type(error).__name__, "message": message[:1000], "line": line.strip()[:200]}


class Printed(io.TextIOBase):
    """Keeps the start of what is printed."""

    encoding = "utf-8"
    text = ""

    def write(self, text: str) -> int:
        if len(self.text) < MAX_KEPT:
            self.text += text[:MAX_KEPT]
        return len(text)


class Shell(InteractiveShell):
    """Runs cells, notes their errors and figures, and can go on past a failing statement."""

    def __init__(self, **options: Any) -> None:
        super().__init__(config=Config(HistoryManager={"enabled": False}), **options)
        self.errors: list[BaseException] = []
        self.figures: list[str] = []
        self._announce: Callable[[int], None] = lambda number: None
        self._skipped: list[int] = []
        self._statement = self._depth = 0
        self._going_on = False
        self.display_pub.publish = self._collect  # type: ignore[method-assign]
        self.displayhook.write_format_data = self._collect  # type: ignore[method-assign,assignment]
        self.draw(False)

    def draw(self, wanted: bool) -> None:
        """Say whether figures are to be rendered. Nothing else that a cell displays ever is."""
        formatter: Any = self.display_formatter
        self._drawing = wanted
        formatter.active_types = ["image/png"] if wanted else []

    def run(self, source: str, skipped: list[int], go_on: bool, announce: Callable[[int], None]) -> None:
        """Run a cell, but for the statements `skipped`. `announce` gets the number of each before it starts."""
        self.errors, self.figures = [], []
        self._statement, self._skipped, self._going_on, self._announce = 0, skipped, go_on, announce
        self.run_cell(INSTALLS.sub(r"\1pass", source))

    def execute(self, source: str) -> None:
        """Run a cell, and raise its error."""
        self.run(source, [], False, lambda number: None)
        if self.errors:
            raise self.errors[0]

    async def run_code(self, code_obj: Any, result: Any = None, *, async_: bool = False) -> bool:
        """Run one statement, and tell IPython whether the cell ends there."""
        if not self._depth:  # else it is inside a cell magic, which counts as one statement
            self._statement += 1
            if self._statement in self._skipped:
                self._going_on = True
                return False
            self._announce(self._statement)
        self._depth += 1
        try:
            failed = await super().run_code(code_obj, result, async_=async_)
        finally:
            self._depth -= 1
        if failed and self.errors and describe(self.errors[-1])["cause"] in OUR_CAUSES:
            self._going_on = True
        return bool(failed) and not self._going_on

    def showtraceback(self, *_: Any, **__: Any) -> None:
        if error := sys.exc_info()[1]:
            self.errors.append(error)

    showsyntaxerror = showindentationerror = showtraceback
    system = InteractiveShell.system_raw

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no window."""

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")

    def _collect(self, data: dict[str, Any], *_: object, **__: object) -> None:
        png = data.get("image/png")
        if self._drawing and png and len(png) <= MAX_FIGURE_BYTES and len(self.figures) < MAX_FIGURES:
            self.figures.append(png if isinstance(png, str) else base64.b64encode(png).decode())
