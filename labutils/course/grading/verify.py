"""Prove a key sound: right answers pass, others fail with their hints, and the worksheet gives nothing away."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from labutils.course import Refusal
from labutils.course.bundle import Needs
from labutils.course.grading.proofreading import giveaways, idle_checks
from labutils.course.grading.run.bench import Bench
from labutils.course.grading.run.checker import Checker, Terms
from labutils.course.grading.run.host import Host
from labutils.course.grading.run.stage import staged
from labutils.course.keys import Key, Question, read_key
from labutils.course.worksheets import stub

TIMEOUT = 120
BOTH = ("check", "hidden")
OPEN_ENDED = "# several values are right"
REMEDY = f"put the line `{OPEN_ENDED}` in a check."


@dataclass
class Proof:
    """What trying a key showed."""

    key: Key
    needs: Needs
    faults: list[str]
    terms: Terms


def verified(path: Path) -> Proof:
    """Return the proof of the key at `path`. Raises Refusal, with each question and cause, unless it is sound."""
    proof = try_key(path)
    if proof.faults:
        raise Refusal("\n  ".join([f"{path} is not sound:", *proof.faults]))
    return proof


def summary(proof: Proof) -> str:
    """Say what was proved of a sound key."""
    checked = proof.key.checked
    wrong, alt = (sum(len(question.cells[role]) for question in checked) for role in ("wrong", "alt"))
    counts = (
        f"{len(checked)} model answers and {alt} others pass; the blanks, changed values and {wrong} wrong answers fail"
    )
    return "\n".join([f"{proof.key.name} is sound: {counts}.", *proof.terms.warnings()])


def try_key(path: Path, strict: bool = False) -> Proof:
    """Try every answer in a key as a student's would be marked.

    `strict` adds this course's own rules: each question has a wrong answer, and its hidden check alone rejects the
    wrong answers and one that has memorised the self-check.
    """
    key, terms = read_key(path), Terms()
    faults = [*giveaways(key), *idle_checks(key)]
    with staged(key, path, None, TIMEOUT, as_handed_out=True) as stage, contextlib.ExitStack() as running:
        checker = running.enter_context(contextlib.closing(Checker(stage, terms)))
        host = running.enter_context(contextlib.closing(Host(stage.setting, stage.students)))
        bench = running.enter_context(contextlib.closing(Bench(host, checker)))
        checker.host.start()
        try:
            for question in key.checked:
                faults += [f"{question.id}: {fault}" for fault in _faults(bench, question, strict)]
        except Refusal as fault:
            faults.append(str(fault))
    if faults and (withheld := stage.needs.answers - stage.needs.handed_out(key)):
        faults.append(f"Students get {min(withheld)} only if a prompt or a given cell names it.")
    return Proof(key, stage.needs, faults, terms)


def _faults(bench: Bench, question: Question, strict: bool) -> Iterator[str]:
    if fault := bench.prove(question):
        yield fault
        return
    bench.answer(question, stub(question))
    if bench.judge(question, *BOTH).passed:
        yield "the blank worksheet passes"
    for number, source in enumerate(question.cells["alt"], 1):
        mishap = bench.answer(question, source)
        finding = bench.judge(question, *BOTH)
        if mishap or not finding.passed:
            yield f"alt answer {number} fails: {mishap.text if mishap else finding.hint or finding.state}"
    for number, source in enumerate(question.cells["wrong"], 1):
        if fault := _fault_of_wrong(bench, question, source, strict):
            yield f"wrong answer {number} {fault}"
    for name in question.names:
        if _accepts_changes(bench, question, name):
            yield f"a changed value of `{name}` passes too, a quarter higher or lower. If it should, {REMEDY}"
    if strict:
        yield from _house_faults(bench, question)


def _fault_of_wrong(bench: Bench, question: Question, source: str, strict: bool) -> str:
    expected = source.partition("\n")[0].removeprefix("# expect:").strip()
    mishap = bench.answer(question, source)
    finding = bench.judge(question, "check") if strict else bench.judge(question, *BOTH)
    if finding.passed:
        return "passes"
    if finding.state != "not yet" or expected not in finding.hint:
        found = mishap.text if mishap else finding.hint or finding.state
        return f"should get a hint with {expected!r}, but gets {found!r}"
    return "passes the hidden check" if strict and bench.judge(question, "hidden").passed else ""


def _accepts_changes(bench: Bench, question: Question, name: str) -> bool:
    """Some questions have many right answers, so one change that passes proves nothing. All of them passing does."""
    if any(OPEN_ENDED in source for role in BOTH for source in question.cells[role]):
        return False
    for way in ("higher", "lower", "flat"):
        bench.answer(question, question.answer.source)
        if not bench.spoil([name], way) or not bench.judge(question, *BOTH).passed:
            return False
    return True


def _house_faults(bench: Bench, question: Question) -> Iterator[str]:
    if not question.cells["wrong"]:
        yield "it needs a realistic wrong answer"
    bench.answer(question, stub(question))
    if any(bench.judge(question, role).state != "not attempted" for role in BOTH):
        yield "a blank is not reported as not attempted"
    bench.answer(question, question.answer.source)
    if bench.spoil(question.names, "record"):
        bench.judge(question, "check")
        bench.spoil(question.names, "replay")
    else:
        bench.answer(question, " = ".join([*question.names, "0.123"]))
    if bench.judge(question, "hidden").passed:
        yield "an answer that has memorised the self-check passes the hidden check"
