"""Read the cells of a submitted notebook, whichever editor saved it."""

import ast
import json
import re
import symtable
import warnings
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from nbformat import from_dict

from labutils.course import Refusal
from labutils.course.keys import as_python, role_of
from labutils.course.notebooks import cell_id

MAX_CELLS = 2_000
MAX_CELL_LENGTH = 200_000
# Editors strip tags. These are the marks in the text, strict enough that a comment or a sentence is not one.
ANSWER_MARK = re.compile(r"^[#* \t]*answer (q\d+[a-z]?)\b(?:\*\*| *\([\d.]+ points?\)|:|\.| *$)+", re.I | re.MULTILINE)
CHECK_MARK = re.compile(
    r"""^(?:# Check |@checks\.question\(\s*["'])(q\d+[a-z]?)(?:: run this cell|["'])""", re.MULTILINE
)
# These wrap a statement and change nothing about the names that it defines.
WRAPPING_MAGICS = re.compile(r"^%%(time|capture)\b.*|^%time +", re.MULTILINE)

warnings.filterwarnings("ignore", module="<unknown>|cell$")  # Python's remarks on students' code, as it is parsed


class Ungradable(Refusal):
    """A submission cannot be graded. The message is its status."""


@dataclass
class Cell:
    """A cell of a submission."""

    source: str
    is_code: bool
    answers: str = ""  # the question that its tag or mark says it answers
    checks: set[str] = field(default_factory=set)  # the questions whose self-check it holds
    attachments: dict[str, Any] = field(default_factory=dict)
    untouched: bool = False  # its id shows that it is as it was handed out, even if the key has been reworded since

    @property
    def code(self) -> str:
        return self.source if self.is_code else re.sub(r"(?m)^```.*", "", self.source)

    @property
    def form(self) -> str:
        return normal_form(self.code)

    @property
    def is_python(self) -> bool:
        """Whether it is a code cell with statements, and not only comments or a paragraph typed in the wrong place."""
        return self.is_code and bool(self.form) and _parsed(self.code)[2]

    @property
    def defines(self) -> frozenset[str]:
        return _parsed(self.code)[1]


def read_cells(content: bytes) -> list[Cell]:
    """Return the cells of a notebook file. Raises Ungradable."""
    if not content.strip():
        raise Ungradable("empty file")
    if content.startswith(b"%PDF"):
        raise Ungradable("a PDF, not a notebook")
    try:
        # Not nbformat.reads: other editors save notebooks that break its schema in harmless ways.
        stored = json.loads(content)["cells"]
        cells = [_cell(cell) for cell in stored[: MAX_CELLS + 1]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Ungradable("damaged or cut-off notebook" if b'"cells"' in content[:2000] else "not a notebook") from None
    if len(cells) > MAX_CELLS:
        raise Ungradable(f"over {MAX_CELLS:,} cells")
    if any(cell.is_code and len(cell.source) > MAX_CELL_LENGTH for cell in cells):
        raise Ungradable(f"a code cell of over {MAX_CELL_LENGTH:,} characters")
    return cells


def _cell(stored: dict[str, Any]) -> Cell:
    source = "".join(stored.get("source") or "").replace("\r\n", "\n").encode(errors="replace").decode()
    tags = list((stored.get("metadata") or {}).get("tags") or [])
    role, question = role_of(from_dict({"metadata": {"tags": tags}}))
    cell = Cell(source, stored["cell_type"] == "code", attachments=dict(stored.get("attachments") or {}))
    cell.untouched = stored.get("id") == cell_id(source)
    if role in ("answer", "written"):
        cell.answers = question
    elif mark := ANSWER_MARK.search(source):
        cell.answers = mark[1].lower()
    if cell.is_code:
        cell.checks = {question} if role == "check" else set(CHECK_MARK.findall(source))
    return cell


def unlinked(text: str) -> str:
    """Return prose without the targets of its links, which differ between a handout, the book and the key."""
    return re.sub(r"\[([^\[\]]+)\]\([^()]*\)", r"\1", text).strip()


def normal_form(code: str) -> str:
    """Return a text that is the same for cells that differ only in comments and layout."""
    return _parsed(code)[0]


@lru_cache(maxsize=1024)
def _parsed(code: str) -> tuple[str, frozenset[str], bool]:
    code = code[:MAX_CELL_LENGTH]
    try:
        python = as_python(WRAPPING_MAGICS.sub("", code))
        symbols = symtable.symtable(python, "cell", "exec").get_symbols()
        names = [symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()]
        return ast.unparse(ast.parse(python)), frozenset(names), True
    except Exception:  # IPython's tokeniser gives up in many ways; running the cell will report the syntax error
        names = re.findall(r"^(?:def +(?=\w+ *\()|(?=\w+ *=[^=]))(\w+)", code, re.MULTILINE)
        return code.strip(), frozenset(names), False
