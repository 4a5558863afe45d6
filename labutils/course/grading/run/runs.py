"""One run through some of a student's cells, with checks among them, going on past whatever is stopped."""

import contextlib
import re
import time
from dataclasses import dataclass, field

from labutils.course.grading.run.checker import Checker, Finding, Mishap
from labutils.course.grading.run.host import PATIENCE, Host, Session, Stopped
from labutils.course.keys import Question

MAX_ERRORS = 20  # that are kept of one cell
MAX_FIGURES = 60  # of one notebook
BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
# The statements that were stopped, by cell and then by their number in it. 0 stands for the whole cell.
Stops = dict[int, dict[int, Mishap]]


@dataclass(frozen=True)
class Code:
    """A cell to run. One of the key's has a negative number."""

    number: int
    source: str


Step = Code | Question


@dataclass
class Run:
    """Runs `steps` against one role of check, and holds what came of it."""

    steps: list[Step]
    role: str
    go_on: bool  # past every failing statement, and not only those that fail for want of something here
    draw: bool = False
    stops: Stops = field(default_factory=dict)
    findings: dict[str, Finding] = field(default_factory=dict)
    errors: dict[int, list[Mishap]] = field(default_factory=dict)
    figures: dict[int, list[str]] = field(default_factory=dict)

    def perform(self, host: Host, checker: Checker) -> None:
        """When something is stopped, start again in a new session without it."""
        seconds = PATIENCE * host.setting.timeout * (len(checker.stage.key.checked) + 1)
        deadline, finished = time.monotonic() + seconds, not self.steps
        while not finished and time.monotonic() < deadline:
            with contextlib.closing(Session(host)) as session:
                finished = self._go_through(session, checker, deadline)
        late = Finding.of_stop(Stopped(f"the notebook ran for over {seconds:g} seconds in all"))
        for step in self.steps:
            if isinstance(step, Question):
                self.findings.setdefault(step.id, late)

    def mishaps(self, cells: list[int]) -> list[Mishap]:
        """Return what went wrong in `cells`."""
        return [mishap for cell in cells for mishap in [*self.stops.get(cell, {}).values(), *self.errors.get(cell, [])]]

    def _go_through(self, session: Session, checker: Checker, deadline: float) -> bool:
        for step in self.steps:
            if time.monotonic() > deadline:
                return False
            if isinstance(step, Code):
                if not self._run(session, step):
                    return False
            elif step.id not in self.findings:
                self.findings[step.id] = checker.judge(session, step, self.role)
                if self.findings[step.id].state == "stopped":
                    return step is self.steps[-1]
        return True

    def _run(self, session: Session, code: Code) -> bool:
        skipped = self.stops.get(code.number, {})
        if 0 in skipped:
            return True
        try:
            reply = session.call(session.host.setting.timeout, "run", code.source, [*skipped], self.go_on, self.draw)
            self.errors[code.number] = [Mishap.of_error(error) for error in reply["errors"][:MAX_ERRORS]]
            if self.draw and sum(map(len, self.figures.values())) < MAX_FIGURES:
                self.figures[code.number] = [png for png in reply["figures"] if BASE64.fullmatch(png)]
        except (Stopped, KeyError, TypeError) as error:
            stop = error if isinstance(error, Stopped) else Stopped("it broke the checker")
            statement = 0 if session.statement in skipped else session.statement
            self.stops.setdefault(code.number, {})[statement] = Mishap.of_stop(stop)
            return False
        return True
