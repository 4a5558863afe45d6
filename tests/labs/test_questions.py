"""For every question of every key: right answers pass, and blank, wrong and memorised ones fail."""

import inspect
import itertools
from copy import deepcopy
from functools import cache

from labutils import checks
from labutils.course.catalogue import all_labs
from labutils.course.grading.run.marking import copy_namespace
from labutils.course.keys import key_of, role_of
from labutils.course.notebooks import read_notebook
from labutils.course.worksheets import stub, worksheet
from support.lessons import run

LABS = {lab.name: lab for lab in all_labs() if lab.key}
KEYS = {name: key_of(lab) for name, lab in LABS.items()}


def pytest_generate_tests(metafunc):
    if "question" in metafunc.fixturenames:
        pairs = [(name, question) for name, key in KEYS.items() for question in key.checked]
        metafunc.parametrize("lab, question", pairs, ids=[f"{name}-{question.id}" for name, question in pairs])
    else:
        metafunc.parametrize("lab", list(KEYS))


@cache
def given(lab):
    """What the given cells have defined when each question is reached. No answer is in it, so none can be relied on."""
    namespace, before = {"__name__": "__main__"}, {}
    for cell in KEYS[lab].cells:
        role, name = role_of(cell)
        if role == "answer":
            before[name] = copy_namespace(namespace)
        elif not role and cell.cell_type == "code":
            run([cell.source], namespace)
    return before


def answered(lab, question, source):
    namespace = copy_namespace(given(lab)[question.id])
    run([source], namespace)
    return namespace


def verdict(question, role, namespace):
    (check,) = question.cells[role]
    checks.verdicts.clear()
    run([check], namespace)
    return checks.verdicts[question.id]


def test_question(lab, question):
    for source in [question.answer.source, *question.cells["alt"]]:
        namespace = answered(lab, question, source)
        for role in ("check", "hidden"):
            found = verdict(question, role, namespace)
            assert found.passed, f"the {role} cell rejects a right answer: {found.hint}\n{source}"

    for role in ("check", "hidden"):
        assert verdict(question, role, answered(lab, question, stub(question))).state == "not attempted"

    assert question.cells["wrong"], "a question needs a realistic wrong answer"
    for source in question.cells["wrong"]:
        namespace = answered(lab, question, source)
        found = verdict(question, "check", namespace)
        hint = source.partition("\n")[0].removeprefix("# expect:").strip()
        assert found.state == "not yet" and hint in found.hint, f"got {found} for\n{source}"
        assert not verdict(question, "hidden", namespace).passed, f"the hidden check accepts\n{source}"


def test_memorised_answer_fails(lab, question):
    """A function that replays what the self-check saw, or a value that is merely of the right form, earns nothing."""
    namespace = answered(lab, question, question.answer.source)
    functions = {name: namespace[name] for name in question.names if inspect.isfunction(namespace[name])}
    if not functions:
        assert not verdict(question, "hidden", namespace | dict.fromkeys(question.names, 0.123)).passed
        return
    results = {name: [] for name in functions}

    def recording(name):
        def call(*args, **kwargs):
            result = functions[name](*args, **kwargs)
            results[name].append(deepcopy(result))
            return result

        return call

    def replaying(name):
        replies = itertools.cycle(results[name] or [None])
        return lambda *args, **kwargs: next(replies)

    assert verdict(question, "check", namespace | {name: recording(name) for name in functions}).passed
    assert not verdict(question, "hidden", namespace | {name: replaying(name) for name in functions}).passed


def test_key_is_a_full_worksheet(lab):
    key = KEYS[lab]
    written = [question for question in key.questions.values() if question.written]
    assert len(key.checked) >= 10 and len(written) >= 2
    assert all("**Rubric" in question.answer.source for question in written)
    names = [name for question in key.checked for name in question.names]
    assert len(names) == len(set(names)), "two questions ask for the same name"


def test_stored_worksheet_is_current(lab):
    assert read_notebook(LABS[lab].worksheet).cells == worksheet(KEYS[lab]).cells, "run `labutils refresh`"


def test_untouched_worksheet_runs_to_its_summary(lab):
    checks.verdicts.clear()
    printed = run([cell.source for cell in worksheet(KEYS[lab]).cells if cell.cell_type == "code"]).printed
    names = [question.id for question in KEYS[lab].checked]
    assert printed.endswith(f"0 of {len(names)} checks pass.\nnot attempted: {', '.join(names)}\n")
