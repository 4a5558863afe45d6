"""Put together a student's marks from the checks and from the entries by hand that still stand."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache

from labutils.course import Refusal
from labutils.course.grading.records.results import GRADED, Result
from labutils.course.grading.records.state import Basis, Entry, State, Student, Version, digest
from labutils.course.keys import Key, Question

COMMENT, ADJUSTMENT, REASON = "comment", "adjustment", "reason"
SAME_QUESTION = 0.6  # the share of its words that a reworded question keeps


@dataclass
class Mark:
    """One question's mark. While `points` is None, it is still to be given by hand."""

    basis: Basis
    automatic: float | None
    points: float | None
    by: str = ""  # who gave it, if by hand
    comment: str = ""
    query: str = ""  # why a mark that was given does not count
    remark: str = ""  # what has changed under a mark, without anyone having to act


@dataclass
class Row:
    """A student's marks."""

    student: Student
    result: Result
    marks: dict[str, Mark]
    cells: dict[str, str] = field(default_factory=dict)  # the entries that stand, by column of the sheet
    adjustment_query: str = ""

    @property
    def unmarked(self) -> list[str]:
        return [name for name, mark in self.marks.items() if mark.points is None]

    @property
    def status(self) -> str:
        return self.result.status if self.unmarked else GRADED

    @property
    def finished(self) -> bool:
        return not self.unmarked and not self.adjustment_query

    @property
    def possible(self) -> float:
        return sum(mark.basis.points for mark in self.marks.values())

    @property
    def adjustment(self) -> float:
        return float(self.cells.get(ADJUSTMENT, 0))

    @property
    def total(self) -> float | None:
        """The points so far."""
        if self.status != GRADED:
            return None
        points = sum(mark.points or 0 for mark in self.marks.values()) + self.adjustment
        return round(min(max(points, 0.0), self.possible), 6)

    @property
    def queries(self) -> list[str]:
        queries = [f"{name}: {mark.query}" for name, mark in self.marks.items() if mark.query]
        return [*queries, f"{ADJUSTMENT}: {self.adjustment_query}"] if self.adjustment_query else queries


def comment_on(question: str) -> str:
    """Return the sheet's column for comments on a question."""
    return f"{question} {COMMENT}"


def describe(key: Key, state: State) -> dict[str, Basis]:
    """Return what marks depend on in `key`, refusing a key that is not the one that they were given for."""
    questions = {}
    for name, question in key.questions.items():
        prompt = f"{question.title}\n{question.prompt}"
        state.prompts[digest(prompt)] = prompt
        checks = question.answer.source if question.written else question.cells["check"] + question.cells["hidden"]
        questions[name] = Basis("", "", digest(prompt), digest(checks), question.points, False)
    kept = [name for name, old in state.questions.items() if name in questions and _same(old, questions[name], state)]
    if 2 * len(kept) < len(state.questions) and any(student.entries for student in state.members):
        raise Refusal(
            f"The marks by hand in this folder were given for another key named {key.name}: most of its questions "
            "differ. Give each key its own --out folder."
        )
    return questions


def key_changes(old: dict[str, Basis], new: dict[str, Basis]) -> list[str]:
    """Say what has changed in the key since the last run."""
    if not old:
        return []
    told = [f"The key no longer has {name}, so its marks do not count." for name in old if name not in new]
    for name, now in new.items():
        if name not in old:
            told.append(f"The key has a new question, {name}.")
        elif now.points != old[name].points:
            told.append(f"{name} is now out of {now.points:g} points, not {old[name].points:g}.")
        elif now != old[name]:
            told.append(f"The wording, checks or rubric of {name} have changed.")
    return told


def basis_of(name: str, asked: Basis, student: Student, result: Result) -> Basis:
    """Return what a marker would now see of one student's answer."""
    picked_out = result.status == GRADED and (name in result.states or name in result.written)
    work = digest([result.code.get(name, "").strip(), result.images.get(name, {})]) if picked_out else student.work
    words = digest(result.written.get(name, "").split())
    return asked._replace(words=words, work=work, right=result.states.get(name) == "right")


def combine(key: Key, state: State, student: Student, result: Result) -> Row:
    """Work out a student's marks under the key that `state` describes."""
    row = Row(student, result, {})
    for name, question in key.questions.items():
        basis = basis_of(name, state.questions[name], student, result)
        mark = row.marks[name] = _mark(question, basis, result, live(student, name), state)
        comments = [entry for entry in live(student, comment_on(name)) if not _answer_changed(entry, basis, state)]
        mark.comment = _joined(comments)
        row.cells[name] = f"{mark.points:g}" if mark.by else ""
        row.cells[comment_on(name)] = mark.comment
    adjustments = live(student, ADJUSTMENT)
    row.adjustment_query = _disagreement(adjustments)
    if adjustments and not row.adjustment_query:
        row.cells[ADJUSTMENT] = adjustments[-1].value
    row.cells |= {column: _joined(live(student, column)) for column in (REASON, COMMENT)}
    row.cells = {column: value for column, value in row.cells.items() if value}
    return row


def issue(row: Row) -> None:
    """Remember a row as it is about to be shown to markers, under a name that their sheets will carry back."""
    student = row.student
    seen = {column: len(entries) for column, entries in student.entries.items()}
    version = Version(row.cells, seen, {name: mark.basis for name, mark in row.marks.items()})
    student.version = f"v{digest([student.uid, vars(version)])}"  # the letter keeps spreadsheets from seeing a number
    student.versions[student.version] = version


def live(student: Student, column: str) -> list[Entry]:
    return [entry for entry in student.entries.get(column, []) if entry.live and entry.value]


def _mark(question: Question, now: Basis, result: Result, entries: list[Entry], state: State) -> Mark:
    automatic = _automatic(question, result)
    mark = Mark(now, automatic, automatic)
    standing = [entry for entry in entries if not _lapsed(entry, now, state)]
    if disagreement := _disagreement(standing):
        mark.points, mark.query = None, disagreement
    elif standing:
        last = standing[-1]
        mark.points, mark.by = float(last.value), last.by
        if last.basis and last.basis.check != now.check and not question.written:
            mark.remark = f"the check has changed since {last.by} gave {last.value}, which still counts."
    elif entries:
        last = entries[-1]
        story = f"{_lapsed(last, now, state)} since it was marked {last.value} by {last.by}."
        if now.right and last.basis and not last.basis.right:
            mark.remark = f"{story} It now passes, and earns full marks."
        else:
            mark.points, mark.query = None, f"{story} Mark it again."
    return mark


def _automatic(question: Question, result: Result) -> float | None:
    name = question.id
    if result.status != GRADED:
        return None
    if question.written:
        blank = result.written.get(name) == "" and not (result.images.get(name) or result.code.get(name, "").strip())
        return 0.0 if blank else None
    if name not in result.states:
        return None
    return question.points if result.states[name] == "right" else 0.0


def _lapsed(entry: Entry, now: Basis, state: State) -> str:
    """Return why a mark is not for the answer as it now stands, or nothing."""
    if reason := _answer_changed(entry, now, state):
        return reason
    if entry.basis and entry.basis.points != now.points:
        return f"its points have changed from {entry.basis.points:g} to {now.points:g}"
    if entry.basis and entry.basis.right != now.right:
        return "the check's verdict has changed"
    return ""


def _answer_changed(entry: Entry, now: Basis, state: State) -> str:
    then = entry.basis or now
    if (then.words, then.work) != (now.words, now.work):
        return "the answer has changed"
    return "" if _same(then, now, state) else "the question has changed"


def _same(then: Basis, now: Basis, state: State) -> bool:
    """Whether two questions differ by no more than a rewording."""
    return then.asked == now.asked or _likeness(state.prompts[then.asked], state.prompts[now.asked]) >= SAME_QUESTION


@lru_cache(maxsize=256)
def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.split(), other.split(), autojunk=False).ratio()


def _disagreement(entries: list[Entry]) -> str:
    if len({entry.value for entry in entries}) < 2:
        return ""
    given = " and ".join(f"{entry.by} gave {entry.value}" for entry in entries)
    return f"the marks conflict: {given}. Enter the one that counts."


def _joined(entries: list[Entry]) -> str:
    return "\n\n".join(dict.fromkeys(entry.value for entry in entries))
