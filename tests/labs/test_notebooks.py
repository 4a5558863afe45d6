"""Every stored notebook is current, complete and described. nbval checks that its outputs are true."""

import re

import pytest

from labutils.course.catalogue import all_labs
from labutils.course.lessons import has_sittings
from labutils.course.notebooks import read_notebook
from labutils.paths import course_root
from support import guards, lessons

LESSONS = [lab.lesson for lab in all_labs()]
SOURCES = LESSONS + [lab.key for lab in all_labs() if lab.key]


def each(paths):
    return pytest.mark.parametrize("source", paths, ids=lambda path: f"{path.parent.name}-{path.stem}")


def stored(source):
    return read_notebook(source.with_suffix(".ipynb"))


def assert_none(faults):
    faults = list(faults)
    assert not faults, "\n".join(["", *faults])


@each(SOURCES)
def test_stored_notebook_passes_the_guards(source):
    notebook = stored(source)
    assert_none(guards.out_of_step(read_notebook(source), notebook))
    assert_none(fault for guard in guards.STORED_GUARDS for fault in guard(notebook))
    assert source.with_suffix(".ipynb").stat().st_size < (1_550_000 if has_sittings(notebook.cells) else 1_100_000)


@each(LESSONS)
def test_numbers_in_the_prose_come_from_outputs(source):
    assert_none(guards.unsupported_numbers(stored(source)))


@each(SOURCES)
def test_links_lead_to_pages_of_the_book(source):
    # A key's links are followed from its worksheet, in a folder at the same depth.
    prose = "\n".join(cell.source for cell in read_notebook(source).cells if cell.cell_type == "markdown")
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert_none(link for link in links if not (source.parent / link).exists() or "solutions/" in link)


@each(LESSONS)
def test_own_data_section_needs_only_the_lessons_definitions(source):
    assert lessons.own_data(source.stem).printed


def test_every_notebook_has_a_source():
    expected = {source.with_suffix(".ipynb") for source in SOURCES} | {lab.worksheet for lab in all_labs() if lab.key}
    found = {path for path in (course_root() / "labs").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts}
    assert found == expected


@pytest.mark.seeds
@pytest.mark.parametrize("seed", [1, 2, 3, 4, 5])
@each(LESSONS)
def test_conclusions_hold_under_another_seed(source, seed):
    assert lessons.with_seed(source.stem, seed).SEED == seed
