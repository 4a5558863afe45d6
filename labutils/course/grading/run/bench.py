"""Try the key's own answers against its checks, each from the given cells alone."""

from labutils.course.grading.run.checker import GIVEN_SECONDS, Checker, Finding, Mishap, give
from labutils.course.grading.run.host import Host, Session, Stopped
from labutils.course.keys import Question


class Bench:
    """The code is the instructor's, so one session serves for all of it."""

    def __init__(self, host: Host, checker: Checker) -> None:
        self.host, self.checker = host, checker
        self.key, self.timeout = checker.stage.key, host.setting.timeout
        self.session: Session | None = None

    def answer(self, question: Question, source: str) -> Mishap | None:
        """Start a question afresh, run `source` as its answer, and return what went wrong."""
        if self.session is None:
            self.session = Session(self.host)
            give(self.session, self.key, GIVEN_SECONDS + self.timeout)
        try:
            self.session.call(self.timeout, "restore", question.id, [source, question.answer.source])
            errors = self.session.call(self.timeout, "run", source, [], False, False)["errors"]
        except Stopped as stop:
            self.close()
            return Mishap.of_stop(stop)
        return Mishap.of_error(errors[0]) if errors else None

    def spoil(self, names: list[str], way: str) -> bool:
        """Change the answer that was last run, as `inside.spoiling` does."""
        return bool(self.session and self.session.call(self.timeout, "spoil", names, way))

    def judge(self, question: Question, *roles: str, is_model: bool = False) -> Finding:
        """Return the finding of the first role that the answer fails, or else of the last that has cells."""
        finding = Finding("right")
        for role in (role for role in roles if question.cells[role]):
            if self.session is None:
                return Finding("stopped", "The answer was stopped.")
            finding = self.checker.judge(self.session, question, role, is_model)
            if finding.state == "stopped":
                self.close()
            if not finding.passed:
                break
        return finding

    def prove(self, question: Question) -> str:
        """Run the model answer, which settles the terms for its checks. Return why it fails, if it does."""
        if mishap := self.answer(question, question.answer.source):
            return f"the model answer fails: {mishap.text}"
        finding = self.judge(question, "check", "hidden", is_model=True)
        if finding.state == "plausible" and not question.cells["hidden"]:
            return "its only check can say no more than plausible, so any value of the right form would earn the marks"
        if finding.state == "stopped":
            return f"the model answer fails its check: {finding.hint}"
        terms = self.checker.terms
        if not finding.passed:
            terms.beside[question.id] = finding.hint.partition("\n")[0] or finding.state
            finding = self._again(question)
        elif not self.checker.stage.is_the_courses:  # whose checks the tests try from outside, on every wrong answer
            terms.mirrored.add(question.id)
            if not self._again(question).passed:  # as when a hidden check has a file of its own
                terms.mirrored.remove(question.id)
        return "" if finding.passed else f"the model answer fails its check: {finding.hint or finding.state}"

    def _again(self, question: Question) -> Finding:
        self.answer(question, question.answer.source)
        return self.judge(question, "check", "hidden")

    def close(self) -> None:
        if self.session:
            self.session.close()
        self.session = None
