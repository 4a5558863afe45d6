"""Sort a folder, or an LMS's download, into one submission a student. Nothing is unpacked under its own name."""

import io
import re
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath

from labutils.course import Refusal
from labutils.course.grading.answers import Ungradable
from labutils.course.grading.lms import Origin, Person, blackboard, brightspace, canvas, moodle

MAX_FILE_BYTES = 200 * 2**20  # a notebook saved after endless printing is large, and still worth grading
MAX_FILES = 100_000
MAX_FILES_EACH = 20  # that are opened for one student, notebooks first
MAX_NOTEBOOKS_EACH = 4  # a lone subfolder with more than this is taken for a class
REPORTS = (".pdf", ".docx", ".odt", ".pptx", ".md", ".html", ".png", ".jpg", ".jpeg")
DAMAGE = (OSError, ValueError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error)


@dataclass
class File:
    """A submitted file, read only when it is needed."""

    name: str
    size: int
    read: Callable[[], bytes]
    saved: tuple[int, ...] = ()  # year to second
    attempt: str = ""  # as in `Origin`

    @property
    def may_be_worksheet(self) -> bool:
        return is_notebook(self.name) or self.name.lower().endswith(".zip")

    def content(self) -> bytes | Ungradable:
        if self.size > MAX_FILE_BYTES:
            return Ungradable(f"a file over {MAX_FILE_BYTES // 2**20} MB")
        try:
            return self.read()
        except Ungradable as reason:
            return reason
        except DAMAGE:
            return Ungradable("a damaged or locked file")


@dataclass
class Submission(Person):
    """All that one student handed in."""

    files: list[File] = field(default_factory=list)

    def contents(self) -> Iterator[tuple[str, bytes | Ungradable]]:
        """Yield the name and content of each file, or the reason why it cannot be read.

        Zips are looked into. Notebooks come first, and of those the latest.
        """
        files, opened = latest_first(self.files)[:MAX_FILES_EACH], []
        for file in files:
            opened += _unpacked(file) if file.name.lower().endswith(".zip") else [file]
        for file in sorted(opened, key=lambda file: not file.may_be_worksheet)[:MAX_FILES_EACH]:
            yield file.name, file.content()


def is_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()  # browsers add .txt or .json


def latest_first(files: list[File]) -> list[File]:
    """Sort by the LMS's attempt, then the time saved, then the number that a browser gives to a copy."""

    def age(file: File) -> tuple[bool, str, tuple[int, ...], list[int]]:
        copies = [int(copy) for copy in re.findall(r"\((\d{1,3})\)", PurePosixPath(file.name).name)]
        return file.may_be_worksheet, file.attempt, file.saved, copies

    return sorted(files, key=age, reverse=True)


def unreadable(name: str, reason: str) -> File:
    """Return a file that gives `reason` in place of its content."""

    def read() -> bytes:
        raise Ungradable(reason)

    return File(name, 0, read)


def _unpacked(file: File) -> list[File]:
    """Return the notebooks and reports in a student's own zip."""
    content = file.content()
    if isinstance(content, Ungradable):
        return [unreadable(file.name, str(content))]
    try:
        members = latest_first(_zipped(zipfile.ZipFile(io.BytesIO(content))))
    except Ungradable as reason:
        return [unreadable(file.name, str(reason))]
    except DAMAGE:
        return [unreadable(file.name, "a damaged or locked file")]
    notebooks = [member for member in members if is_notebook(member.name)]
    reports = [member for member in members if member.name.lower().endswith(REPORTS) and member not in notebooks]
    return (notebooks or [unreadable(file.name, "a zip with no notebook in it")]) + reports


def find_submissions(path: Path, leave_out: list[Path], lms: str = "") -> list[Submission]:
    """Return the submissions in `path`, ignoring whatever is under `leave_out`. `lms` is that of earlier downloads."""
    files = _listed(path, leave_out)
    if not files:
        raise Refusal(f"There are no submissions in {path}.")
    likely_canvas = lms == canvas.NAME or path.suffix.lower() == ".zip"
    # A download is often zipped again, or unpacked, inside a folder of its own.
    while not (origins := _origins(files, likely_canvas)) and _is_wrapped(files, path, likely_canvas):
        files = _unwrapped(files)

    found: dict[str, Submission] = {}
    for file in files:
        if origins and file.name == brightspace.INDEX:
            continue
        origin = origins.get(file.name) or Origin(_owner(file.name))
        submission = found.setdefault(origin.person.uid, Submission(**vars(origin.person)))
        submission.late |= origin.person.late
        submission.files.append(replace(file, attempt=origin.attempt))
    for submission in found.values():
        if submission.lms in (blackboard.NAME, brightspace.NAME):
            submission.files = _without_earlier_attempts(submission.files)
    return sorted(found.values(), key=lambda submission: (submission.student.casefold(), submission.student))


def _origins(files: list[File], likely_canvas: bool) -> dict[str, Origin]:
    by_name = {file.name: file for file in files}
    names = list(by_name)

    def read(name: str) -> bytes:
        content = by_name[name].content()
        return content if isinstance(content, bytes) else b""

    return (
        moodle.origins(names)
        or blackboard.origins(names, read)
        or brightspace.origins(names)
        or canvas.origins(names, likely_canvas)
    )


def _owner(name: str) -> Person:
    """Outside an LMS, a file or a subfolder is named after its student."""
    first, inside, _ = name.partition("/")
    student = first if inside else PurePosixPath(re.sub(r"(?i)\.ipynb\.\w+$", ".ipynb", first)).stem
    return Person(student.strip() or "unnamed", "", student.strip())


def _without_earlier_attempts(files: list[File]) -> list[File]:
    """Keep only the latest attempt's notebooks. A report that was handed in apart from them stays."""
    latest = max((file.attempt for file in files if file.may_be_worksheet), default="")
    return [file for file in files if not file.may_be_worksheet or file.attempt == latest]


def _unwrapped(files: list[File]) -> list[File]:
    return [replace(file, name=file.name.partition("/")[2]) for file in files]


def _is_wrapped(files: list[File], path: Path, likely_canvas: bool) -> bool:
    """Whether all files are in one folder that holds a class, not one student's work."""
    tops = {file.name.partition("/")[0] for file in files}
    if len(tops) > 1 or not all("/" in file.name for file in files):
        return False
    inside = _unwrapped(files)
    if tops == {path.stem} or _origins(inside, likely_canvas) or _is_wrapped(inside, path, likely_canvas):
        return True
    works = [file.name for file in inside if file.may_be_worksheet]
    subfolders = {name.partition("/")[0] for name in works if "/" in name}
    # One student's notebooks are often the lesson and the worksheet, or copies of one.
    owners = {re.sub(r"_(lesson|worksheet).*|\s*\(\d+\)", "", _owner(name).id) for name in works}
    return len(subfolders) > 1 or len(owners) > (MAX_NOTEBOOKS_EACH if path.is_dir() else 1)


def _listed(path: Path, leave_out: list[Path]) -> list[File]:
    if path.is_dir():
        paths = (found for found in sorted(path.rglob("*")) if found.is_file() and not found.is_symlink())
        excluded = [excluded.resolve() for excluded in leave_out]
        files = [
            _on_disk(found, found.relative_to(path).as_posix())
            for found in paths
            if not any(found.resolve().is_relative_to(place) for place in excluded)
        ]
        return [file for file in files if not _is_litter(file.name)]
    if path.is_file() and path.suffix.lower() == ".ipynb":
        return [_on_disk(path, path.name)]
    try:
        return _zipped(zipfile.ZipFile(path))
    except (OSError, zipfile.BadZipFile):
        raise Refusal(
            f"{path} is neither a folder nor a whole zip file. Check the path, or download it again."
        ) from None


def _on_disk(path: Path, name: str) -> File:
    status = path.stat()
    return File(
        name.encode(errors="replace").decode(), status.st_size, path.read_bytes, time.gmtime(status.st_mtime)[:6]
    )


def _zipped(archive: zipfile.ZipFile) -> list[File]:
    if len(archive.infolist()) > MAX_FILES:
        raise Ungradable(f"a zip of over {MAX_FILES:,} files")
    files = []
    for member in archive.infolist():
        name = "/".join(part for part in re.split(r"[/\\]", member.filename) if part not in ("", ".", ".."))
        if not member.is_dir() and not _is_litter(name):
            files.append(File(name, member.file_size, partial(_unzip, archive, member), member.date_time))
    return files


def _unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # Only these two methods stop at the size asked for; the others inflate a whole block, however large.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Ungradable("a zip with unusual compression")
    with archive.open(member) as stream:
        return stream.read(MAX_FILE_BYTES)


def _is_litter(name: str) -> bool:
    litter = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
    return any(part.startswith(".") or part in litter for part in name.split("/"))
