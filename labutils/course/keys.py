"""Read a worksheet key, refusing any that could leak an answer or be marked wrongly."""

import ast
import re
import symtable
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from labutils.course import Refusal
from labutils.course.catalogue import Lab
from labutils.course.notebooks import read_notebook

BEGIN, END = "# BEGIN SOLUTION", "# END SOLUTION"
SOLUTION_MARK = re.compile(rf"^([ \t]*)[^\S\n]*({BEGIN}|{END})[^\S\n]*$", re.MULTILINE)
ROLE_TAG = re.compile(r"(answer|check|hidden|wrong|alt|written):(q\d+[a-z]?)")
POINTS_TAG = re.compile(r"points:(\d+(\.\d+)?)")
DISPLAY_TAGS = {"hide-input", "hide-output", "hide-cell", "nbval-ignore-output"}
# Signs of a cell that was meant to have a tag.
SECRET_SIGNS = re.compile(
    r"#\s*(begin|end)[ _-]*sol|^# expect:|^@checks\.question|^\W*(rubric|model answer)\b",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass
class Question:
    """One question's cells. `names` are what its answer defines for the checks."""

    id: str
    points: float
    answer: NotebookNode
    title: str = ""
    prompt: str = ""
    names: list[str] = field(default_factory=list)
    cells: dict[str, list[str]] = field(default_factory=lambda: {"check": [], "hidden": [], "wrong": [], "alt": []})

    @property
    def written(self) -> bool:
        return bool(self.answer.cell_type == "markdown")


@dataclass
class Key:
    """A valid key."""

    name: str
    cells: list[NotebookNode]
    questions: dict[str, Question]

    @property
    def title(self) -> str:
        return str(self.cells[0].source.partition("\n")[0].strip("# "))

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions.values())

    @property
    def checked(self) -> list[Question]:
        return [question for question in self.questions.values() if not question.written]


def role_of(cell: NotebookNode) -> tuple[str, str]:
    """Return a cell's role and question, such as `("check", "q3")`, or two empty strings."""
    for tag in cell.metadata.get("tags", []):
        if match := ROLE_TAG.fullmatch(str(tag)):
            return match[1], match[2]
    return "", ""


def as_python(source: str) -> str:
    """Return a cell's source with IPython's magics spelt as Python."""
    return str(TransformerManager().transform_cell(source))


def defined_names(source: str) -> list[str]:
    """Return the names that a cell assigns or defines at its top level, imports aside."""
    table = symtable.symtable(as_python(source), "cell", "exec")
    return [symbol.get_name() for symbol in table.get_symbols() if symbol.is_assigned()]


def given_code(key: Key, before: Question | None = None) -> list[str]:
    """Return the key's untagged code, or that above one question's answer."""
    cells = takewhile(lambda cell: before is None or cell is not before.answer, key.cells)
    return [cell.source for cell in cells if cell.cell_type == "code" and not role_of(cell)[0]]


def key_path(lab: Lab) -> Path:
    """Return the file that holds the key of `lab`."""
    if lab.key is None:
        raise Refusal(f"Lab {lab.name} has no worksheet.")
    return lab.key


def key_of(lab: Lab) -> Key:
    """Return the key of `lab`."""
    return read_key(key_path(lab))


def read_key(path: Path) -> Key:
    """Read the key at `path`. A fault raises Refusal with the file and the cell."""
    key = Key(path.stem, read_notebook(path).cells, {})
    if not key.cells or key.cells[0].cell_type != "markdown" or role_of(key.cells[0])[0]:
        raise Refusal(f"{path}, cell 1: a key starts with a Markdown cell that holds its title.")
    for cell in key.cells:
        # Windows line ends, or a space of any kind after `# END SOLUTION`, must not hide where a solution ends.
        cell.source = SOLUTION_MARK.sub(r"\1\2", "\n".join(re.split(r"\r\n?|\n", cell.source)))
    # The second pass needs every question's names, which the first collects.
    for step in (_add_cell, _check_cell):
        for number, cell in enumerate(key.cells, 1):
            try:
                step(key, cell)
            except (ValueError, SyntaxError) as error:
                start = cell.source.partition("\n")[0][:50]
                raise Refusal(f"{path}, cell {number} ({start!r}): {error}") from None
    if not key.questions:
        raise Refusal(f"{path} has no cell tagged answer:q1 or written:q1, so it is not a key.")
    return key


def _add_cell(key: Key, cell: NotebookNode) -> None:
    role, name = role_of(cell)
    points = _points(cell, role)
    if role and cell.cell_type != ("markdown" if role == "written" else "code"):
        raise Refusal("a written answer is a Markdown cell, and every other tagged cell is code.")
    if role in ("answer", "written"):
        if name in key.questions:
            raise Refusal(f"{name} already has an answer.")
        key.questions[name] = Question(name, points, cell, *_title_and_prompt(key, cell, name))
    elif role:
        if name != next(reversed(key.questions), None) or key.questions[name].written:
            raise Refusal(f"a {role}:{name} cell must follow answer:{name}, before the next question.")
        question = key.questions[name]
        question.cells[role].append(cell.source)
        if role in ("check", "hidden"):
            needed = _needed_names(cell.source, defined_names(question.answer.source))
            question.names += [needed_name for needed_name in needed if needed_name not in question.names]


def _title_and_prompt(key: Key, answer: NotebookNode, name: str) -> tuple[str, str]:
    above = takewhile(lambda cell: cell is not answer, key.cells)
    prose = [cell.source for cell in above if cell.cell_type == "markdown" and not role_of(cell)[0]]
    heading = re.search(rf"^#+ {name}\b[.:]? *(.*)((?s:.*))", "\n\n".join(prose), re.MULTILINE | re.IGNORECASE)
    return (heading[1], heading[2].strip()) if heading else ("", prose[-1])


def _tags(cell: NotebookNode) -> list[str]:
    if "incorrectly_encoded_metadata" in cell.metadata or re.search(r"tag|:q\d", str(cell.metadata.get("title", ""))):
        raise Refusal('its header is malformed. Write it as: # %% tags=["answer:q1", "points:2"]')
    if header := re.search(r"^[#% ]*(\[\w+\] )?tags\s*=\s*\[.*:q\d.*", cell.source, re.MULTILINE):
        raise Refusal(f"the next cell's header is malformed: {header[0]}")
    if any(re.search(r":q\d", str(value)) for name, value in cell.metadata.items() if name != "tags"):
        raise Refusal("its role stands outside `tags`.")
    tags = cell.metadata.get("tags", [])
    if not isinstance(tags, list):
        raise Refusal('tags are a list, such as tags=["answer:q1"].')
    return [str(tag) for tag in tags]


def _points(cell: NotebookNode, role: str) -> float:
    tags = _tags(cell)
    for tag in tags:
        if not (ROLE_TAG.fullmatch(tag) or POINTS_TAG.fullmatch(tag) or tag in DISPLAY_TAGS):
            raise Refusal(
                f"unknown tag {tag!r}. Use answer, check, hidden, wrong, alt or written, as in 'alt:q1'; or 'points:2'."
            )
    if sum(bool(ROLE_TAG.fullmatch(tag)) for tag in tags) > 1:
        raise Refusal("a cell has one role.")
    points = [float(match[1]) for tag in tags if (match := POINTS_TAG.fullmatch(tag))]
    if points and role not in ("answer", "written"):
        raise Refusal("points belong on an answer or written cell.")
    return points[0] if points else 1.0


def _needed_names(check: str, defined: list[str]) -> list[str]:
    tree = ast.parse(as_python(check))
    decorated = [node for node in tree.body if isinstance(node, ast.FunctionDef) and node.decorator_list]
    parameters = [argument.arg for node in decorated for argument in node.args.args]
    if unknown := set(parameters) - set(defined):
        raise Refusal(f"it checks {', '.join(sorted(unknown))}, which the answer cell does not define.")
    return parameters or [node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in defined]


def _check_cell(key: Key, cell: NotebookNode) -> None:
    role, name = role_of(cell)
    if role == "answer":
        _check_answer(key.questions[name])
    elif role in ("check", "hidden"):
        if BEGIN in cell.source or set(re.findall(r"""checks\.question\(\s*["'](\w+)""", cell.source)) - {name}:
            raise Refusal(f"a {role}:{name} cell checks {name} alone, and holds no solution.")
    elif role == "wrong" and not cell.source.startswith("# expect: "):
        raise Refusal("a wrong answer starts with `# expect: <part of the hint>`.")
    elif not role:
        _check_untagged(key, cell)


def _check_answer(question: Question) -> None:
    lines = [line.lstrip(" \t") for line in question.answer.source.split("\n")]
    markers = [line for line in lines if re.search(r"(?i)#\s*(begin|end)[\s_-]*sol", line)]
    if not markers or markers != [BEGIN, END] * (len(markers) // 2):
        raise Refusal(f"each solution stands between a line `{BEGIN}` and a line `{END}`.")
    if not question.cells["check"]:
        raise Refusal(f"{question.id} has no check:{question.id} cell.")
    if not question.names:
        raise Refusal(f"the checks of {question.id} use nothing that its answer defines.")


def _check_untagged(key: Key, cell: NotebookNode) -> None:
    if sign := SECRET_SIGNS.search(cell.source):
        raise Refusal(f"it holds {sign[0].strip()!r} but has no tag, so students would see it.")
    answers = {answer for question in key.checked for answer in question.names}
    if cell.cell_type == "code" and (given_away := answers.intersection(defined_names(cell.source))):
        raise Refusal(f"it defines the answer {min(given_away)} but has no tag, so students would see it.")
