"""Moodle: *Download all submissions*, the grading worksheet, and the zip of feedback files."""

import re

from labutils.course import Refusal
from labutils.course.grading.lms import Origin, Person, letters, person
from labutils.course.grading.lms.gradebook import Gradebook, Line, Table, number

NAME = "Moodle"
NO_GROUP = "0"  # Moodle gives no id to the "Default group", of the students who are in none
FILE = re.compile(r"(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext)(?:_?/|_).+")


def origins(names: list[str]) -> dict[str, Origin]:
    """Return the origin of each file that is named as Moodle names them."""
    matches = [match for name in names if (match := FILE.fullmatch(name))]
    return {match.string: Origin(person(NAME, match["name"], match["id"] or NO_GROUP)) for match in matches}


def feedback_name(who: Person) -> str:
    """Return the name that feedback must have, or "" if there is none. Moodle splits it at underscores."""
    if who.id == NO_GROUP:
        return ""
    return f"{who.name.replace('_', ' ')}_{who.id}_assignsubmission_file_/feedback.html"


def is_heading(lines: list[Line]) -> bool:
    """Every line below starts with the same word for "Participant", and a number."""
    starts = [re.fullmatch(r"([^\d,;\t]+)\d+", line[0]) for line in lines[1:]]
    return len(lines[0].cells) > 2 and all(starts) and len({start[1] for start in starts if start}) == 1


class MoodleWorksheet(Gradebook):
    """Moodle translates the headings, so where they are not English, columns are known by what they hold."""

    lms = NAME
    advice = (
        "Upload it with Upload grading worksheet. Moodle skips whoever was graded after the worksheet was downloaded, "
        "so after each upload, download a fresh one for --gradebook."
    )

    def __init__(self, table: Table, column: str | None) -> None:
        super().__init__(table)
        self.students = table.lines[1:]
        self.kept = range(max(len(line.cells) for line in table.lines))
        self.english = [heading.casefold() for heading in self.headings]
        self.column = self.named(column) if column else self._grade_column()
        stated = {line[self.column + 1] for line in self.students}
        if not any(map(number, stated)):
            raise Refusal(
                f"{self.path} has no maximum grade: the assignment is graded on a scale, where Moodle ignores numbers. "
                "Set its grade type to Point and download the worksheet again, or leave out --gradebook."
            )
        self.maximum = self.one_number(stated)
        self.groups: dict[str, list[tuple[str, Line]]] = {}
        for line in self.students:
            for text in {line[index] for index in self._group_columns()} - {""}:
                self.groups.setdefault(letters(text), []).append((text, line))
        self.by_id = {re.sub(r"\D", "", line[0]): line for line in self.students}

    def _grade_column(self) -> int:
        """The grade stands before its maximum, which is the same in every line."""
        if "grade" in self.english:
            return self.only([self.english.index("grade")])
        columns = [{line[index] for line in self.students} for index in range(len(self.headings))]
        maxima = [i for i, cells in enumerate(columns) if len(cells) == 1 and re.fullmatch(r"\d+[.,]\d+", min(cells))]
        if not maxima:
            raise Refusal(
                f"{self.path} has no maximum grade. An assignment that is graded on a scale cannot be filled."
            )
        return self.only([maxima[-1] - 1])

    def _group_columns(self) -> list[int]:
        """Where the group may stand: in any language, between the status and the grade."""
        if "identifier" in self.english:
            return [index for index, heading in enumerate(self.english) if heading == "group"]
        return list(range(2, self.column))

    def lines_of(self, person: Person) -> list[Line]:
        """A group's folder carries the group's id, which may be some participant's too, so groups go by name."""
        if members := self._members(person.name):
            return members
        line = self.by_id.get(person.id)
        # Only where there is surely no group can a name that differs be taken for a change of name.
        no_groups = "identifier" in self.english and "group" not in self.english
        if line and (no_groups or self._agrees(person, line)):
            return [line]
        return []

    def _members(self, group: str) -> list[Line]:
        alike = self.groups.get(letters(group), [])
        if len({text for text, _ in alike}) > 1:  # "Team 1-2" and "Team 12"
            return [line for text, line in alike if text.replace("_", " ") == group]
        return [line for _, line in alike]

    def _agrees(self, who: Person, line: Line) -> bool:
        """Whether a folder has this participant's name, or the word that stands for it in anonymous marking."""
        name, full_name = letters(who.name), letters(line[1])
        return name == letters(re.sub(r"\d", "", line[0])) or bool(full_name and name.endswith(full_name))

    def name_of(self, line: Line) -> str:
        return line[1] if "status" not in self.english[:2] else line[0]

    def is_late(self, line: Line) -> bool:
        return "status" in self.english and bool(re.search(r"\blate\b", line[self.english.index("status")]))

    def doubts(self, matched: list[tuple[Person, list[Line]]]) -> list[str]:
        by_id_alone = [
            (who, lines[0]) for who, lines in matched if not (self._members(who.name) or self._agrees(who, lines[0]))
        ]
        notes = [f"{who.student} has the id of {self.name_of(line)} in the gradebook." for who, line in by_id_alone]
        if len(matched) > 1 and len(notes) == len(matched):
            raise Refusal(f"No name agrees: {notes[0]} Is {self.path} the worksheet of this assignment?")
        return notes
