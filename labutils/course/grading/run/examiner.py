"""Mark one student's code: run the notebook as they did, then give each question that failed another try."""

from copy import deepcopy

from labutils.course.grading.answers import Answers
from labutils.course.grading.run.checker import Checker, Terms
from labutils.course.grading.run.host import Host
from labutils.course.grading.run.outcomes import Attempt, Outcome, outcome_of
from labutils.course.grading.run.runs import Code, Run, Step, Stops
from labutils.course.grading.run.stage import Stage
from labutils.course.keys import Question, given_code
from labutils.course.worksheets import stub

MAX_FIGURES = 4


class Examiner:
    """Three sandboxes that mark one student after another.

    An answer must see a hidden check's inputs, and could repeat them in an error or a figure. So it meets self-checks
    in the `open` sandbox, which supplies all feedback, and hidden checks in the `sealed` one, which supplies none.
    """

    def __init__(self, stage: Stage, terms: Terms) -> None:
        self.key, self.checker = stage.key, Checker(stage, terms)
        self.open, self.sealed = Host(stage.setting, stage.students), Host(stage.setting, stage.students)
        for host in (self.checker.host, self.sealed, self.open):
            host.start()

    def mark(self, answers: Answers) -> dict[str, Outcome]:
        """Return the outcome of each question."""
        attempts: dict[str, list[Attempt]] = {question.id: [] for question in self.key.checked}
        stops: Stops = {}
        whole = Run(self._in_order(answers, self.key.checked), "check", go_on=False, draw=True, stops=stops)
        self._attempt(whole, attempts)

        # An answer that passes its self-check is the one that the student saw. No other version of it is looked for.
        def unsettled() -> list[Question]:
            failing = [q for q in self.key.checked if not any(attempt.check.passed for attempt in attempts[q.id])]
            return [question for question in failing if answers.places[question.id].claimed]

        if any(whole.errors.values()):
            steps = self._in_order(answers, unsettled())
            self._attempt(Run(_up_to_last_check(steps), "check", go_on=True, stops=stops), attempts)
        early = [q for q in unsettled() if _may_need_later_cells(answers, q, attempts[q.id][0])]
        self._attempt(Run(self._again_at_the_end(answers, early), "check", go_on=True, stops=stops), attempts)
        for question in self.key.checked:
            if answers.places[question.id].claimed:
                self._try_alone(answers, question, attempts)

        outcomes = {name: Outcome("not attempted") for name in self.key.questions}
        outcomes |= {q.id: outcome_of(q, answers, attempts[q.id]) for q in self.key.checked}
        for name, outcome in outcomes.items():
            figures = [figure for cell in answers.places[name].section for figure in whole.figures.get(cell, [])]
            outcome.figures = figures[:MAX_FIGURES]
        return outcomes

    def _try_alone(self, answers: Answers, question: Question, attempts: dict[str, list[Attempt]]) -> None:
        """Try the question's section after the key's given cells and, if even its self-check fails, the bare answer."""
        place, so_far = answers.places[question.id], attempts[question.id]
        start = [
            Code(-number, source) for number, source in enumerate([*given_code(self.key, question), stub(question)], 1)
        ]
        for cells in dict.fromkeys([tuple(place.section), tuple(place.claimed[:1])]):
            plausible = [attempt for attempt in so_far if attempt.check.passed]
            if any(attempt.is_right for attempt in so_far) or (plausible and list(cells) != place.section):
                return
            steps: list[Step] = [*start, *(Code(cell, answers.program[cell]) for cell in cells), question]
            self._attempt(Run(steps, "check", go_on=plausible[0].run.go_on if plausible else True), attempts)

    def _attempt(self, run: Run, attempts: dict[str, list[Attempt]]) -> None:
        run.perform(self.open, self.checker)
        steps = [s for s in run.steps if isinstance(s, Code) or (run.findings[s.id].passed and s.cells["hidden"])]
        hidden = Run(_up_to_last_check(steps), "hidden", run.go_on, stops=deepcopy(run.stops))
        hidden.perform(self.sealed, self.checker)
        for name, finding in run.findings.items():
            attempts[name].append(Attempt(run, finding, hidden.findings.get(name)))

    @staticmethod
    def _in_order(answers: Answers, questions: list[Question]) -> list[Step]:
        places: list[tuple[float, Step]] = [(number, Code(number, code)) for number, code in answers.program.items()]
        places += [(answers.places[question.id].end + 0.5, question) for question in questions]
        last = max(place.end for place in answers.places.values())
        return [step for place, step in sorted(places, key=lambda pair: pair[0]) if place < last + 1]

    @staticmethod
    def _again_at_the_end(answers: Answers, questions: list[Question]) -> list[Step]:
        """The student ran a cell further down, and then went back up."""
        steps: list[Step] = [Code(number, source) for number, source in answers.program.items()]
        for question in questions:
            place = answers.places[question.id]
            steps += [*(Code(cell, answers.program[cell]) for cell in [*place.section, *place.later]), question]
        return _up_to_last_check(steps)

    def close(self) -> None:
        self.checker.close()
        self.open.close()
        self.sealed.close()


def _may_need_later_cells(answers: Answers, question: Question, first: Attempt) -> bool:
    place = answers.places[question.id]
    return bool(place.later or first.check.mishap or first.run.mishaps(place.section))


def _up_to_last_check(steps: list[Step]) -> list[Step]:
    checks = [index for index, step in enumerate(steps) if isinstance(step, Question)]
    return steps[: checks[-1] + 1] if checks else []
