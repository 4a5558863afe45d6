"""Replace what a command made last time, and nothing else."""

import hashlib
import json
from pathlib import Path

from labutils.course import Refusal
from labutils.course.bundle import copy_files

RECORD = ".labutils-written.json"


def digests(folder: Path) -> dict[str, str]:
    """Return a digest of each file under `folder`, by its path from there."""
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): _digest(path) for path in files}


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Written:
    """The files that make up one `product` in `folder`, as a record in that folder has them."""

    def __init__(self, folder: Path, product: str) -> None:
        self.folder, self.product = folder, product
        record = folder / RECORD
        try:
            self.products: dict[str, dict[str, str]] = json.loads(record.read_bytes()) if record.exists() else {}
        except ValueError:
            raise Refusal(f"{record} is damaged. Choose another folder, or delete that file.") from None
        self.files = self.products.setdefault(product, {})

    def replace_with(self, draft: Path) -> None:
        """Put the files under `draft` in place of the last ones. If any work would be lost, change nothing."""
        new = digests(draft)
        for name in sorted({*self.files, *new}):
            path = self.folder / name
            if path.exists() and (path.is_dir() or _digest(path) not in (self.files.get(name), new.get(name))):
                reason = "has been changed since it was written" if name in self.files else "is not ours to overwrite"
                raise Refusal(f"{path} {reason}. Move or delete it, or choose another folder.")
        self.withdraw()
        self.record(new)
        copy_files(draft, map(Path, new), self.folder)

    def withdraw(self) -> None:
        """Delete the files that are still as they were written, and the folders that this empties."""
        for name, digest in self.files.items():
            path = self.folder / name
            if path.is_file() and _digest(path) == digest:
                path.unlink()
                for parent in Path(name).parents[:-1]:
                    if not any((self.folder / parent).iterdir()):
                        (self.folder / parent).rmdir()

    def record(self, files: dict[str, str]) -> None:
        self.files = self.products[self.product] = files
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / RECORD).write_text(json.dumps(self.products), encoding="utf-8")
