"""Find each question's answer in a submitted notebook, however it has been knocked about."""

import ast
import json
import re
import warnings
from dataclasses import dataclass, field
from functools import lru_cache

from nbformat import NotebookNode, from_dict

from labutils.course import Refusal
from labutils.course.grading.dependencies import Statement, needed_by, statements
from labutils.course.keys import Key, Question, as_python, role_of
from labutils.course.worksheets import FORMAT, HEADER, MARKER, PLACEHOLDER, PROGRESS, stub

MAX_CELLS = 2_000
MAX_CELL_LENGTH = 200_000
# These run a statement in IPython's own namespace, not the question's, and change nothing about its result.
TIMING_MAGICS = re.compile(r"^%%(time|capture)\b.*|^%time +", re.MULTILINE)
INSTALLS = re.compile(r"^[!%](pip3?|conda|uv) .*", re.MULTILINE)

warnings.filterwarnings("ignore", module="<unknown>|cell$")  # Python's remarks on students' code, as it is parsed


class Ungradable(Refusal):
    """A submission cannot be graded. The message is its status."""


@dataclass
class Answers:
    """What a student wrote."""

    code: dict[str, list[str]] = field(default_factory=dict)  # by question: the cells to run, in order
    written: dict[str, str] = field(default_factory=dict)
    attempted: set[str] = field(default_factory=set)


@dataclass
class _Cell:
    source: str
    role: str
    question: str
    is_code: bool
    code: str
    statements: list[Statement] | None  # None if it is not Python

    @property
    def defines(self) -> set[str]:
        return {name for statement in self.statements or [] for name in statement.sets | statement.changes}

    @property
    def normal_form(self) -> str:
        """The same for cells that differ only in comments and layout."""
        return self.source.strip() if self.statements is None else "\n".join(s.code for s in self.statements)


def find_answers(key: Key, content: bytes) -> Answers:
    """Match the cells of a submitted file to the questions of `key`: by tag, then marker, then the name defined."""
    cells = [_read_cell(number, cell) for number, cell in enumerate(_notebook_cells(content))]
    _require_worksheet(key, cells)
    stubs = {question.id: _python(stub(question)) for question in key.checked}
    original = {_normal_form(source) for source in [*stubs.values(), *given_code(key).values()]}
    own = {number: cell for number, cell in enumerate(cells) if cell.normal_form not in original | {""}}

    claims = {question.id: _claim(question, own) for question in key.checked}
    sections = _sections(cells, own, claims)
    notebook = [
        s for number, cell in own.items() if cell.is_code and cell.role != "check" for s in cell.statements or []
    ]
    answers, given = Answers(), set()
    for index, cell in enumerate(key.cells):
        role, name = role_of(cell)
        if not role and cell.cell_type == "code":
            given |= {name for statement in _statements(0, given_code(key)[index]) or [] for name in statement.sets}
        elif role in ("answer", "written"):
            section = sections.get(name, [])
            inside = [s for number in section for s in cells[number].statements or []]
            whole = sorted([s for s in notebook if s.cell not in section] + inside, key=lambda s: s.cell)
            needed = needed_by(section, whole, given) if section else []
            answers.code[name] = [stubs.get(name, ""), *needed, *(cells[number].code for number in section)]
            if role == "written":
                answers.written[name] = _written(key, name, cells)
            if claims.get(name) or answers.written.get(name):
                answers.attempted.add(name)
    return answers


def given_code(key: Key) -> dict[int, str]:
    """Return the key's untagged code, by position."""
    cells = enumerate(key.cells)
    return {index: _python(cell.source) for index, cell in cells if cell.cell_type == "code" and not role_of(cell)[0]}


def _notebook_cells(content: bytes) -> list[NotebookNode]:
    if not content.strip():
        raise Ungradable("empty file")
    if content.startswith(b"%PDF"):
        raise Ungradable("a PDF, not a notebook")
    try:
        # Not nbformat.reads: other editors save notebooks that break its schema in harmless ways.
        cells = [
            {
                "cell_type": cell["cell_type"],
                "source": "".join(cell.get("source") or "").replace("\r\n", "\n").encode(errors="replace").decode(),
                "metadata": {"tags": list((cell.get("metadata") or {}).get("tags") or [])},
            }
            for cell in json.loads(content)["cells"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Ungradable("damaged or cut-off notebook" if b'"cells"' in content[:2000] else "not a notebook") from None
    if len(cells) > MAX_CELLS:
        raise Ungradable(f"over {MAX_CELLS:,} cells")
    return [from_dict(cell) for cell in cells]


def _read_cell(number: int, cell: NotebookNode) -> _Cell:
    source, (role, question) = cell.source[:MAX_CELL_LENGTH], role_of(cell)
    if not role and (marker := MARKER.search(source)):
        role, question = marker[1].lower(), marker[2].lower()
    is_code = cell.cell_type == "code"
    code = _python(source if is_code else re.sub(r"(?m)^```.*", "", source))
    return _Cell(source, role, question, is_code, code, _statements(number, code))


@lru_cache(maxsize=2048)
def _python(source: str) -> str:
    source = INSTALLS.sub("", TIMING_MAGICS.sub("", source))
    try:
        return as_python(source)
    except Exception:  # IPython's tokeniser gives up in many ways; the kernel will report the syntax error
        return source


def _statements(number: int, code: str) -> list[Statement] | None:
    try:
        return list(statements(number, ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=256)
def _normal_form(code: str) -> str:
    return "\n".join(statement.code for statement in _statements(0, code) or [])


def _require_worksheet(key: Key, cells: list[_Cell]) -> None:
    header = next(filter(None, (HEADER.search(cell.source) for cell in cells)), None)
    if header and int(header[2]) > FORMAT:
        raise Ungradable(f"worksheet format {header[2]} needs a newer labutils")
    defined = {name for cell in cells for name in cell.defines}
    recognised = sum(defined.issuperset(question.names) for question in key.checked)
    if (header and header[1] == key.name) or (recognised and 2 * recognised >= len(key.checked)):
        return
    if header:
        raise Ungradable(f"wrong lab: {header[1][:60]}")
    prompts = {cell.source for cell in key.cells if cell.cell_type == "markdown" and len(cell.source) > 80}
    marked = any(cell.defines.intersection(q.names) for q in key.checked for cell in cells if cell.question == q.id)
    if not marked and not any(cell.source in prompts for cell in cells):
        raise Ungradable("not this lab's worksheet")


def _claim(question: Question, own: dict[int, _Cell]) -> list[int]:
    """The cells that hold the answer."""
    claimed = [
        number
        for number, cell in own.items()
        if (cell.role, cell.question) == ("answer", question.id) and (cell.is_code or cell.statements)
    ]
    for name in question.names:
        found = [number for number, cell in own.items() if name in cell.defines]
        if found and not set(found) & set(claimed):
            # A function typed twice was corrected the second time; a variable assigned twice was probably reused.
            claimed.append(next((n for n in reversed(found) if f"def {name}(" in own[n].code), found[0]))
    return claimed


def _sections(cells: list[_Cell], own: dict[int, _Cell], claims: dict[str, list[int]]) -> dict[str, list[int]]:
    """Give each question its claimed cells, and the student's own cells that lead up to its answer or its check."""
    sections = {question: set(numbers) for question, numbers in claims.items()}
    pending: list[int] = []
    current = ""
    for number, cell in enumerate(cells):
        claimant = next((question for question, numbers in claims.items() if number in numbers), "")
        if claimant or cell.role in ("answer", "written") or (cell.role == "check" and cell.question == current):
            current = claimant or cell.question
            sections.setdefault(current, set()).update(pending)
            pending, current = [], "" if cell.role == "check" else current
        elif cell.is_code and not cell.role and number in own:
            pending.append(number)
    return {question: sorted(numbers) for question, numbers in sections.items()}


def _written(key: Key, name: str, cells: list[_Cell]) -> str:
    """The text of a written answer: its marked cells and the student's own that follow them or the prompt."""
    keys_own = {cell.source.strip() for cell in key.cells if not role_of(cell)[0]} | {PROGRESS}
    position = next(index for index, cell in enumerate(key.cells) if cell is key.questions[name].answer)
    prompt = key.cells[position - 1].source.strip()
    parts, inside = [], False
    for cell in cells:
        text = cell.source.strip()
        if cell.role or text in keys_own or "labutils.checks import progress" in text:
            inside = cell.question == name or text == prompt
        if text.startswith(prompt) and not cell.role:  # the answer may be typed into the prompt's own cell
            inside, text = True, text.removeprefix(prompt)
        if inside:
            parts.append(MARKER.sub("", text).replace(PLACEHOLDER, "").strip())
    return "\n\n".join(dict.fromkeys(filter(None, parts)))
