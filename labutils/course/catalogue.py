"""The course's labs, and where their files are."""

from dataclasses import dataclass
from pathlib import Path

from labutils.course import Refusal
from labutils.paths import course_root


@dataclass(frozen=True)
class Lab:
    """A lab's sources. An instructor's own key has no lesson, and a lab may have no key."""

    name: str
    lesson: Path | None
    key: Path | None
    worksheet: Path


def all_labs() -> list[Lab]:
    """Return the course's labs, in order."""
    folder = course_root() / "labs"
    labs = []
    for lesson in sorted(folder.glob("*.py")):
        key = folder / "solutions" / lesson.name
        worksheet = folder / "worksheets" / f"{lesson.stem}.ipynb"
        labs.append(Lab(lesson.stem, lesson, key if key.exists() else None, worksheet))
    return labs


def find_lab(wanted: str) -> Lab:
    """Return the lab with a number (`8`), a name (`08_pca_and_lda`) or the path of its key."""
    labs, path = all_labs(), Path(wanted).expanduser().resolve()
    for lab in labs:
        sources = [source.with_suffix(end) for source in (lab.lesson, lab.key) if source for end in (".py", ".ipynb")]
        if wanted.zfill(2).casefold() in (lab.name, lab.name.partition("_")[0]) or path in sources:
            return lab
    if path.is_file() and path.suffix in (".py", ".ipynb"):
        return Lab(path.stem, None, path, path.parent / "worksheets" / f"{path.stem}.ipynb")
    names = "\n  ".join(lab.name for lab in labs)
    raise Refusal(f"There is no lab {wanted!r}. Give the path of a key, or a number or name from:\n  {names}")
