"""Make up a class whose members worked alone, and yet came to the same few solutions."""

import random
import re
from copy import deepcopy

from labutils.course.grading.records.results import GRADED, Result

NAMES = "a b d m n r s t v x out res tmp val vals data item result total values answer current temp arr".split()
PHRASES = ["I think that", "this is because the", "as we saw in the lesson", "on the other hand it", "which means that"]


def in_own_names(source, question, chance):
    """Return a solution without its comments, and with other names for its variables."""
    source = re.sub(r"(?m)^\s*#.*\n?|  # .*", "", source)
    own = sorted(set(re.findall(r"(?m)(?:^\s*|for |, )([a-z]\w*)(?= = | in |, \w+ = )", source)) - set(question.names))
    for old, new in zip(own, chance.sample(NAMES, len(NAMES)), strict=False):
        source = re.sub(rf"(?<![.\w]){old}\b", f"{new}_" if re.search(rf"\b{new}\b", source) else new, source)
    return source


def in_own_words(question, chance):
    """Return an answer that quotes the question, and uses the model's terms and everybody's phrases."""
    terms, asked = question.answer.source.split(), question.prompt.split()
    parts = [" ".join(asked[:25])]
    for _ in range(6):
        start = chance.randrange(len(terms))
        parts += [chance.choice(PHRASES), *terms[start : start + 4], *chance.sample(terms, 4)]
    return " ".join(parts)


def independent_result(key, seed):
    chance, result = random.Random(seed), Result("", GRADED)
    for name, question in key.questions.items():
        if question.written:
            result.written[name] = in_own_words(question, chance)
        else:
            right = chance.random() < 0.8
            solutions = [question.answer.source, *question.cells["alt"]] if right else question.cells["wrong"]
            result.code[name] = in_own_names(chance.choice(solutions), question, chance)
            result.states[name] = "right" if right else "not yet"
    return result


def without_other_solutions(key):
    """A real class finds solutions that the key does not list."""
    key = deepcopy(key)
    for question in key.questions.values():
        question.cells |= {"alt": [], "wrong": []}
    return key
