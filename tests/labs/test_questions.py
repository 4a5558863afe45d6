"""For every question of every key: right answers pass, and blank, wrong and memorised ones fail."""

import pytest

from labutils import checks
from labutils.course.catalogue import all_labs
from labutils.course.grading.verify import try_key
from labutils.course.keys import key_of
from labutils.course.notebooks import read_notebook
from labutils.course.worksheets import worksheet
from support.lessons import run

LABS = {lab.name: lab for lab in all_labs() if lab.key}
KEYS = {name: key_of(lab) for name, lab in LABS.items()}

pytestmark = pytest.mark.parametrize("lab", list(KEYS))


def test_key_is_sound(lab):
    proof = try_key(LABS[lab].key, strict=True)
    assert proof.faults == []
    assert not proof.terms.beside, "a check that needs the student's own process could be forged"


def test_key_is_a_full_worksheet(lab):
    key = KEYS[lab]
    written = [question for question in key.questions.values() if question.written]
    assert len(key.checked) >= 10 and len(written) >= 2
    assert all("**Rubric" in question.answer.source for question in written)
    assert all(question.cells["hidden"] for question in key.checked)
    names = [name for question in key.checked for name in question.names]
    assert len(names) == len(set(names)), "two questions ask for the same name"


def test_stored_worksheet_is_current(lab):
    assert read_notebook(LABS[lab].worksheet).cells == worksheet(KEYS[lab]).cells, "run `labutils refresh`"


def test_untouched_worksheet_runs_to_its_summary(lab):
    checks.verdicts.clear()
    printed = run([cell.source for cell in worksheet(KEYS[lab]).cells if cell.cell_type == "code"]).printed
    names = [question.id for question in KEYS[lab].checked]
    assert printed.endswith(f"0 of {len(names)} checks pass.\nnot attempted: {', '.join(names)}\n")
