"""Canvas: *Download Submissions*, the gradebook's export and import, and *Re-Upload Submissions*."""

import re
from pathlib import Path

from labutils.course import Refusal
from labutils.course.grading.lms import Origin, Person, letters, person
from labutils.course.grading.lms.gradebook import Gradebook, Line, Table, number

NAME = "Canvas"
ANONYMOUS = "anon"
FILE = re.compile(
    r"(?P<late_anon>LATE_(?=anon_))?(?P<name>[^/]*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_"
    r"(?:(?P<attachment>\d+)_[^/]+|(?:text|link)\.html)"
)
ASSIGNMENT = re.compile(r"(.*) \(\d+\)")


def origins(names: list[str], likely: bool) -> dict[str, Origin]:
    """Return the origin of each file, if these are Canvas's names. One student's are taken only if `likely`."""
    matches = [match for name in names if (match := FILE.fullmatch(name))]
    # Files named like lab_8_2027_ann fit the pattern too. In a real download each has its own attachment id.
    attachments = {(match["id"], match["attachment"] or match.string) for match in matches}
    people = {(match["name"], match["id"]) for match in matches}
    ids = {id for _, id in people}
    consistent = len(attachments) == len(matches) and len(ids) == len(people)
    if not (consistent and 2 * len(matches) > len(names) and (likely or len(ids) > 1)):
        return {}
    return {match.string: _origin(match) for match in matches}


def _origin(match: re.Match[str]) -> Origin:
    late = bool(match["late"] or match["late_anon"])
    attempt = match["attachment"].zfill(20) if match["attachment"] else ""  # ids rise with time
    return Origin(person(NAME, match["name"], match["id"], late), attempt)


def feedback_name(downloaded: list[str]) -> str:
    """Return the name that feedback must have, or "" if there is none.

    Canvas shows an uploaded file under the name that the student gave theirs, so only a notebook or a zip will open.
    """
    names = [name for name in downloaded if FILE.fullmatch(name)]
    notebooks = [name for name in names if ".ipynb" in name.lower()]
    zips = [name for name in names if name.lower().endswith(".zip")]
    return next(iter(notebooks + zips), "")


def is_heading(lines: list[Line]) -> bool:
    start = [text.casefold() for text in lines[0].texts[:3]]
    return start[:2] == ["student", "id"] or start == ["lastname", "firstname", "id"]


def read_groups(path: Path) -> dict[str, list[str]]:
    """Return, for each student's id, the ids of their whole group, from a group set's roster."""
    from labutils.course.grading.records.sheets import read_rows

    rows = [[cell.casefold() for cell in row] for _, row in read_rows(path)]
    headings = next((row for row in rows if {"canvas_user_id", "group_name"} <= set(row)), None)
    if headings is None:
        raise Refusal(f"{path} needs the columns canvas_user_id and group_name, as in Canvas's roster of a group set.")
    groups: dict[str, list[str]] = {}
    for row in rows[rows.index(headings) + 1 :]:
        cells = dict(zip(headings, row, strict=False))
        if cells.get("group_name"):
            id = cells.get("canvas_user_id", "").removesuffix(".0")  # as pandas saves a column with a gap
            groups.setdefault(cells["group_name"], []).append(id)
    return {id: members for members in groups.values() for id in members}


class CanvasGradebook(Gradebook):
    """Canvas imports every column that it is given, so only those that identify a student are written beside ours."""

    lms = NAME
    advice = "Upload it with Grades, Import."

    def __init__(self, table: Table, lab: str, column: str | None, groups: dict[str, list[str]]) -> None:
        super().__init__(table)
        self.groups = groups
        headings = [heading.casefold() for heading in self.headings]
        self.id_column = headings.index("id")
        self.students = [line for line in table.lines[1:] if line[self.id_column]]
        titles = {index: match[1] for index, name in enumerate(headings) if (match := ASSIGNMENT.fullmatch(name))}
        if column:
            self.column = self.named(column)
        else:
            self.column = self.only([index for index, title in titles.items() if _names_lab(title, lab)])
        identity = headings.index("section") + 1 if "section" in headings else min(titles, default=self.column)
        self.kept = sorted({*range(identity), self.column})
        self.maximum = self.one_number(self._points_possible())

    def _points_possible(self) -> set[str]:
        """Lines without an id stand above the students: "Points Possible", and an unlabelled one on posting marks."""
        above = [line for line in self.table.lines[1:3] if not line[self.id_column]]
        return {line[self.column] for line in above if line[0] or number(line[self.column])}

    def lines_of(self, person: Person) -> list[Line]:
        ids = self.groups.get(person.id, [person.id])
        return [line for line in self.students if line[self.id_column] in ids]

    def name_of(self, line: Line) -> str:
        return f"{', '.join(line.texts[: self.id_column])} ({line[self.id_column]})"

    def doubts(self, matched: list[tuple[Person, list[Line]]]) -> list[str]:
        """A group's file has the group's name and one member's id."""
        return [
            f"{who.student} counts for {self.name_of(line)} alone. If it is a group's work, add --groups."
            for who, (line, *_) in matched
            if not (self._is_named(who, line) or who.name in ("", ANONYMOUS) or who.id in self.groups)
        ]

    def full_name(self, who: Person, lines: list[Line]) -> str:
        """Return the gradebook's name for a submission, or "" if that is a group's or anonymous."""
        own = len(lines) == 1 and (not who.lms or self._is_named(who, lines[0]))
        return self.name_of(lines[0]) if own else ""

    def _is_named(self, who: Person, line: Line) -> bool:
        """Whether a file has the letters of this student's name, in any order, with or without the accented ones."""
        name = " ".join(line.texts[: self.id_column])
        spellings = (name, name.encode("ascii", "ignore").decode())
        return any(sorted(letters(who.name)) == sorted(letters(spelling)) for spelling in spellings)


def _names_lab(title: str, lab: str) -> bool:
    """Whether a title, such as "Lab 8: PCA", is this lab's number or name and says nothing else."""
    words = set(re.findall(r"[^\W\d_]+|[1-9]\d*", title))
    own = set(re.findall(r"[^\W\d_]+|[1-9]\d*", lab.casefold()))
    name = {word for word in own if not word.isdigit()}
    kinds = {"lab", "worksheet"}
    if not words <= own | kinds:
        return False
    by_number = words & kinds and own - name and own - name <= words
    by_name = name - kinds and name - kinds <= words
    return bool(by_number or by_name)
