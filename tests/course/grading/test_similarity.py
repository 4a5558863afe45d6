"""Copies are pointed out, and a class that worked alone is left in peace."""

import random
from copy import deepcopy

import pytest

from labutils.course.catalogue import find_lab
from labutils.course.grading.records.results import GRADED, Result
from labutils.course.grading.similarity import copies_of_model, similar_pairs
from labutils.course.keys import key_of
from labutils.course.worksheets import worked_solutions
from support.independent import in_own_names, independent_result, without_other_solutions
from support.marking import Course, work

KEY = key_of(find_lab("8"))
WRITTEN = next(name for name, question in KEY.questions.items() if question.written)


def a_class(key, size):
    return {f"s{number}": independent_result(key, number) for number in range(size)}


def pairs_in(results):
    return {(pair.one, pair.other): pair.questions for pair in similar_pairs(KEY, results)}


@pytest.mark.parametrize("lab", ["1", "8", "16", "23"])
@pytest.mark.parametrize("size", [5, 30, 120])
def test_a_class_that_worked_alone_raises_nothing(lab, size):
    key = key_of(find_lab(lab))
    results = a_class(key, size)
    assert not similar_pairs(without_other_solutions(key), results)
    assert not copies_of_model(key, results)


def test_the_same_short_answers_raise_nothing(tmp_path, nothing_is_run):
    course = Course(tmp_path, {f"s{n}.ipynb": work(q4="They do not depend on the total.") for n in range(3)})
    assert "alike" not in course.grade()


def test_a_shared_paragraph_is_found_under_small_changes():
    results = a_class(KEY, 30)
    words = results["s3"].written[WRITTEN].split()
    words[40], words[-10] = "really", "perhaps"
    results["s7"].written[WRITTEN] = "Here is my view. " + " ".join(words).upper()
    assert pairs_in(results) == {("s3", "s7"): [WRITTEN]}


def test_code_is_found_under_other_names():
    # Another lab's code stands for solutions that are this student's alone.
    results, own = a_class(KEY, 30), key_of(find_lab("16")).checked
    for question, other in zip(KEY.checked, own, strict=False):
        results["s3"].code[question.id] = f"# Mine\n{other.answer.source}"
        results["s7"].code[question.id] = in_own_names(other.answer.source, other, random.Random(0))
    assert list(pairs_in(results)) == [("s3", "s7")]


def test_the_published_solutions_are_found():
    alone = independent_result(KEY, 0)
    prose = deepcopy(alone)
    prose.written[WRITTEN] = KEY.questions[WRITTEN].answer.source.partition("**Rubric")[0]
    assert copies_of_model(KEY, {"alone": alone, "prose": prose}) == {"prose": [WRITTEN]}

    published = Result("", GRADED)
    for cell in worked_solutions(key_of(find_lab("8"))).cells:
        for tag in cell.metadata.get("tags", []):
            if tag.startswith("answer:"):
                published.code[tag.removeprefix("answer:")] = cell.source
    assert len(copies_of_model(KEY, {"published": published})["published"]) >= 3


def test_the_report_shows_a_pair_side_by_side_and_changes_no_mark(tmp_path, nothing_is_run):
    text = independent_result(KEY, 0).written[WRITTEN]
    course = Course(tmp_path, {"ann.ipynb": work(q4=text), "bo.ipynb": work(q4=text), "cy.ipynb": work()})
    assert "unusually alike" in course.grade()
    assert "ann and bo: q4" in course.page("report.html") and set(course.marks("total").values()) == {"7"}
