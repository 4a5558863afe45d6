"""The side that judges. It holds the checks and their expected values, and reaches an answer only through messages."""

import contextlib
import json
from dataclasses import dataclass, field
from typing import Any

from labutils.course import Refusal
from labutils.course.grading.run.host import Host, Session, Stalled, Stopped
from labutils.course.grading.run.inside.wire import GONE, RELAY, REQUEST
from labutils.course.grading.run.stage import Stage
from labutils.course.keys import Key, Question, role_of

GIVEN_SECONDS = 120


@dataclass
class Mishap:
    """An error in a student's code, or a limit that stopped it."""

    cause: str  # "limit", "stall", "object", one of `inside.shell.CAUSES`, or empty for an ordinary error
    text: str

    @classmethod
    def of_error(cls, error: Any) -> "Mishap":
        text = f"{error['name']}: {str(error['message']).strip().partition(chr(10))[0][:200]}"
        return cls(str(error["cause"]), text.rstrip(": ")[:300])

    @classmethod
    def of_stop(cls, stop: Stopped) -> "Mishap":
        return cls("stall" if isinstance(stop, Stalled) else "limit", str(stop))


@dataclass
class Finding:
    """What one check said. The state is one of a self-check's, or "stopped"."""

    state: str
    hint: str = ""
    mishap: Mishap | None = None

    @property
    def passed(self) -> bool:
        return self.state in ("right", "plausible")

    @classmethod
    def of_stop(cls, stop: Stopped) -> "Finding":
        return cls("stopped", f"Your code was stopped: {stop}.", Mishap.of_stop(stop))


@dataclass
class Terms:
    """What running the model answers showed about each question's checks."""

    trusted: dict[str, set[str]] = field(default_factory=dict)  # see `inside.asking.Asking`
    # Questions whose checks work only in the answer's own process, with what they said from outside it.
    beside: dict[str, str] = field(default_factory=dict)
    # Questions whose checks must pass there as well. From outside, a check can be blind to what it was written to
    # catch, such as a patched function or rows that share one list, and the model answer would never show that.
    mirrored: set[str] = field(default_factory=set)

    def warnings(self) -> list[str]:
        where = "can be checked only inside the student's own process, where a verdict could be forged"
        return [f"{name} {where}. From outside: {reason}" for name, reason in self.beside.items()]


def give(session: Session, key: Key, seconds: float) -> None:
    """Run the given cells, and have the session keep the variables that each question starts from."""
    for cell in key.cells:
        role, name = role_of(cell)
        try:
            if role == "answer":
                question = key.questions[name]
                sources = [cell.source, *(source for sources in question.cells.values() for source in sources)]
                session.call(seconds, "keep", name, sources)
            elif cell.cell_type == "code" and not role:
                for error in session.call(seconds, "run", cell.source, [], False, False)["errors"]:
                    raise Stopped(Mishap.of_error(error).text)
        except Stopped as stop:
            raise Refusal(f"The given cell {cell.source.partition(chr(10))[0][:50]!r} failed: {stop}") from None


class Checker:
    """Judges one student after another, from given cells that it ran once."""

    def __init__(self, stage: Stage, terms: Terms) -> None:
        self.stage, self.terms = stage, terms
        self.host = Host(stage.setting, stage.checks)
        self.session: Session | None = None

    def judge(self, student: Session, question: Question, role: str, is_model: bool = False) -> Finding:
        """Run a question's "check" or "hidden" cells on the answers in `student`, which is spent if it was stopped."""
        try:
            if question.id in self.terms.beside:
                return self._beside(student, question, role)
            finding = self._apart(student, question, role, is_model)
            if question.id not in self.terms.mirrored:
                return finding
            if finding.passed:
                return self._beside(student, question, role)
            # A hidden check is not shown to an answer that has failed it: there may be another try.
            if role == "check" and finding.state == "not yet" and self._beside(student, question, role).passed:
                finding.mishap = Mishap("object", finding.hint.partition("\n")[0])
            return finding
        except Stopped as stop:
            return Finding.of_stop(stop)
        except (KeyError, TypeError):
            return Finding.of_stop(Stopped("it broke the checker"))

    def _apart(self, student: Session, question: Question, role: str, is_model: bool) -> Finding:
        trusted = self.terms.trusted.setdefault(question.id, set())
        request = ["judge", question.id, question.cells[role], question.names, None if is_model else [*trusted]]
        reply = self._relay(student, request)
        if is_model:
            trusted.update(reply["called"])
        return Finding(reply["state"], reply["hint"], Mishap.of_error(reply["error"]) if reply["error"] else None)

    def _beside(self, student: Session, question: Question, role: str) -> Finding:
        timeout, sources = self.stage.setting.timeout, question.cells[role]
        reply = student.call(timeout, "judge_here", question.id, sources, "{}")
        if reply["state"] == "not yet":  # the student may have changed a variable that the check uses
            given = self.ready().call(GIVEN_SECONDS, "given_values", question.id, sources)
            reply = student.call(timeout, "judge_here", question.id, sources, given)
        state = reply["state"] if reply["state"] in ("right", "plausible", "not attempted") else "not yet"
        return Finding(state, str(reply["hint"])[:1000])

    def ready(self) -> Session:
        if self.session is None:
            self.session = Session(self.host)
            give(self.session, self.stage.key, GIVEN_SECONDS + self.stage.setting.timeout)
        return self.session

    def _relay(self, student: Session, request: list[Any]) -> Any:
        session, timeout = self.ready(), self.stage.setting.timeout
        stop: Stopped | None = None
        try:
            with session.limited(2 * timeout), student.limited(timeout):
                session.send(REQUEST, json.dumps(request).encode())
                kind, content = session.receive()
                while kind != REQUEST:
                    if kind == RELAY:
                        stop = stop or self._pass_on(student, content, session)
                        if stop:
                            session.send(GONE)
                    kind, content = session.receive()
        except Stopped:  # a query of the student's can run too long on this side
            self._end_session()
            raise
        if stop:
            raise stop
        return json.loads(content)

    @staticmethod
    def _pass_on(student: Session, request: bytes, session: Session) -> Stopped | None:
        try:
            student.send(RELAY, request)
            kind, reply = student.receive()
            while kind != RELAY:
                kind, reply = student.receive()
        except Stopped as stop:
            return stop
        session.send(RELAY, reply)
        return None

    def _end_session(self) -> None:
        if self.session:
            self.session.close()
        self.session = None

    def close(self) -> None:
        with contextlib.closing(self.host):
            self._end_session()
