"""Sort a folder, a Canvas zip or a Moodle zip into one submission a student. Nothing is unpacked onto the disk."""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from labutils.course import Refusal
from labutils.course.grading.answers import Ungradable

MAX_FILE_BYTES = 200 * 2**20  # a notebook saved after endless printing is large, and still worth grading
MAX_FILES = 100_000
MAX_FILES_EACH = 20  # that are opened for one student, notebooks first
CANVAS = re.compile(r"(?P<name>[^/]*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)_(?:\d+_[^/]+|(?:text|link)\.html)")
MOODLE = re.compile(r"(?P<name>[^/]*)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_?/|_).+")


@dataclass
class File:
    """A submitted file, read only when it is needed."""

    name: str
    size: int
    read: Callable[[], bytes]


@dataclass
class Submission:
    """All that one student handed in. `lms` is "Canvas", "Moodle" or empty."""

    student: str
    lms: str
    id: str
    late: bool = False
    files: list[File] = field(default_factory=list)

    @property
    def slug(self) -> str:
        """A file name that is this student's alone, even where letter case is ignored."""
        slug = re.sub(r"[^\w-]+", "_", self.student).strip("_")[:60]
        if self.lms:
            return f"{slug}_{self.id}".replace(f"_{self.id}_{self.id}", f"_{self.id}")
        plain = slug == self.student.lower() and slug.isascii()
        return slug if plain else f"{slug}_{hashlib.sha256(self.student.encode()).hexdigest()[:6]}"

    def contents(self) -> Iterator[tuple[str, bytes | Ungradable]]:
        """Yield the name and content of each file, looking inside zips, or the reason why it cannot be read."""
        queue, opened = _likeliest_first(self.files), 0
        while queue and opened < MAX_FILES_EACH:
            file, opened = queue.pop(0), opened + 1
            try:
                if file.size > MAX_FILE_BYTES:
                    raise Ungradable(f"a file over {MAX_FILE_BYTES // 2**20} MB")
                content = file.read()
                if file.name.lower().endswith(".zip") and any(file is own for own in self.files):
                    inside = _zipped(zipfile.ZipFile(io.BytesIO(content)))
                    queue += [member for member in inside if member.name.lower().endswith(".ipynb")]
                    raise Ungradable("a zip with no notebook in it")
                yield file.name, content
            except Ungradable as reason:
                yield file.name, reason
            except (OSError, ValueError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error):
                yield file.name, Ungradable("a damaged or locked file")


def find_submissions(path: Path, leave_out: list[Path]) -> list[Submission]:
    """Return the submissions in `path`, ignoring whatever is under `leave_out`."""
    files = _listed(path, leave_out)
    if not files:
        raise Refusal(f"There are no submissions in {path}.")
    # A download is often zipped again, or unpacked, inside a folder of its own.
    while len(top := {file.name.partition("/")[0] for file in files}) == 1 and all("/" in file.name for file in files):
        if MOODLE.fullmatch(files[0].name):
            break
        for file in files:
            file.name = file.name.removeprefix(f"{min(top)}/")

    lms, pattern = _system(files, unpacked=path.is_dir())
    found: dict[tuple[str, str], Submission] = {}
    for file in files:
        if pattern and (match := pattern.fullmatch(file.name)):
            new = Submission(
                f"{match['name']} ({match['id']})".strip(), lms, match["id"], bool(match.groupdict().get("late"))
            )
        else:
            first, inside, _ = file.name.partition("/")
            name = first if inside else PurePosixPath(re.sub(r"(?i)\.ipynb\.\w+$", ".ipynb", first)).stem
            new = Submission(name.strip() or "unnamed", "", name.strip())
        found.setdefault((new.lms, new.id), new).files.append(file)
    return sorted(found.values(), key=lambda submission: (submission.student.casefold(), submission.student))


def _listed(path: Path, leave_out: list[Path]) -> list[File]:
    if path.is_dir():
        paths = (found for found in sorted(path.rglob("*")) if found.is_file() and not found.is_symlink())
        excluded = [excluded.resolve() for excluded in leave_out]
        files = [
            File(found.relative_to(path).as_posix(), found.stat().st_size, found.read_bytes)
            for found in paths
            if not any(found.resolve().is_relative_to(place) for place in excluded)
        ]
        return [file for file in files if not _is_litter(file.name)]
    if path.is_file() and path.suffix.lower() == ".ipynb":
        return [File(path.name, path.stat().st_size, path.read_bytes)]
    try:
        return _zipped(zipfile.ZipFile(path))
    except (OSError, zipfile.BadZipFile):
        raise Refusal(
            f"{path} is neither a folder nor a whole zip file. Check the path, or download it again."
        ) from None


def _zipped(archive: zipfile.ZipFile) -> list[File]:
    if len(archive.infolist()) > MAX_FILES:
        raise Ungradable(f"a zip of over {MAX_FILES:,} files")
    members = [(member.filename.replace("\\", "/"), member) for member in archive.infolist() if not member.is_dir()]
    return [
        File("/".join(part for part in name.split("/") if part not in ("", ".", "..")), member.file_size, read)
        for name, member in members
        if not _is_litter(name) and (read := partial(_unzip, archive, member))
    ]


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # Only these two methods stop at the size asked for; the others inflate a whole block, however large.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Ungradable("a zip with unusual compression")
    with archive.open(member) as stream:
        return stream.read(MAX_FILE_BYTES)


def _is_litter(name: str) -> bool:
    parts = [part for part in name.split("/") if part not in (".", "..")]
    return any(
        part.startswith(".") or part in ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini") for part in parts
    )


def _likeliest_first(files: list[File]) -> list[File]:
    return sorted(files, key=lambda file: (".ipynb" not in file.name.lower(), not file.name.lower().endswith(".zip")))


def _system(files: list[File], unpacked: bool) -> tuple[str, re.Pattern[str] | None]:
    if any(MOODLE.fullmatch(file.name) for file in files):
        return "Moodle", MOODLE
    matches = [match for file in files if (match := CANVAS.fullmatch(file.name))]
    # Files named like lab_8_2027_ann fit Canvas's pattern too. In a real download each has its own attachment id.
    starts = [re.match(r"\d+_[^_]+", match.string[match.start("id") :]) for match in matches]
    distinct = len({start[0] for start in starts if start}) == len(matches)
    people = {(match["name"], match["id"]) for match in matches}
    ids = {id for _, id in people}
    if 2 * len(matches) > len(files) and distinct and len(ids) == len(people) and (len(ids) > 1 or not unpacked):
        return "Canvas", CANVAS
    return "", None
