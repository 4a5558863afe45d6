"""What Canvas's and Moodle's gradebooks share: a CSV file in which one column takes the marks."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from labutils.course import Refusal
from labutils.course.grading.lms import Person


@dataclass
class Cell:
    """A cell's text, and its spelling in the file, which goes back out as it came in."""

    text: str
    raw: str


@dataclass(eq=False)
class Line:
    cells: list[Cell]
    end: str

    def __getitem__(self, column: int) -> str:
        return self.cells[column].text if column < len(self.cells) else ""

    @property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells]


@dataclass
class Table:
    """A CSV file, split so that joining it gives the same bytes."""

    path: Path
    bom: str
    separator: str
    lines: list[Line]

    @classmethod
    def read(cls, path: Path, separator: str) -> "Table":
        text = path.read_bytes().decode(errors="surrogateescape")  # so that any encoding survives
        bom = "\ufeff" if text.startswith("\ufeff") else ""
        lines, cells = [], []
        for match in re.finditer(rf'("(?:[^"]|"")*"|[^{separator}\r\n]*)({separator}|\r\n?|\n|\Z)', text[len(bom) :]):
            cells.append(Cell(match[1].strip('"').replace('""', '"').strip(), match[1]))
            if match[2] != separator:
                lines.append(Line(cells, match[2]))
                cells = []
        return cls(path, bom, separator, [line for line in lines if any(line.texts)])


@dataclass
class Total:
    """What to enter for one student. `ours` are the marks that earlier runs entered, which may be replaced."""

    person: Person
    points: float | None
    ours: list[str]


@dataclass
class Filled:
    """A filled gradebook, the marks entered by `Person.uid`, and what the instructor should know."""

    content: bytes = b""
    entered: dict[str, str] = field(default_factory=dict)
    rows: int = 0
    notes: list[str] = field(default_factory=list)


class Gradebook(ABC):
    """An export whose first line holds the headings. A subclass sets the attributes below."""

    lms: str
    advice: str  # how to upload it
    students: list[Line]
    column: int
    maximum: str  # what the assignment is out of, if the file says
    kept: Sequence[int]  # the columns to write

    def __init__(self, table: Table) -> None:
        self.table, self.path, self.headings = table, table.path, table.lines[0].texts

    @abstractmethod
    def lines_of(self, person: Person) -> list[Line]:
        """Return the lines that take the marks of someone in this LMS's download."""

    @abstractmethod
    def name_of(self, line: Line) -> str:
        """Return the student of a line, for the instructor to read."""

    @abstractmethod
    def doubts(self, matched: list[tuple[Person, list[Line]]]) -> list[str]:
        """Say which matches may not be what they seem."""

    def named(self, column: str) -> int:
        """Return the column with this heading. Canvas's `(id)` may be left off."""
        wanted = column.strip().casefold()
        spellings = [(heading, re.sub(r" \(\d+\)$", "", heading)) for heading in map(str.casefold, self.headings)]
        return self.only([index for index, names in enumerate(spellings) if wanted in names])

    def only(self, columns: list[int]) -> int:
        if len(columns) != 1:
            names = ", ".join(repr(heading) for heading in self.headings[2:])
            raise Refusal(f"Name the column of {self.path} that takes the marks, with --column. It has {names}.")
        if short := [line[0] for line in self.students if len(line.cells) <= columns[0]]:
            raise Refusal(f"{self.path}: the row of {short[0]!r} is cut short. Export the file again.")
        return columns[0]

    def one_number(self, stated: set[str]) -> str:
        if len(stated) > 1 or not all(map(number, stated)):
            raise Refusal(
                f"{self.path} says that the assignment is out of {sorted(stated)}. It must be one number above 0."
            )
        return min(stated, default="")

    def match(self, people: Sequence[Person]) -> tuple[dict[str, list[Line]], list[str]]:
        """Return each person's lines by uid, and notes on doubtful matches."""
        found = [(who, self.lines_of(who) if who.lms == self.lms else self._by_any_id(who)) for who in people]
        if not any(lines for _, lines in found):
            raise Refusal(
                f"No submission has an id that is in {self.path}. Is it the {self.lms} export for this assignment?"
            )
        notes = self.doubts([(who, lines) for who, lines in found if lines and who.lms == self.lms])
        return {who.uid: lines for who, lines in found}, notes

    def _by_any_id(self, person: Person) -> list[Line]:
        """A plain file may be named by any of its student's ids, or their address. Another LMS's ids mean nothing."""
        if person.lms:
            return []
        columns = [
            i for i, heading in enumerate(self.headings[: self.column]) if re.search(r"(?i)\bid\b|mail", heading)
        ]
        wanted = person.id.casefold()
        lines = [line for line in self.students if any(line[index].casefold() == wanted for index in columns)]
        return lines if len(lines) == 1 else []

    def fill(self, totals: list[Total], possible: float) -> Filled:
        """Enter each total, scaled to the assignment's maximum."""
        lines, notes = self.match([total.person for total in totals])
        claims = Counter(line for own in lines.values() for line in own)
        filled, marks = Filled(notes=notes), {}
        maximum = number(self.maximum) or possible
        if maximum != possible:
            notes.append(f"The gradebook's assignment is out of {maximum:g}, so totals were scaled from {possible:g}.")
        for total in totals:
            mark = "" if total.points is None else f"{round(total.points * maximum / possible, 2):g}"
            own = lines[total.person.uid]
            if not own:
                notes.append(f"{total.person.student} matches no single row of the gradebook.")
            for line in own:
                if claims[line] > 1:
                    notes.append(
                        f"{total.person.student} is one of several submissions for {self.name_of(line)}, so none is "
                        "entered. Remove the others with --drop."
                    )
                elif obstacle := self._obstacle(line, mark, total.ours):
                    notes.append(obstacle)
                elif mark:
                    marks[line] = filled.entered[total.person.uid] = mark
        filled.content, filled.rows = self._joined(marks), len(marks)
        return filled

    def _obstacle(self, line: Line, mark: str, ours: list[str]) -> str:
        """A mark that someone else entered is never replaced."""
        there = line[self.column]
        if not there.strip("-") or (mark and number(there) in map(number, [mark, *ours])):
            return ""
        grading = f"grading gives {mark}" if mark else "grading has no finished total"
        return f"{self.name_of(line)} keeps the gradebook's {there}; {grading}."

    def _joined(self, marks: dict[Line, str]) -> bytes:
        text = [self.table.bom]
        for line in self.table.lines:
            raw = [cell.raw for cell in line.cells]
            if line in marks:
                raw[self.column] = self._spelt(marks[line], quoted=raw[self.column].startswith('"'))
            text += [self.table.separator.join(raw[index] for index in self.kept if index < len(raw)), line.end]
        return "".join(text).encode(errors="surrogateescape")

    def _spelt(self, mark: str, quoted: bool) -> str:
        """Spell a mark with the file's own decimal sign."""
        if "," in self.maximum or (self.table.separator == ";" and "." not in self.maximum):
            mark = mark.replace(".", ",")
        return f'"{mark}"' if quoted or self.table.separator in mark else mark


def number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d+(?:[.,]\d+)?", text) else None
