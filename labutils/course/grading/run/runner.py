"""Run one student's answers against the key's checks."""

import time
from dataclasses import dataclass, field

from labutils.course.grading.answers import Answers, Ungradable, given_code
from labutils.course.grading.run.kernel import START_SECONDS, Kernel, Setting, Stopped
from labutils.course.keys import Key, Question, as_python, role_of

TRIES = 3  # of one question, each without the cell that stopped the last


@dataclass
class Outcome:
    """How one question went. The state is "right", "not attempted", "not yet" or "stopped"."""

    state: str
    hint: str = ""
    figures: list[str] = field(default_factory=list)


class Runner:
    """Works through a key in order, with a new kernel whenever an answer stops the last one."""

    def __init__(self, key: Key, setting: Setting) -> None:
        self.key, self.setting = key, setting
        self.kernel: Kernel | None = None
        self.given: list[str] = []
        self.done = 0  # how many of the given cells this kernel has run

    def run(self, answers: Answers) -> dict[str, Outcome]:
        """Return the outcome of each question."""
        outcomes, given = {}, given_code(self.key)
        try:
            for index, cell in enumerate(self.key.cells):
                role, name = role_of(cell)
                if index in given:
                    self.given.append(given[index])
                elif role in ("answer", "written"):
                    code = answers.code[name]
                    worth_running = len(code) > 1
                    outcomes[name] = (
                        self._ask(self.key.questions[name], code) if worth_running else Outcome("not attempted")
                    )
        finally:
            self._close()
        return outcomes

    def _ask(self, question: Question, code: list[str]) -> Outcome:
        code, reason = list(code), ""
        for _ in range(TRIES):
            kernel, running = self._ready_kernel(), None
            deadline = time.monotonic() + self.setting.timeout
            try:
                kernel.call(deadline, "begin", code)
                errors = []
                for running in code:
                    errors.append(kernel.call(deadline, "run", running))
                running = None
                outcome = self._check(kernel, deadline, question, next(filter(None, reversed(errors)), ""))
                kernel.require_limits()
                if outcome.state == "right" or not reason:
                    return outcome
                break
            except Stopped as stop:
                self._close()
                reason = reason or str(stop)
                if running is None or len(code) <= 2:
                    break
                code.remove(running)  # it may be a scratch cell that the answer does not need
        return Outcome("stopped", f"Your code was stopped: {reason}.")

    def _check(self, kernel: Kernel, deadline: float, question: Question, error: str) -> Outcome:
        def verdict(role: str) -> tuple[bool, Outcome]:
            sources = [as_python(source) for source in question.cells[role]]
            state, hint, figures = kernel.call(deadline, "check", question.id, sources, question.names)
            return state in ("right", "plausible"), Outcome(str(state), str(hint), list(map(str, figures)))

        passed, outcome = verdict("check")
        if not passed and error:
            hint = f"{outcome.hint}\nYour cell ended with an error: {error}".strip()
            return Outcome("not yet", hint, outcome.figures)
        if not passed:
            return outcome
        try:
            if verdict("hidden")[0]:
                return Outcome("right", "", outcome.figures)
        except Stopped as stop:
            # Only our own words go back to the student: an error's text could quote the hidden check.
            raise stop if str(stop).startswith("it ") else Stopped("it broke the checker") from None
        if outcome.state == "plausible":
            return Outcome("not yet", "The form is right, but not the value.", outcome.figures)
        return Outcome("not yet", "It passes the self-check, but is not right in every case.", outcome.figures)

    def _ready_kernel(self) -> Kernel:
        """A kernel that has run the given cells so far. One that an earlier answer has spoilt is replaced."""
        while True:
            fresh = self.kernel is None
            try:
                self.kernel = self.kernel or Kernel(self.setting)
                for source in self.given[self.done :]:
                    self.kernel.call(time.monotonic() + START_SECONDS + self.setting.timeout, "give", source)
                    self.done += 1
                return self.kernel
            except Stopped as stop:
                self._close()
                if fresh:
                    raise Ungradable(f"the worksheet's given cells failed: {stop}") from None

    def _close(self) -> None:
        if self.kernel:
            self.kernel.close()
        self.kernel, self.done = None, 0
