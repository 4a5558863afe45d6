"""Whatever happens to a class, in any order, the gradebook holds the right total or none, and changes are named.

The model here knows nothing of versions or entries. It keeps each student's answers, and the marks that a person who
had followed events would say are in force.
"""

import tempfile
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from unittest.mock import patch

from hypothesis import seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from support.marking import DISPUTED, MENDED, RIGHT, WRONG, Course, canvas_book, edit, work
from support.students import read_rows, write_files

IDS = [1, 2]
LAST_HIDDEN = '[3 / 18, 5 / 18, 10 / 18], "A secret hint.")'
some_id = st.sampled_from(IDS)
some_question = st.sampled_from(["q3", "q4"])


class Killed(BaseException):
    pass


@dataclass(eq=False)
class Given:
    points: float
    answer: str
    passed: bool


@dataclass
class Model:
    name: str
    answers: dict
    given: dict = field(default_factory=lambda: {"q3": [], "q4": []})

    def shown_as(self, id):
        return f"{self.name} ({id})"


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.course = Course(Path(self.scratch.name))
        self.course.book.write_bytes(canvas_book({id: f"Student {id}" for id in IDS}))
        self.students = {id: Model("student", {"q3": DISPUTED, "q4": "First thoughts."}) for id in IDS}
        self.mended, self.numbers, self.kill_at = False, count(1), None
        self.out_with_markers, self.merged, self.totals = [], [], {}
        self.course.hand_in(dict(map(self.file_of, IDS)))
        self.run()

    def teardown(self):
        self.scratch.cleanup()

    def file_of(self, id):
        student = self.students[id]
        return f"{student.name}_{id}_{next(self.numbers)}_w.ipynb", work(**student.answers)

    def new_mark(self):
        """No two are equal, so that a lost one cannot hide behind another."""
        return next(self.numbers) / 100

    def passes(self, student, question):
        answer = student.answers[question]
        return RIGHT in answer or (self.mended and DISPUTED in answer)

    def points(self, student, question):
        given, passes = student.given[question], self.passes(student, question)
        standing = [mark for mark in given if (mark.answer, mark.passed) == (student.answers[question], passes)]
        if standing:
            return standing[0].points if len(standing) == 1 else None
        if question == "q4" or (given and not (passes and not given[-1].passed)):
            return None
        return 4 * passes

    def total(self, id):
        points = [self.points(self.students[id], question) for question in ("q3", "q4")]
        return "" if None in points else f"{round(3 + sum(points), 2):g}"

    def run(self, *options, source=None):
        options = "--gradebook", self.course.book, *options
        if self.kill_at is not None:
            self.run_and_die(options, source)
        told = self.course.grade(*options, source=source)
        for id, student in self.students.items():
            if self.totals.get(id, self.total(id)) != self.total(id):
                assert student.shown_as(id) in "".join(line for line in told.splitlines() if "otal" in line)
            self.totals[id] = self.total(id)

    def run_and_die(self, options, source):
        writes, replace = count(), Path.replace

        def dying(path, target):
            if next(writes) >= self.kill_at:
                raise Killed
            return replace(path, target)

        state = self.course.out / ".grading" / "state.json"
        before = state.read_bytes()
        try:
            with patch.object(Path, "replace", dying):
                told = self.course.grade(*options, source=source)
            self.totals = {}
            assert "Graded 2 of 2" in told
        except Killed:
            if (self.course.out / "gradebook.csv").exists() and state.read_bytes() != before:
                assert self.course.uploaded() == [self.total(id) for id in IDS]
        self.kill_at = None

    @rule(at=st.integers(0, 16))
    def the_next_run_is_killed(self, at):
        self.kill_at = at

    @rule(id=some_id, question=some_question)
    def the_instructor_marks(self, id, question):
        student, points = self.students[id], self.new_mark()
        edit(self.course.sheet, {student.shown_as(id): {question: points}})
        student.given[question] = [Given(points, student.answers[question], self.passes(student, question))]
        self.run()

    @rule(id=some_id, question=some_question)
    def an_assistant_marks_a_copy(self, id, question):
        student, points = self.students[id], self.new_mark()
        copy = self.course.folder / f"copy-{points}.csv"
        edit(self.course.sheet, {student.shown_as(id): {question: points}}, save_as=copy)
        mark = Given(points, student.answers[question], self.passes(student, question))
        self.out_with_markers.append((copy, student.given, question, mark, list(student.given[question])))

    @precondition(lambda self: self.out_with_markers)
    @rule(which=st.integers(0, 5))
    def a_copy_comes_back(self, which):
        copy, given, question, mark, seen = self.out_with_markers.pop(which % len(self.out_with_markers))
        given[question] = [*(other for other in given[question] if other not in seen), mark]
        self.merged.append(copy)
        self.run("--marks", copy)

    @precondition(lambda self: self.merged)
    @rule()
    def every_old_copy_is_given_again(self):
        self.run(*(part for copy in reversed(self.merged) for part in ("--marks", copy)))

    @rule(id=some_id, question=some_question, code=st.sampled_from([RIGHT, WRONG, DISPUTED]), alone=st.booleans())
    def a_student_resubmits(self, id, question, code, alone):
        self.students[id].answers[question] = f"{code if question == 'q3' else 'Thoughts'} # {next(self.numbers)}"
        self.hand_in(id, alone)

    @rule(id=some_id)
    def a_student_changes_name(self, id):
        self.students[id].name += "x"
        self.hand_in(id, alone=False)

    def hand_in(self, id, alone):
        name, content = self.file_of(id)
        if alone:  # later runs go back to the download that lacks it
            self.run(source=write_files(self.course.folder / f"late-{next(self.numbers)}.zip", {name: content}))
        else:
            self.course.files = {}
            self.course.hand_in(dict(map(self.file_of, IDS)))
            self.run()

    @rule()
    def the_key_is_mended_or_put_back(self):
        texts = [LAST_HIDDEN, f"{LAST_HIDDEN}  {MENDED}"]
        self.course.change_key(*(reversed(texts) if self.mended else texts))
        self.mended = not self.mended
        self.run()

    @invariant()
    def the_gradebook_is_right(self):
        assert self.course.uploaded() == [self.total(id) for id in IDS]
        assert set(read_rows(self.course.sheet)) == {student.shown_as(id) for id, student in self.students.items()}
        assert not list(self.course.out.rglob("*-yours-*"))


def test_any_history(nothing_is_run):
    chosen = settings(max_examples=12, stateful_step_count=25, deadline=None, database=None)
    run_state_machine_as_test(seed(0)(History), settings=chosen)
