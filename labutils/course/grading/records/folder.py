"""The marks folder on disk. A file is replaced or removed only if we wrote it and nobody has changed it since."""

import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from labutils.course import Refusal
from labutils.course.grading.records.results import write_whole
from labutils.course.grading.records.state import Student


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.private = path, path / ".grading"
        self.state_path, self.sheet_path = self.private / "state.json", path / "marks.csv"
        self.notes: list[str] = []
        # A digest is listed before its file is written, so that a run can be killed at any point.
        self._list = self.private / "written.txt"
        self._ours: dict[str, set[str]] = {}
        self._written: dict[str, str] = {}

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out."""
        self.private.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.private / "lock").acquire(timeout=0)
        except Timeout:
            raise Refusal(f"Another run of labutils grade is using {self.path}. Wait for it to end.") from None
        with lock:
            for line in self._list.read_text(encoding="ascii").splitlines() if self._list.exists() else []:
                if line.endswith('"'):  # else it was cut off
                    self._ours.setdefault(json.loads(line[65:]), set()).add(line[:64])
            yield

    def result_path(self, student: Student) -> Path:
        return self.private / "results" / f"{student.stem}.json"

    def keep(self, content: bytes) -> str:
        """Store a copy of a submitted file, and return its digest."""
        digest = _sha(content)
        if not self.copy_path(digest).exists():
            write_whole(self.copy_path(digest), content)
        return digest

    def copy_path(self, digest: str) -> Path:
        return self.private / "files" / digest

    def cached(self, name: str, inputs: object, make: Callable[[], Any]) -> Any:
        """Return the JSON that `make` gives, calling it only if the `inputs` or the grader have changed."""
        path, made_from = self.private / "cache" / f"{name}.json", _sha(json.dumps([_grader(), inputs]).encode())
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        if stored.get("from") != made_from:
            stored = {"from": made_from, "value": make()}
            write_whole(path, json.dumps(stored).encode())
        return stored["value"]

    def claim(self, name: str, digest: str) -> None:
        """Allow the file `name` to be replaced while it has this digest."""
        if digest not in self._ours.setdefault(name, set()):
            self._ours[name].add(digest)
            with self._list.open("a", encoding="ascii") as file:
                file.write(f"\n{digest} {json.dumps(name)}")

    def absorb(self, name: str, content: bytes) -> None:
        """Allow a file to be replaced whose `content` has been taken in. A copy of it is kept all the same."""
        if _sha(content) not in self._ours.get(name, ()):
            write_whole(self.private / "replaced" / f"{_sha(content)[:12]}-{name}", content)
            self.claim(name, _sha(content))

    def write(self, name: str, content: bytes) -> None:
        digest, there = _sha(content), self._digest(name)
        self.claim(name, digest)
        self._written[name] = digest
        if there != digest:
            if there and there not in self._ours[name]:
                self.set_aside(name)
            write_whole(self.path / name, content)

    def withdraw(self, name: str) -> bool:
        """Take away a file of ours that is out of date, and return whether there was one."""
        there = self._digest(name)
        if not there or name not in self._ours:
            return False
        if there in self._ours[name]:
            (self.path / name).unlink()
        else:
            self.set_aside(name)
        return True

    def withdraw_the_rest(self) -> None:
        """Take away whatever an earlier run wrote and this one has not."""
        for name in self._ours.keys() - self._written.keys():
            self.withdraw(name)
        lines = [f"{digest} {json.dumps(name)}" for name, digest in self._written.items()]
        write_whole(self._list, "\n".join(lines).encode())

    def set_aside(self, name: str) -> None:
        path = self.path / name
        kept = next(other for n in count(1) if not (other := path.with_stem(f"{path.stem}-yours-{n}")).exists())
        path.rename(kept)
        advice = " Marks in it count only when they are given in marks.csv or with --marks." if ".csv" in name else ""
        self.notes.append(f"Your own {name} is kept as {kept.name}.{advice}")

    def _digest(self, name: str) -> str:
        path = self.path / name
        return _sha(path.read_bytes()) if path.exists() else ""


@cache
def _grader() -> str:
    return _sha(b"".join(path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))))


def _sha(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
