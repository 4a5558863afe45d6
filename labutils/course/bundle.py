"""Copy the helper code, and the data and files that some notebook cells need."""

import ast
import re
import shutil
import sys
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.metadata import packages_distributions, version
from pathlib import Path

import labutils
from labutils.course.keys import Key, as_python
from labutils.course.worksheets import worksheet
from labutils.paths import course_root

PACKAGE = Path(labutils.__file__).parent


@dataclass
class Needs:
    """The files beside an instructor's key, by who reads them, and the course's data files that it opens."""

    given: set[Path] = field(default_factory=set)  # the given cells and the self-checks
    answers: set[Path] = field(default_factory=set)
    hidden: set[Path] = field(default_factory=set)
    data: set[str] = field(default_factory=set)

    @property
    def all_files(self) -> set[Path]:
        return self.given | self.answers | self.hidden

    def handed_out(self, key: Key) -> set[Path]:
        """A file that only a model answer reads may be the answer, so students get it only if they are told of it."""
        text = "\n".join(cell.source for cell in worksheet(key).cells)
        names = {file: f"`{file.stem}`" if file.suffix == ".py" else file.name for file in self.answers}
        return self.given | {file for file, name in names.items() if name in text or file.name in text}


def copy_helpers(folder: Path, code: Iterable[str] | None = None, opened: Iterable[str] = ()) -> None:
    """Put `labutils` and `data` in `folder`: every data set, or those that `code` names and the files `opened`."""
    shutil.copytree(PACKAGE, folder / "labutils", ignore=shutil.ignore_patterns("course", "_bundled", "__pycache__"))
    data = course_root() / "data"
    manifest = tomllib.loads((data / "manifest.toml").read_text(encoding="utf-8"))
    words = set(manifest if code is None else re.findall(r"""["'](\w+)["']""", "\n".join(code)))
    entries = [entry for name, entry in manifest.items() if name in words or Path(entry["file"]).name in opened]
    files = [entry[part] for entry in entries for part in ("file", "licence_file") if part in entry]
    copy_files(data, map(Path, ["manifest.toml", *files]), folder / "data")


def copy_files(source: Path, names: Iterable[Path], folder: Path) -> None:
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, folder / name)


def named_files(sources: Iterable[str], opened: Iterable[Path], key: Path) -> set[Path]:
    """Return the files beside `key` that code spells out, such as "survey.csv", or that it has `opened`."""
    folder = key.resolve().parent
    names = {Path(text) for source in sources for text in _texts(source) if re.fullmatch(r"[\w ./()-]{1,200}", text)}
    names |= {path.relative_to(folder) for path in opened if path.is_relative_to(folder) and not _is_installed(path)}
    return {name for name in names if _may_travel(name, key) and (folder / name).is_file()}


def _texts(source: str) -> list[str]:
    nodes = ast.walk(ast.parse(as_python(source)))
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def _may_travel(name: Path, key: Path) -> bool:
    is_inside = not name.is_absolute() and not {"..", "__pycache__"} & set(name.parts)
    return is_inside and name.suffix != ".ipynb" and name != Path(f"{key.stem}.py")


def _is_installed(path: Path) -> bool:
    """A key's folder may also hold a virtual environment, or this project."""
    return any(path.is_relative_to(folder) for folder in (sys.prefix, sys.base_prefix, PACKAGE))


def requirements(code: list[str], folder: Path, *more: str) -> str:
    """List the packages that `code` and the modules in `folder` import, at the versions that will grade them."""
    text = "\n".join([*code, *(path.read_text(encoding="utf-8") for path in folder.rglob("*.py"))])
    imported = {*re.findall(r"^\s*(?:import|from(?= [\w.]+ import)) (\w+)", text, re.MULTILINE), "pyarrow"} - {
        "labutils"
    }
    if "dask.distributed" in text:
        imported.add("distributed")
    installed = packages_distributions()
    names = {name.lower() for module in imported for name in installed.get(module, [])} - {"ipython"}
    return "".join(f"{line}\n" for line in [*(f"{name}=={version(name)}" for name in sorted(names)), *more])
