"""Run the submissions of a class, on every core."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from queue import SimpleQueue

import psutil
from tqdm import tqdm

from labutils.course import Refusal
from labutils.course.grading.answers import Answers, OtherNotebook, Ungradable, find_answers
from labutils.course.grading.records.results import GRADED, Result
from labutils.course.grading.run.bench import Bench
from labutils.course.grading.run.checker import Terms
from labutils.course.grading.run.examiner import Examiner
from labutils.course.grading.run.host import MAX_MEMORY
from labutils.course.grading.run.stage import Stage, staged
from labutils.course.grading.submissions import Submission
from labutils.course.keys import Key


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
    with staged(key, key_path, sandbox, timeout) as stage:
        version = stage.digest()
        digests = [(submission, _digest(submission, version)) for submission in submissions]
        waiting = [(submission, digest) for submission, digest in digests if stored_digest(submission) != digest]
        if waiting:
            _run_all(stage, waiting, store)
    return len(waiting)


def _digest(submission: Submission, version: str) -> str:
    digest = hashlib.sha256(version.encode())
    for name, content in submission.contents():
        digest.update(name.encode(errors="replace") + (content if isinstance(content, bytes) else b""))
    return digest.hexdigest()


def _run_all(stage: Stage, waiting: list[tuple[Submission, str]], store: Callable[[Submission, Result], None]) -> None:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # An examiner takes about as long to start as four students take to mark.
    count = max(1, min(cores, psutil.virtual_memory().total // (2 * MAX_MEMORY), len(waiting) // 4))
    idle, terms = SimpleQueue[Examiner](), Terms()

    def work(submission: Submission, digest: str) -> None:
        examiner = idle.get()
        try:
            store(submission, _grade_one(examiner, submission, digest))
        finally:
            idle.put(examiner)

    with contextlib.ExitStack() as running:
        examiners = [running.enter_context(contextlib.closing(Examiner(stage, terms))) for _ in range(count)]
        _require_full_marks(examiners[0])
        for examiner in examiners:
            idle.put(examiner)
        pool = ThreadPoolExecutor(count)
        running.callback(pool.shutdown, cancel_futures=True)
        running.callback(stage.setting.interrupted.set)
        jobs = [pool.submit(work, *job) for job in waiting]
        for job in tqdm(as_completed(jobs), total=len(jobs), desc="Grading", unit=" students", disable=None):
            job.result()


def _require_full_marks(examiner: Examiner) -> None:
    """A missing package or too short a timeout would otherwise show up as a class full of zeros."""
    with contextlib.closing(Bench(examiner.sealed, examiner.checker)) as bench:
        try:
            for question in examiner.key.checked:
                if fault := bench.prove(question):
                    raise Refusal(f"{question.id}: {fault}")
        except Refusal as fault:
            raise Refusal(
                f"Nobody was graded, because the key's own answers fail here. {fault}\n"
                "Mend the key or the installation, or raise --timeout. No answer may use an earlier one."
            ) from None
    for warning in examiner.checker.terms.warnings():
        print(warning, file=sys.stderr)


def _grade_one(examiner: Examiner, submission: Submission, digest: str) -> Result:
    readable, refused = _worksheets(examiner.key, submission)
    notebooks = [(name, reason) for name, reason in refused if ".ipynb" in name.lower()]
    if not readable:
        name, reason = (notebooks or refused)[0]
        return Result(digest, str(reason), name)

    name, answers = max(
        readable, key=lambda pair: len(pair[1].attempted)
    )  # among equals the first, which is the latest
    result = Result(digest, GRADED, name, written=answers.writing.texts, images=answers.writing.images)
    if len(readable) > 1:
        result.notes.append(f"Handed in {len(readable)} worksheets; graded the fullest, {name}.")
    for other, reason in notebooks:
        if not isinstance(reason, OtherNotebook):
            result.notes.append(f"Also handed in {other}: {reason}.")
    if not answers.attempted:
        result.notes.append("No question is answered.")
    _add_marks(result, examiner, answers)
    return result


def _worksheets(key: Key, submission: Submission) -> tuple[list[tuple[str, Answers]], list[tuple[str, Ungradable]]]:
    readable, refused = [], []
    for name, content in submission.contents():
        try:
            if isinstance(content, Ungradable):
                raise content
            readable.append((name, find_answers(key, content)))
        except Ungradable as reason:
            refused.append((name, reason.with_traceback(None)))
    return readable, refused


def _add_marks(result: Result, examiner: Examiner, answers: Answers) -> None:
    for name, outcome in examiner.mark(answers).items():
        result.states[name], result.hints[name] = outcome.state, outcome.hint
        result.figures[name], result.code[name] = outcome.figures, answers.code(name)
        if outcome.failed:
            result.failed[name], result.findings[name] = outcome.failed, outcome.finding
        if outcome.note:
            result.notes.append(f"{name}: {outcome.note}.")
        if outcome.stalled:
            result.digest = ""
    result.notes += answers.writing.notes
