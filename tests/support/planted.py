"""Tables of noise in which the classes `y` follow a known rule, for the checks in `claims`."""

import numpy as np

from support import claims


def _with_classes(noise, rng, rule, flipped):
    table = claims.numbers(noise, rng)
    table[["a", "b"]] = rng.normal(size=(len(table), 2)).round(4)
    is_yes = rule(table["a"], table["b"]) ^ (rng.random(len(table)) < flipped)
    return table.assign(y=np.where(is_yes, "yes", "no"))


def threshold(noise, rng):
    """`a` alone decides, and one label in twenty is wrong."""
    return _with_classes(noise, rng, lambda a, b: a > 0, 0.05)


def straight(noise, rng):
    """A slanting line parts the classes exactly."""
    return _with_classes(noise, rng, lambda a, b: a + b > 0, 0)


def chessboard(noise, rng):
    """`a` and `b` matter only together."""
    return _with_classes(noise, rng, lambda a, b: a * b > 0, 0)
