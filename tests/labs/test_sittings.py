"""What holds of every lesson that is marked into sittings: claims, tasks, times and terms."""

import ast
import re

import pytest

from labutils.course.catalogue import all_labs, find_lab
from labutils.course.lessons import CLAIM, SITTING, YOUR_TURN, has_sittings, has_tag
from labutils.course.notebooks import read_notebook
from labutils.paths import course_root
from support import pace
from support.lessons import cells_of, code_of
from support.tasks import tasks_of

LABS = [lab.name for lab in all_labs() if has_sittings(cells_of(lab.name))]
WITH_TAGS = [
    lab.name
    for lab in all_labs()
    if any(has_tag(cell, tag) for cell in cells_of(lab.name) for tag in (CLAIM, YOUR_TURN))
]
GLOSSARY = (course_root() / "docs" / "glossary.md").read_text(encoding="utf-8")
ENTRIES = dict(re.findall(r"(?m)^(.+)\n: (.+)$", GLOSSARY))
LABELS = {"you will learn to", "needs", "takes"}

each_lab = pytest.mark.parametrize("lab", LABS)


def stored(lab):
    return read_notebook(find_lab(lab).lesson.with_suffix(".ipynb")).cells


def anchor(heading):
    return re.sub(r"[^\w -]", "", heading.lstrip("# ").lower()).replace(" ", "-")


def terms_in(prose):
    """A term is in bold where it is taught. Bold words that end as a sentence does are no term."""
    prose = re.sub(r"```.*?```|`[^`]*`", "", prose, flags=re.DOTALL)
    bold = (" ".join(words.lower().split()) for words in re.findall(r"\*\*(.+?)\*\*", prose, re.DOTALL))
    return {words for words in bold if words[-1] not in ".?:!"} - LABELS


@pytest.mark.parametrize("lab", sorted({*LABS, *WITH_TAGS}))
def test_claims_hold_and_every_answer_passes_its_check(lab):
    for name, task in tasks_of(lab).items():
        reason = re.sub(r"```.*?```|<summary>.*?</summary>|</details>", "", task.folded, flags=re.DOTALL)
        assert reason.strip(), f"{name} must end with a folded answer that gives the reason"
        assert bool(task.stub) == bool(task.checks), f"{name} needs both a cell to write in and a check, or neither"
        if task.stub:
            assert task.feedback("") == f"{name}: not attempted.\n"
            assert task.feedback(task.answer) == f"{name}: right.\n"
        else:
            task.feedback(task.answer)  # any code in the answer runs


@each_lab
def test_the_reader_acts_in_every_sitting_and_gets_a_recap(lab):
    sittings = [(heading, prose) for heading, prose, _ in pace.sections(stored(lab)) if SITTING.match(heading)]
    assert sum(prose.count("**Your turn ") for _, prose in sittings) >= 5
    for heading, prose in sittings:
        assert "**Your turn " in prose, heading
        assert re.findall(r"(?m)^### (.*)", prose)[-1].startswith("Recap"), heading


@each_lab
def test_stated_times_are_the_computed_ones(lab):
    cells = stored(lab)
    times = pace.times(cells)
    assert pace.takes(cells) in " ".join(cells[0].source.split()), times
    for heading, prose, _ in pace.sections(cells):
        if SITTING.match(heading):
            assert 60 <= times[heading] <= 90, heading
        if SITTING.match(heading) or heading == "## Going further":
            assert prose.strip().startswith(f"*About {times[heading]} minutes"), heading


@each_lab
def test_readers_see_only_assertions_that_two_results_agree(lab):
    nodes = [node for source in code_of(stored(lab)) for node in ast.walk(ast.parse(source))]
    for shown in (ast.unparse(node.test) for node in nodes if isinstance(node, ast.Assert)):
        assert re.search(r"close\(|equal\(|equals\(| == ", shown), f"move `{shown}` to a claim cell"


@each_lab
def test_glossary_links_each_term_to_the_section_that_teaches_it(lab):
    taught = {anchor(heading): terms_in(prose) for heading, prose, _ in pace.sections(stored(lab), "###?")}
    for place in re.findall(rf"{lab}\.ipynb#?([^)]*)", GLOSSARY):
        assert place and place in taught, f"the glossary's link to #{place} names no section"
    for place, terms in taught.items():
        linked = " | ".join(name.lower() for name, text in ENTRIES.items() if f"{lab}.ipynb#{place})" in text)
        assert not [term for term in terms if term not in linked], f"no entry links these to #{place}"
