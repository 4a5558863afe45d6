"""Lay out the folders that sessions run from."""

import ast
import compileall
import contextlib
import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from labutils.course.bundle import PACKAGE, Needs, copy_files, copy_helpers, named_files
from labutils.course.grading.run import inside
from labutils.course.grading.run.host import Host, Session, Setting, Stopped
from labutils.course.keys import Key, as_python, given_code
from labutils.paths import course_root

TRACE_SECONDS = 300
PRELOADED = ["import labutils.checks", "import labutils.datasets", "import pandas.io.formats.format"]


@dataclass
class Stage:
    """A key made ready to run."""

    key: Key
    setting: Setting
    needs: Needs
    students: Path  # the files that a student's code starts with
    checks: Path  # those, and the ones that only hidden checks read
    is_the_courses: bool

    def digest(self) -> str:
        """Return a digest of all that a mark depends on, the submission aside."""
        cells = [(cell.source, cell.metadata) for cell in self.key.cells]
        digest = hashlib.sha256(json.dumps([self.setting.timeout, cells]).encode())
        code = [path for path in PACKAGE.rglob("*.py") if "_bundled" not in path.parts]
        own = [self.checks / name for name in self.needs.all_files]
        for path in [*sorted(code), course_root() / "data" / "manifest.toml", *sorted(own)]:
            digest.update(path.read_bytes())
        return digest.hexdigest()


@contextlib.contextmanager
def staged(
    key: Key, path: Path, sandbox: list[str] | None, timeout: float, as_handed_out: bool = False
) -> Iterator[Stage]:
    """Stage the key at `path`. With `as_handed_out`, students' code gets no more data than a handout holds."""
    with tempfile.TemporaryDirectory() as scratch:
        runtime, students, checks = (Path(scratch, name).resolve() for name in ("runtime", "students", "checks"))
        for home in (students, checks):
            home.mkdir()
            _copy_font_list(home)
        copy_helpers(runtime)
        shutil.copytree(Path(inside.__file__).parent, runtime / "inside")
        compileall.compile_dir(runtime, quiet=2)
        setting = Setting(runtime, _imports(key), sandbox, timeout)
        is_the_courses = path.resolve().is_relative_to(course_root() / "labs")
        needs = Needs() if is_the_courses else _needs(key, path, runtime, students)
        copy_files(path.parent, needs.handed_out(key) if as_handed_out else needs.given | needs.answers, students)
        copy_files(path.parent, needs.all_files, checks)
        yield Stage(key, setting, needs, students, checks, is_the_courses)


def _copy_font_list(home: Path) -> None:
    """Else every session that plots would spend seconds listing the fonts."""
    from matplotlib import get_cachedir

    for fonts in Path(get_cachedir()).glob("fontlist-v*.json"):
        shutil.copy(fonts, home)


def _stages(key: Key) -> list[list[str]]:
    """The key's code, from what every student sees to what none does."""
    answers = [question.answer.source for question in key.checked]
    checks, hidden = (
        [cell for question in key.checked for cell in question.cells[role]] for role in ("check", "hidden")
    )
    return [given_code(key), answers, checks, hidden]


def _imports(key: Key) -> list[str]:
    trees = [ast.parse(as_python(source)) for sources in _stages(key)[:3] for source in sources]
    found = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    uses_data = any("labutils." in source for source in given_code(key))
    return [*dict.fromkeys(map(ast.unparse, found)), *(PRELOADED if uses_data else [])]


def _needs(key: Key, path: Path, runtime: Path, home: Path) -> Needs:
    """Find the files that an instructor's key uses: those that its code spells out, and those that it opens."""
    folder, stages = path.resolve().parent, _stages(key)
    host = Host(Setting(runtime, [], None, TRACE_SECONDS), home)
    with contextlib.closing(host), contextlib.closing(Session(host)) as session:
        try:
            opened = session.call(TRACE_SECONDS, "trace", str(folder), stages)
        except Stopped:  # running the key in earnest will say why
            opened = [[] for _ in stages]
    own = [[Path(file) for file in files if not Path(file).is_relative_to(runtime.parent)] for files in opened]
    given, answers, checks, hidden = (named_files(*pair, path) for pair in zip(stages, own, strict=True))
    data = {Path(file).name for files in opened[:3] for file in files if Path(file).is_relative_to(runtime / "data")}
    return Needs(given | checks, answers, hidden, data)
