"""Find where each question's answer stands in a submitted notebook, however it has been knocked about."""

import re
from dataclasses import dataclass, field, replace

from labutils.course.grading.cells import Cell, normal_form, read_cells, unlinked
from labutils.course.grading.cells import Ungradable as Ungradable
from labutils.course.grading.prose import Writing, find_writing
from labutils.course.keys import Key, Question, given_code, role_of
from labutils.course.worksheets import FORMAT, HEADER, progress_code, stub


class OtherNotebook(Ungradable):
    """A sound notebook that is no worksheet, such as the lesson."""


@dataclass
class Place:
    """Where one question was answered. The numbers count the notebook's cells from 0."""

    claimed: list[int] = field(default_factory=list)  # the cells that hold the answer
    section: list[int] = field(default_factory=list)  # those, and the student's own cells around them
    end: int = 0  # the answer is checked after this cell
    later: list[int] = field(default_factory=list)  # cells below that define its names again
    commented_out: bool = False


@dataclass
class Answers:
    """What a student wrote."""

    program: dict[int, str]  # the code to run, by cell
    places: dict[str, Place]
    names: dict[int, frozenset[str]]  # what each of the student's own cells defines
    writing: Writing

    @property
    def attempted(self) -> set[str]:
        written = {name for name, text in self.writing.texts.items() if text or self.writing.code[name]}
        return written | {name for name, place in self.places.items() if place.claimed}

    def code(self, question: str) -> str:
        if question in self.writing.code:
            return self.writing.code[question]
        place = self.places[question]
        return "\n\n".join(self.program[number] for number in [*place.section, *place.later])


class Original:
    """The blank worksheet's cells, to tell them from the student's own. Code is kept in its normal form."""

    def __init__(self, key: Key) -> None:
        self.stubs = {normal_form(stub(question)): question for question in key.checked}
        self.checks = {normal_form(source) for question in key.checked for source in question.cells["check"]}
        self.checks.add(normal_form(progress_code(key)))
        self.code = {*self.stubs, *self.checks, *map(normal_form, given_code(key))} - {""}
        self.prose = {
            unlinked(cell.source) for cell in key.cells if cell.cell_type == "markdown" and not role_of(cell)[0]
        }

    def is_fence(self, cell: Cell) -> bool:
        """Whether the cell belongs to the worksheet's frame, and so ends a run of the student's cells."""
        return bool(cell.answers or cell.checks or unlinked(cell.source) in self.prose)


def find_answers(key: Key, content: bytes) -> Answers:
    """Match the cells of a submitted file to the questions of `key`: by tag, then mark, then the name defined."""
    cells, original = read_cells(content), Original(key)
    _require_worksheet(key, cells)
    writing = find_writing(key, cells, original.code)

    cells = _with_code_restored(key, cells, original)
    own = {number: cell for number, cell in enumerate(cells) if cell.is_code and cell.form not in {"", *original.code}}
    claims = {name: _claim(question, own, _last_check(question, cells)) for name, question in key.questions.items()}
    fences = {number for number, cell in enumerate(cells) if original.is_fence(cell)}.union(*claims.values())
    places = {name: _place(key.questions[name], claims[name], cells, own, fences) for name in key.questions}
    names = {number: cell.defines for number, cell in own.items()}
    return Answers(_program(cells, names, original), places, names, writing)


def _require_worksheet(key: Key, cells: list[Cell]) -> None:
    header = next(filter(None, (HEADER.search(cell.source) for cell in cells)), None)
    if header and int(header[2]) > FORMAT:
        raise Ungradable(f"worksheet format {header[2]} needs a newer labutils")
    if (header and header[1] == key.name) or _defines_most_answers(key, cells):
        return
    if header:
        raise Ungradable(f"wrong lab: {header[1][:60]}")
    if not _has_a_prompt_or_answer(key, cells):
        raise OtherNotebook("not this lab's worksheet")


def _defines_most_answers(key: Key, cells: list[Cell]) -> bool:
    defined = {name for cell in cells if cell.is_code for name in cell.defines}
    recognised = sum(defined.issuperset(question.names) for question in key.checked)
    return recognised > 0 and 2 * recognised >= len(key.checked)


def _has_a_prompt_or_answer(key: Key, cells: list[Cell]) -> bool:
    prompts = {unlinked(cell.source) for cell in key.cells if cell.cell_type == "markdown" and len(cell.source) > 80}
    names = {question.id: question.names for question in key.checked}
    return any(
        unlinked(cell.source) in prompts or (cell.answers and cell.defines & set(names.get(cell.answers, [])))
        for cell in cells
    )


def _with_code_restored(key: Key, cells: list[Cell], original: Original) -> list[Cell]:
    """One stray key turns a cell to Markdown. Count it as code where it holds an answer that no code cell does."""
    missing = {name for question in key.checked for name in question.names}
    missing -= {name for cell in cells if cell.is_code and cell.form not in original.code for name in cell.defines}
    if not missing:
        return cells
    return [
        replace(cell, source=cell.code, is_code=True)
        if not cell.is_code and unlinked(cell.source) not in original.prose and cell.defines & missing
        else cell
        for cell in cells
    ]


def _claim(question: Question, own: dict[int, Cell], check: int) -> list[int]:
    claimed = [number for number, cell in own.items() if cell.answers == question.id]
    for name in question.names:
        found = [number for number, cell in own.items() if name in cell.defines]
        found = [number for number in found if number <= check] or found  # what the check saw, marked or not
        if found and not set(found) & set(claimed):
            # A function typed twice was corrected the second time; a variable assigned twice was probably reused.
            claimed.append(next((n for n in reversed(found) if f"def {name}(" in own[n].source), found[0]))
    return sorted(set(claimed))


def _place(question: Question, claimed: list[int], cells: list[Cell], own: dict[int, Cell], fences: set[int]) -> Place:
    check = _last_check(question, cells)
    above_check = [number for number in claimed if number <= check]
    anchors = above_check or claimed or [number for number, cell in enumerate(cells) if cell.answers == question.id]
    section = sorted(own.keys() & _between_fences(anchors, fences, len(cells)))
    end = check if above_check else max([*section, *anchors], default=len(cells) - 1)
    later = [number for number, cell in own.items() if number > end and cell.defines.intersection(question.names)]
    return Place(
        claimed,
        [number for number in section if number <= end],
        end,
        later,
        not claimed and _is_commented_out(question, cells),
    )


def _is_commented_out(question: Question, cells: list[Cell]) -> bool:
    texts = [re.sub(r"(?m)^# ?", "", cell.source) for cell in cells if cell.answers == question.id and not cell.form]
    return any(Cell(text, True).defines.intersection(question.names) for text in texts)


def _last_check(question: Question, cells: list[Cell]) -> int:
    return max((number for number, cell in enumerate(cells) if question.id in cell.checks), default=-1)


def _between_fences(anchors: list[int], fences: set[int], count: int) -> set[int]:
    """Return the cells around `anchors`, as far as the worksheet's own cells or another question's answer."""
    around: set[int] = set()
    for anchor in anchors:
        above = max((fence for fence in fences if fence < anchor), default=-1)
        around.update(range(above + 1, min((fence for fence in fences if fence > anchor), default=count)))
    return around


def _program(cells: list[Cell], names: dict[int, frozenset[str]], original: Original) -> dict[int, str]:
    """Every code cell but the self-checks, which the key's replace, and any blank that would wipe out an answer."""
    program, defined = {}, set[str]()
    for number, cell in enumerate(cells):
        if not cell.is_code or cell.form in original.checks or not cell.form:
            continue
        if cell.form not in original.stubs or not defined.issuperset(original.stubs[cell.form].names):
            program[number] = cell.source
        defined.update(names.get(number, ()))
    return program
