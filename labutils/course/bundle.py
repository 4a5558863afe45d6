"""Copy the helper code, and the data and files that some notebook cells need."""

import ast
import re
import shutil
import tomllib
from collections.abc import Iterable
from importlib.metadata import packages_distributions, version
from pathlib import Path

import labutils
from labutils.course.catalogue import Lab
from labutils.course.keys import as_python
from labutils.paths import course_root

PACKAGE = Path(labutils.__file__).parent


def copy_helpers(sources: Iterable[str], folder: Path, everything: bool = False) -> None:
    """Put `labutils` and `data` in `folder`, with the data sets that the code in `sources` uses."""
    code = "\n".join(sources)
    shutil.copytree(PACKAGE, folder / "labutils", ignore=shutil.ignore_patterns("course", "_bundled", "__pycache__"))

    data, words = course_root() / "data", set(re.findall(r"""["'](\w+)["']""", code))
    manifest = tomllib.loads((data / "manifest.toml").read_text(encoding="utf-8"))
    entries = [entry for name, entry in manifest.items() if everything or name in words]
    for file in [
        "manifest.toml",
        *(entry[part] for entry in entries for part in ("file", "licence_file") if part in entry),
    ]:
        (folder / "data" / file).parent.mkdir(exist_ok=True, parents=True)
        shutil.copyfile(data / file, folder / "data" / file)


def copy_own_files(sources: Iterable[str], key: Path, folder: Path) -> None:
    """Copy the files beside an instructor's `key` that the code names, such as "survey.csv"."""
    nodes = [node for source in sources for node in ast.walk(ast.parse(as_python(source)))]
    for text in {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}:
        name = Path(text)
        if not re.fullmatch(r"[\w ./()-]{1,200}", text) or name.is_absolute() or ".." in name.parts:
            continue
        if (key.parent / name).is_file() and name.suffix != ".ipynb" and name != Path(key.stem + ".py"):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(key.parent / name, folder / name)


def add_support(lab: Lab, code: list[str], folder: Path, naming_files: list[str]) -> None:
    """Put in `folder` the helpers and data sets that `code` uses, and the instructor's files in `naming_files`."""
    copy_helpers(code, folder)
    if lab.key and not lab.lesson:
        copy_own_files(naming_files, lab.key, folder)


def requirements(code: list[str], folder: Path, *more: str) -> str:
    """List the packages that `code` and the helpers in `folder` import, at the versions that will grade them."""
    text = "\n".join([*code, *(path.read_text(encoding="utf-8") for path in folder.glob("labutils/**/*.py"))])
    imported = {*re.findall(r"^\s*(?:import|from) (\w+)", text, re.MULTILINE), "pyarrow"} - {"labutils"}
    imported |= {"distributed"} if "dask.distributed" in text else set()
    installed = packages_distributions()
    names = {name.lower() for module in imported for name in installed.get(module, [])} - {"ipython"}
    return "".join(f"{line}\n" for line in [*(f"{name}=={version(name)}" for name in sorted(names)), *more])
