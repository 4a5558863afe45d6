"""Find the written answers in a submitted notebook."""

import re
from dataclasses import dataclass, field

from labutils.course.grading.cells import ANSWER_MARK, Cell, unlinked
from labutils.course.keys import Key, role_of
from labutils.course.worksheets import HEADER, PLACEHOLDER, PROGRESS

NAMED = re.compile(r"\W*(?:answer\W+)?(?:to |for )?(?:q|question *)(\d+[a-z]?)\b", re.IGNORECASE)
HEADING = re.compile(r"^#+ (q\d+[a-z]?)\b", re.IGNORECASE | re.MULTILINE)
IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
MIN_STRAY_WORDS = 8
FOUND_ELSEWHERE = "*Found elsewhere in the notebook:*"


@dataclass
class Writing:
    """A student's prose, by question."""

    texts: dict[str, str] = field(default_factory=dict)
    code: dict[str, str] = field(default_factory=dict)  # that the student wrote to go with the prose
    images: dict[str, dict[str, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(self, question: str, parts: list[tuple[str, Cell]]) -> None:
        self.texts[question] = "\n\n".join(dict.fromkeys(text for text, cell in parts if not cell.is_python))
        self.code[question] = "\n\n".join(text for text, cell in parts if cell.is_python)
        if images := {file: url for _, cell in parts for file, url in _images(cell).items()}:
            self.images[question] = images


def find_writing(key: Key, cells: list[Cell], originals: set[str]) -> Writing:
    """Give each written question what stands between its prompt and the worksheet's next cell, or names it.

    `originals` holds the normal forms of the worksheet's own code. Prose that belongs to no question is shown to the
    marker of each question that was left blank.
    """
    parts = _parts_by_question(key, cells, originals)
    stray = [(text, cell) for text, cell in parts.get("", []) if len(text.split()) >= MIN_STRAY_WORDS]
    writing = Writing()
    for name in (question.id for question in key.questions.values() if question.written):
        own = parts.get(name, [])
        if not own and stray:
            own = [(FOUND_ELSEWHERE, Cell("", False)), *stray]
            writing.notes.append(f"{name} is blank, but the notebook has prose that belongs to no question.")
        writing.add(name, own)
    return writing


def _parts_by_question(key: Key, cells: list[Cell], originals: set[str]) -> dict[str, list[tuple[str, Cell]]]:
    written = {name for name, question in key.questions.items() if question.written}
    prose = _prose(key)
    printed = {line.strip() for text in prose for line in text.splitlines()} - {""}
    parts: dict[str, list[tuple[str, Cell]]] = {}
    current = ""
    for cell in (cell for cell in cells if not (cell.is_code and cell.form in originals)):
        current = _question_of(cell, current, written, prose)
        is_prose = not cell.is_code or not cell.form
        if (current or is_prose) and (text := _own_words(cell, printed)):
            parts.setdefault(current, []).append((text, cell))
    return parts


def _prose(key: Key) -> dict[str, str]:
    """Return the text of each of the worksheet's Markdown cells, with the written question that it asks, if any."""
    prose, last = {PROGRESS: ""}, ""
    for cell in key.cells:
        role, name = role_of(cell)
        if role == "written" and last:
            prose[last] = name
        if role:
            last = ""
        elif cell.cell_type == "markdown" and cell.source.strip():
            last = unlinked(cell.source)
            prose[last] = ""
    return prose


def _question_of(cell: Cell, current: str, written: set[str], prose: dict[str, str]) -> str:
    """Return the written question that a cell belongs to, given that of the cell above."""
    if cell.answers in written:
        return cell.answers
    if cell.is_code and cell.form:
        return "" if cell.answers or cell.checks else current
    if start := max(filter(unlinked(cell.source).startswith, prose), key=len, default=""):
        return prose[start]
    if heading := HEADING.search(cell.source):
        return heading[1].lower() if heading[1].lower() in written else ""
    named = NAMED.match(cell.source)
    return f"q{named[1].lower()}" if named and f"q{named[1].lower()}" in written else current


def _own_words(cell: Cell, printed: set[str]) -> str:
    """Leave out what the worksheet already held: an answer may be typed into its prompt's cell."""
    if HEADER.search(cell.source) or (cell.untouched and not cell.answers and cell.source.startswith("#")):
        return ""
    text = ANSWER_MARK.sub("", cell.source, count=1) if cell.answers else cell.source
    lines = text.replace(PLACEHOLDER, "").splitlines()
    if lines and unlinked(lines[0]) in printed:
        last = max((line for line in printed if lines[-1].startswith(line)), key=len, default="")
        lines = [line for line in [*lines[:-1], lines[-1].removeprefix(last)] if unlinked(line) not in printed]
    return "\n".join(lines).strip()


def _images(cell: Cell) -> dict[str, str]:
    images = {}
    for name, bundle in cell.attachments.items():
        for kind in IMAGE_TYPES:
            data = bundle.get(kind) if isinstance(bundle, dict) else None
            data = "".join(map(str, data)) if isinstance(data, list) else data
            if isinstance(data, str) and re.fullmatch(r"[A-Za-z0-9+/=\s]+", data):
                images[name] = f"data:{kind};base64,{''.join(data.split())}"
    return images
