"""Run the submissions of a class, on every core."""

import compileall
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import psutil
from tqdm import tqdm

from labutils.course import Refusal
from labutils.course.bundle import PACKAGE, copy_helpers, copy_own_files
from labutils.course.grading.answers import Answers, Ungradable, find_answers
from labutils.course.grading.records.results import GRADED, Result
from labutils.course.grading.run import marking
from labutils.course.grading.run.kernel import MAX_MEMORY, Setting
from labutils.course.grading.run.runner import Runner
from labutils.course.grading.submissions import Submission
from labutils.course.keys import Key, as_python


def run_class(
    key: Key,
    key_path: Path,
    submissions: list[Submission],
    *,
    sandbox: list[str] | None,
    timeout: float,
    stored_digest: Callable[[Submission], str],
    store: Callable[[Submission, Result], None],
) -> int:
    """Run each submission whose stored result is out of date, and return how many there were.

    `store` gets each result as soon as it is known, from any thread.
    """
    with tempfile.TemporaryDirectory() as runtime:
        setting = Setting(Path(runtime), sandbox, timeout)
        return _grade_all(key, submissions, setting, _stage(key, key_path, setting), stored_digest, store)


def _stage(key: Key, key_path: Path, setting: Setting) -> str:
    """Fill the folder that kernels run from. Return a digest of all that a mark depends on, the submission aside."""
    from matplotlib import font_manager, get_cachedir

    code = [cell.source for cell in key.cells if cell.cell_type == "code"]
    home = setting.runtime / "home"
    home.mkdir()
    copy_helpers(code, setting.runtime, everything=True)
    copy_own_files(code, key_path, home)
    shutil.copy(marking.__file__, setting.runtime)
    digest = hashlib.sha256(json.dumps([setting.timeout, [(c.source, c.metadata) for c in key.cells]]).encode())
    for path in sorted([*PACKAGE.rglob("*.py"), setting.runtime / "data" / "manifest.toml", *home.rglob("*")]):
        digest.update(path.read_bytes() if path.is_file() and "_bundled" not in path.parts else b"")
    # Else every kernel would spend seconds listing the fonts and compiling.
    for fonts in Path(get_cachedir()).glob(f"fontlist-v{font_manager.FontManager.__version__}.json"):
        shutil.copy(fonts, home)
    compileall.compile_dir(setting.runtime, quiet=2)
    return digest.hexdigest()


def _grade_all(
    key: Key,
    submissions: list[Submission],
    setting: Setting,
    version: str,
    stored_digest: Callable[[Submission], str],
    store: Callable[[Submission, Result], None],
) -> int:
    digests = {submission.slug: _digest(submission, version) for submission in submissions}
    waiting = [submission for submission in submissions if stored_digest(submission) != digests[submission.slug]]
    if not waiting:
        return 0
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with ThreadPoolExecutor(max(1, min(cores, psutil.virtual_memory().total // MAX_MEMORY))) as pool:
        proof = pool.submit(_require_full_marks, key, setting)

        def work(submission: Submission) -> None:
            result = _grade_one(key, submission, setting, digests[submission.slug])
            proof.result()  # no mark counts until the key has passed its own checks here
            store(submission, result)

        jobs = [proof, *(pool.submit(work, submission) for submission in waiting)]
        try:
            with tqdm(total=len(waiting), desc="Grading", unit=" students", disable=None) as bar:
                for job in as_completed(jobs):
                    job.result()
                    bar.update(job is not proof)
        finally:
            setting.interrupted.set()
            pool.shutdown(cancel_futures=True)
    return len(waiting)


def _digest(submission: Submission, version: str) -> str:
    digest = hashlib.sha256(version.encode())
    for name, content in submission.contents():
        digest.update(name.encode(errors="replace") + (content if isinstance(content, bytes) else b""))
    return digest.hexdigest()


def _require_full_marks(key: Key, setting: Setting) -> None:
    """A missing package or too short a timeout would otherwise show up as a class full of zeros."""
    model = Answers(
        {name: [""] if q.written else ["", as_python(q.answer.source)] for name, q in key.questions.items()}
    )
    try:
        outcomes = Runner(key, setting).run(model)
        faults = [f"{q.id}: {outcomes[q.id].hint}" for q in key.checked if outcomes[q.id].state != "right"]
    except Ungradable as reason:
        faults = [str(reason)]
    if faults:
        raise Refusal(
            f"Nobody was graded, because the key's own answers fail here. {faults[0]}\n"
            "Mend the key or the installation, or raise --timeout. No answer may use an earlier one."
        )


def _grade_one(key: Key, submission: Submission, setting: Setting, digest: str) -> Result:
    readable: list[tuple[str, Answers]] = []
    refused: list[tuple[str, Ungradable]] = []
    for name, content in submission.contents():
        try:
            if isinstance(content, Ungradable):
                raise content
            readable.append((name, find_answers(key, content)))
        except Ungradable as reason:
            refused.append((name, reason))
    notebooks = [(name, reason) for name, reason in refused if ".ipynb" in name.lower()]
    if not readable:
        name, why = (notebooks or refused)[0]
        return Result(digest, str(why), name)

    # The fullest notebook and, among equals, the latest: Canvas numbers attachments, and browsers number copies.
    name, answers = max(readable, key=lambda pair: (len(pair[1].attempted), len(pair[0]), pair[0]))
    notes = [f"Handed in {len(readable)} worksheets; graded the fullest, {name}."] * (len(readable) > 1)
    notes += [f"Also handed in {other}: {reason}." for other, reason in notebooks if "not this lab" not in str(reason)]
    notes += ["No question is answered."] * (not answers.attempted)
    try:
        outcomes = Runner(key, setting).run(answers)
    except Ungradable as reason:
        return Result("", str(reason), name)  # the machine's fault, so the next run tries again
    notes += [f"{id}: {outcome.hint}" for id, outcome in outcomes.items() if outcome.state == "stopped"]
    return Result(
        digest,
        GRADED,
        name,
        {id: outcome.state for id, outcome in outcomes.items()},
        {id: outcome.hint for id, outcome in outcomes.items()},
        answers.written,
        {id: outcome.figures for id, outcome in outcomes.items()},
        notes,
        {id: "\n\n".join(cells[1:]) for id, cells in answers.code.items()},
    )
