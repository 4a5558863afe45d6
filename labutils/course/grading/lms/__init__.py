"""The files of learning management systems: for each, its download, its gradebook and its feedback upload."""

import hashlib
import re
from dataclasses import dataclass
from unicodedata import normalize


@dataclass
class Person:
    """A student, or a group that hands in together. `lms` is empty for the owner of a plain file or subfolder."""

    student: str  # as shown: "Ann Lee (6)"
    lms: str
    id: str
    late: bool = False

    @property
    def uid(self) -> str:
        """What stays the same when the name changes."""
        return f"{self.lms}:{self.id}"

    @property
    def name(self) -> str:
        return self.student.removesuffix(f"({self.id})").strip() if self.lms else self.student

    @property
    def slug(self) -> str:
        """A file name that is this student's alone, even where letter case is ignored."""
        slug = re.sub(r"[^\w-]+", "_", self.student).strip("_")[:60]
        if self.lms and self.id.isdigit():
            return f"{slug}_{self.id}".replace(f"_{self.id}_{self.id}", f"_{self.id}")
        if slug == self.student.lower() and slug.isascii():
            return slug
        return f"{slug}_{hashlib.sha256(self.student.encode()).hexdigest()[:6]}"


@dataclass
class Origin:
    """What a file's name in a download tells: whose it is, and when it was handed in."""

    person: Person
    attempt: str = ""  # sorts as time does


def person(lms: str, name: str, id: str, late: bool = False) -> Person:
    return Person(f"{name} ({id})".strip(), lms, id, late)


def letters(name: str) -> str:
    """Return a name without the spaces, accents and punctuation that an LMS drops from file names."""
    return re.sub(r"[\W_]", "", normalize("NFKD", name)).casefold()
