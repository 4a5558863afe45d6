"""Fill in one column of the CSV file that Canvas or Moodle exported, and leave every other byte as it is."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from labutils.course import Refusal
from labutils.course.grading.records.marks import Row

NUMBER = r"\d+(?:[.,]\d+)?"


@dataclass
class _Cell:
    text: str
    start: int
    end: int


@dataclass
class Filled:
    """A filled gradebook, the marks written by student id, and what the instructor should know."""

    content: bytes = b""
    written: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Gradebook:
    """A Canvas gradebook or a Moodle grading worksheet."""

    def __init__(self, path: Path, lab: str, column: str | None = None) -> None:
        self.path = path
        # Whatever the encoding, bytes that are not UTF-8 go back out as they came in.
        self.text = path.read_bytes().decode(errors="surrogateescape")
        for self.separator in ",;\t":
            rows = self._split()
            while rows and not (canvas := _texts(rows[0][:2]) == ["student", "id"]) and not _is_moodle(rows[1:]):
                rows.pop(0)
            if rows:
                break
        else:
            raise Refusal(
                f"{path} is neither a Canvas gradebook, which starts with Student,ID, nor a Moodle grading worksheet, "
                "whose rows start like 'Participant 123'. Give the CSV file as the LMS exported it."
            )
        self.lms = "Canvas" if canvas else "Moodle"
        self.headings = [cell.text for cell in rows[0]]
        self.rows = [row for row in rows[1:] if len(row) > 1]
        self.column = self._named(column) if column else self._assignment(lab) if canvas else self._grade_column()
        if short := [row[0].text for row in self.rows if len(row) <= self.column]:
            raise Refusal(f"{path}: the row of {short[0]!r} is cut short. Export the file again.")
        self.maximum = self._maximum()

    def _maximum(self) -> str:
        """What the assignment is out of, if the file says."""
        if self.lms == "Canvas":
            # Rows without an id stand above the students: "Points Possible", and perhaps one on how marks are posted.
            stated = {row[self.column].text for row in self.rows[:3] if row[0].text and not row[1].text}
        else:
            stated = {cell.text for row in self.rows for cell in row[self.column + 1 : self.column + 2]}
            heading = "".join(self.headings[self.column + 1 : self.column + 2])
            if "max" not in heading.casefold() and not any(map(_value, stated)):
                return ""
        if len(stated) > 1 or (stated and _value(min(stated)) is None):
            raise Refusal(f"{self.path} says that the assignment is out of {sorted(stated)}. It must be one number.")
        return min(stated, default="")

    def _split(self) -> list[list[_Cell]]:
        end = re.escape(self.separator)
        rows: list[list[_Cell]] = [[]]
        for match in re.finditer(rf'\ufeff?("(?:[^"]|"")*"|[^{end}\r\n]*)({end}|\r\n?|\n|\Z)', self.text):
            rows[-1].append(_Cell(match[1].strip('"').replace('""', '"').strip(), *match.span(1)))
            if match[2] != self.separator:
                rows.append([])
        return [row for row in rows if any(cell.text for cell in row)]

    def _named(self, column: str) -> int:
        names = [{heading.casefold(), re.sub(r" \(\d+\)$", "", heading).casefold()} for heading in self.headings]
        return self._only([index for index, spellings in enumerate(names) if column.strip().casefold() in spellings])

    def _assignment(self, lab: str) -> int:
        """Canvas heads an assignment's column `Title (id)`. Take the one that names this lab, or else the only one."""
        titles = {
            i: m[1].casefold() for i, name in enumerate(self.headings) if (m := re.fullmatch(r"(.*) \(\d+\)", name))
        }
        number, words = re.findall(r"(\d*)_?(.*)", lab.casefold())[0]
        spellings = [re.escape(words).replace("_", "[ _-]")] * bool(words)
        spellings += [rf"(lab|worksheet)\W*0*{int(number)}\b"] if number else []
        named = [index for index, title in titles.items() if re.search("|".join(spellings), title)]
        return self._only(named or list(titles))

    def _grade_column(self) -> int:
        """Moodle translates the headings, but the grade always stands before its maximum, the same in every row."""
        if "grade" in (names := [heading.casefold() for heading in self.headings]):
            return names.index("grade")
        columns = [{row[index].text for row in self.rows if index < len(row)} for index in range(len(names))]
        maxima = [i for i, cells in enumerate(columns) if len(cells) == 1 and re.fullmatch(r"\d+[.,]\d+", min(cells))]
        return self._only([index - 1 for index in maxima[-1:]])

    def _only(self, columns: list[int]) -> int:
        if len(columns) != 1:
            names = ", ".join(repr(heading) for heading in self.headings[2:])
            raise Refusal(f"Name the column of {self.path} that takes the marks, with --column. It has {names}.")
        return columns[0]

    def _ids(self, row: list[_Cell], lms: str) -> list[str]:
        if lms:
            return [row[1].text] if self.lms == "Canvas" else re.findall(r"\d+$", row[0].text)
        # A file named after its student may carry any of the ids or the e-mail address.
        wanted = [i for i, heading in enumerate(self.headings[: self.column]) if re.search(r"(?i)\bid\b|mail", heading)]
        return _texts([row[index] for index in wanted])

    def fill(self, rows: list[Row], possible: float, ours: dict[str, list[str]]) -> Filled:
        """Enter each total. A mark already there is replaced only if it is one of `ours`, from an earlier run."""
        filled, changes = Filled(), {}
        maximum = _value(self.maximum) or possible
        if maximum != possible:
            filled.notes.append(
                f"The gradebook's assignment is out of {maximum:g}, so totals were scaled from {possible:g}."
            )
        lines: dict[tuple[str, str], list[list[_Cell]]] = {}
        for line in self.rows:
            for lms in (self.lms, ""):
                for id in set(self._ids(line, lms)):
                    lines.setdefault((lms, id), []).append(line)
        for row in rows:
            who = row.submission
            found = lines.get((who.lms, who.id.casefold()), [])
            if len(found) != 1:
                filled.notes.append(f"{who.student} matches no single row of the gradebook.")
            elif row.total is not None:
                cell, mark = found[0][self.column], f"{round(row.total * maximum / possible, 2):g}"
                if cell.text.strip("-") and _value(cell.text) not in map(_value, [mark, *ours.get(who.id, [])]):
                    filled.notes.append(f"{who.student} keeps the gradebook's {cell.text}; grading gives {mark}.")
                    continue
                filled.written[who.id] = mark
                if "," in self.maximum or self.separator == ";":
                    mark = mark.replace(".", ",") if "." not in self.maximum else mark
                changes[cell.start, cell.end] = (
                    f'"{mark}"' if self.separator in mark or self.text.startswith('"', cell.start) else mark
                )
        if not any((row.submission.lms, row.submission.id.casefold()) in lines for row in rows):
            raise Refusal(
                f"No submission has an id that is in {self.path}. Is it the {self.lms} export for this class?"
            )
        parts, position = [], 0
        for (start, end), mark in sorted(changes.items()):
            parts += [self.text[position:start], mark]
            position = end
        filled.content = "".join([*parts, self.text[position:]]).encode(errors="surrogateescape")
        return filled


def _texts(cells: list[_Cell]) -> list[str]:
    return [cell.text.casefold() for cell in cells]


def _value(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(NUMBER, text) else None


def _is_moodle(rows: list[list[_Cell]]) -> bool:
    """Every row starts with the same word for "Participant", and a number."""
    starts = [re.fullmatch(r"([^\d,;\t]+)\d+", row[0].text) for row in rows]
    return bool(rows) and len(rows[0]) > 2 and all(starts) and len({start[1] for start in starts if start}) == 1
