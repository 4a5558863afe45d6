"""Find submissions that share unusually much, with each other or with the model answers.

Text is compared as runs of a few words or tokens. A run is evidence only if it is in no cell of the key and few
students have it, so that short right answers, which are naturally alike, count for nothing.
"""

import keyword
import re
from collections import Counter
from collections.abc import Callable
from itertools import chain, combinations
from typing import NamedTuple

from labutils.course.grading.records.results import Result
from labutils.course.keys import BEGIN, Key, Question
from labutils.course.worksheets import stub

WORDS, TOKENS = 5, 8  # in a run of prose, and of code
MAX_LENGTH = 20_000  # of an answer that is looked at
FEW_STUDENTS = 5  # may share a run that still counts as rare; in a large class, one in thirty may
# How many runs two students must share, and what part of the rare runs of each that must be.
ONE_WRITTEN_ANSWER = 20, 0.5
ONE_CODE_ANSWER = 80, 0.8  # names and comments included
ALL_THE_CODE = 150, 0.8  # whatever the names
# The same for a student and the model.
MODEL_WRITTEN = 12, 0.4
MODEL_CODE = 25, 0.9
TOKEN = re.compile(r"[.]?\w+|[^\w\s]")
Runs = frozenset[int]


class Pair(NamedTuple):
    one: str
    other: str
    questions: list[str]


def similar_pairs(key: Key, results: dict[str, Result]) -> list[Pair]:
    """Return the pairs of `results` that are worth a look, the most alike first."""
    found = _alike_throughout(key, results)
    for name, question in key.questions.items():
        runs_of, needed = (_prose, ONE_WRITTEN_ANSWER) if question.written else (_code, ONE_CODE_ANSWER)
        shared, rare = _shared(question, results, runs_of)
        for pair, count in shared.items():
            if _enough(count, min(rare[who] for who in pair), needed):
                found.setdefault(pair, set()).add(name)
    pairs = [Pair(*pair, [name for name in key.questions if name in names]) for pair, names in sorted(found.items())]
    return sorted(pairs, key=lambda pair: -len(pair.questions))


def _alike_throughout(key: Key, results: dict[str, Result]) -> dict[tuple[str, str], set[str]]:
    """Find the pairs whose code has one shape over the whole worksheet, with the questions that show it."""
    shared_by_question: dict[tuple[str, str], Counter[str]] = {}
    all_rare: Counter[str] = Counter()
    for question in key.checked:
        shared, rare = _shared(question, results, _shape)
        all_rare += rare
        for pair, count in shared.items():
            shared_by_question.setdefault(pair, Counter())[question.id] = count
    return {
        pair: set(counts)
        for pair, counts in shared_by_question.items()
        if _enough(counts.total(), max(all_rare[who] for who in pair), ALL_THE_CODE)
    }


def copies_of_model(key: Key, results: dict[str, Result]) -> dict[str, list[str]]:
    """Return, for those who have any, the questions whose answer follows the model's word for word."""
    models = {name: _model(question) for name, question in key.questions.items()}
    copies = {who: _copied(key, models, result) for who, result in results.items()}
    return {who: names for who, names in copies.items() if names}


def _model(question: Question) -> Runs:
    """Return the runs of a model answer that the worksheet does not give away."""
    source = question.answer.source
    if question.written:
        return _prose(source.partition("**Rubric")[0]) - _prose(question.prompt)
    return _code(re.sub(r"#\s*(BEGIN|END) SOLUTION", "", source)) - _code(stub(question)) - _code(question.prompt)


def _copied(key: Key, models: dict[str, Runs], result: Result) -> list[str]:
    copied, verbatim = set(), set()
    for name, question in key.questions.items():
        answer, model = _answer(result, question), models[name]
        if question.written:
            if _enough(len(model & _prose(answer)), len(model), MODEL_WRITTEN):
                copied.add(name)
        elif BEGIN in answer:
            copied.add(name)
        elif _enough(len(model & _code(answer)), len(model), MODEL_CODE):
            verbatim.add(name)
    # Anyone may hit on the model's very code now and then, but not on two thirds of its longer answers.
    long_ones = sum(len(models[question.id]) >= MODEL_CODE[0] for question in key.checked)
    if len(verbatim) >= max(3, 2 * long_ones / 3):
        copied |= verbatim
    return [name for name in key.questions if name in copied]


def _answer(result: Result, question: Question) -> str:
    return (result.written if question.written else result.code).get(question.id, "")[:MAX_LENGTH]


def _enough(shared: int, whole: int, needed: tuple[int, float]) -> bool:
    return shared >= needed[0] and shared >= needed[1] * whole


def _shared(
    question: Question, results: dict[str, Result], runs_of: Callable[[str], Runs]
) -> tuple[Counter[tuple[str, str]], Counter[str]]:
    """Count the rare runs that each pair shares on a question, and that each student has."""
    known = [question.prompt, question.answer.source, *chain(*question.cells.values())]
    given = frozenset[int]().union(*map(runs_of, known))
    holders: dict[int, list[str]] = {}
    for who, result in results.items():
        for run in runs_of(_answer(result, question)) - given:
            holders.setdefault(run, []).append(who)
    few = max(FEW_STUDENTS, len(results) // 30)
    shared, rare = Counter[tuple[str, str]](), Counter[str]()
    for group, count in Counter(tuple(group) for group in holders.values() if len(group) <= few).items():
        rare.update(dict.fromkeys(group, count))
        shared.update(dict.fromkeys(combinations(group, 2), count))
    return shared, rare


def _runs(items: list[str], length: int) -> Runs:
    return frozenset(map(hash, zip(*(items[start:] for start in range(length)), strict=False)))


def _prose(text: str) -> Runs:
    return _runs(re.findall(r"\w+", text.casefold()), WORDS)


def _code(source: str) -> Runs:
    return _runs(TOKEN.findall(source), TOKENS)


def _shape(source: str) -> Runs:
    """Runs of code without its comments, in which all plain names are one."""
    tokens = TOKEN.findall(re.sub(r"#.*", "", source))
    return _runs(["_" if token.isidentifier() and not keyword.iskeyword(token) else token for token in tokens], TOKENS)
