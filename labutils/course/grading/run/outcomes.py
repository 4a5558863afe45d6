"""Say how a question went: a hint for the student and, unless it was simply wrong, a note for the instructor."""

from dataclasses import dataclass, field
from difflib import get_close_matches

from labutils.course.grading.answers import Answers
from labutils.course.grading.run.checker import Finding, Mishap
from labutils.course.grading.run.runs import Run
from labutils.course.keys import Question

REASONS = {
    "package": "needs a package that is not installed here",
    "file": "needs a file that is not here",
    "input": "waits for input(), and nobody is there to type",
    "memory": "ran out of memory",
    "name": "uses a name that nothing defines",
    "syntax": "has a cell that is not valid Python",
    "object": "may be right, but is of a kind that cannot be checked from another process",
    "limit": "was stopped",
    "stall": "was stopped, and will be run again next time",
}
STOPS = ("limit", "stall")


@dataclass
class Attempt:
    """One try at a question. `hidden` is None if the self-check failed, or there is no hidden check."""

    run: Run
    check: Finding
    hidden: Finding | None

    @property
    def is_right(self) -> bool:
        return self.check.passed and (self.hidden is None or self.hidden.passed)

    @property
    def stalled(self) -> bool:
        mishaps = [*self.run.mishaps([*self.run.stops]), self.check.mishap, self.hidden and self.hidden.mishap]
        return any(mishap and mishap.cause == "stall" for mishap in mishaps)


@dataclass
class Outcome:
    """How one question went. The state is "right", "not attempted", "not yet" or "stopped"."""

    state: str
    hint: str = ""
    note: str = ""
    failed: str = ""  # "check" or "hidden"
    finding: str = ""  # what that check said, for the instructor alone
    stalled: bool = False
    figures: list[str] = field(default_factory=list)


def outcome_of(question: Question, answers: Answers, attempts: list[Attempt]) -> Outcome:
    """Report the try that got furthest and, among equals, the first: that is the one that the student saw."""
    plausible = [attempt for attempt in attempts if attempt.check.passed]
    if plausible and plausible[0].is_right:
        return Outcome("right")
    if any(attempt.is_right for attempt in attempts):
        return Outcome("right", note="earned its marks on its own, but is wrong when the notebook is run in order")
    outcome, place = _failure(question, answers, (plausible or attempts)[0]), answers.places[question.id]
    if place.later and not outcome.note:
        outcome.note = "is defined again further down, after its check"
    outcome.stalled = any(attempt.stalled for attempt in attempts)
    return outcome


def _failure(question: Question, answers: Answers, attempt: Attempt) -> Outcome:
    place = answers.places[question.id]
    mishaps = [mishap for mishap in attempt.run.mishaps(place.section) if mishap.cause != "blank"]
    if attempt.hidden:
        outcome = _failed_hidden(attempt.check, attempt.hidden)
    elif attempt.check.state == "not attempted" and not (mishaps and place.claimed):
        return _undefined(question, answers)
    else:
        outcome = _failed_check(attempt.check, mishaps)
        mishaps += filter(None, [attempt.check.mishap])
    outcome.note = outcome.note or _note(mishaps, attempt.run)
    return outcome


def _failed_check(check: Finding, mishaps: list[Mishap]) -> Outcome:
    outcome = Outcome("stopped" if check.state == "stopped" else "not yet", check.hint, failed="check")
    if stops := [mishap for mishap in mishaps if mishap.cause in STOPS]:
        outcome.state, outcome.hint = "stopped", f"Your code was stopped: {stops[0].text}."
    elif mishaps:
        error = f"it {REASONS['input']}" if mishaps[0].cause == "input" else mishaps[0].text
        outcome.hint = f"{check.hint}\nYour cell ended with an error: {error}".strip()
    outcome.finding = outcome.hint
    return outcome


def _failed_hidden(check: Finding, hidden: Finding) -> Outcome:
    """Only words of our own are used here, but for `finding`: any others could quote the hidden check."""
    outcome = Outcome("not yet", failed="hidden", finding=hidden.hint)
    if hidden.state == "stopped":
        outcome.state, outcome.hint = "stopped", "It passes the self-check, but was stopped on other inputs."
    elif check.state == "plausible":
        outcome.hint = "The form is right, but not the value."
    else:
        outcome.hint = "It passes the self-check, but is not right in every case."
    if hidden.mishap and hidden.mishap.cause in REASONS:
        outcome.note = f"in the hidden check, {REASONS[hidden.mishap.cause]}"
    return outcome


def _undefined(question: Question, answers: Answers) -> Outcome:
    """The check found a blank. Tell a question that was left from one whose answer the check could not see."""
    place = answers.places[question.id]
    everywhere = set[str]().union(*answers.names.values())
    nearby = set[str]().union(*(answers.names[cell] for cell in place.section))
    for name in (name for name in question.names if name not in everywhere):
        if near := get_close_matches(name, nearby, 1) or get_close_matches(name, everywhere, 1, 0.85):
            hint = f"The question asks for `{name}`, but you defined `{near[0]}`."
            return Outcome("not yet", hint, f"defines `{near[0]}` where `{name}` was asked for", "check", hint)
    if place.commented_out:
        return Outcome("not attempted", "Your answer is commented out.", "is commented out")
    if not place.claimed:
        return Outcome("not attempted")
    names = " and ".join(f"`{name}`" for name in question.names)
    hint = f"The check found {names} still blank. Is a `...` or a `raise NotImplementedError` left in your cell?"
    return Outcome("not yet", hint, f"has code, but leaves {names} blank or undefined", "check", hint)


def _note(mishaps: list[Mishap], run: Run) -> str:
    """Give the reason for a look. A missing name is often the trace of a cell that failed elsewhere."""
    mishap = next((mishap for mishap in mishaps if mishap.cause in REASONS), None)
    if mishap is None:
        return ""
    note = f"{REASONS[mishap.cause]} ({mishap.text})"
    elsewhere = [
        other for other in run.mishaps([*run.errors, *run.stops]) if other.cause in REASONS.keys() - {"name", "syntax"}
    ]
    if mishap.cause == "name" and elsewhere:
        note += f"; another cell {REASONS[elsewhere[0].cause]} ({elsewhere[0].text})"
    return note
