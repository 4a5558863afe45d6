"""Treat a section's printed verdict as a claim: seldom made on tables with nothing to find, and made when it is true.

CLAIM_SEEDS=60 in the environment measures the rates more closely, and `pytest -s` shows them.
"""

import os

import numpy as np
import pandas as pd

from support.lessons import own_data, saved

SEEDS = int(os.environ.get("CLAIM_SEEDS", "8"))
ROWS = 120


def _with_gaps(rng, rows):
    return np.where(rng.random(rows) < 0.05, np.nan, rng.normal(size=rows))


def _with_an_outlier(rng, rows):
    values = rng.normal(size=rows)
    values[rng.integers(rows)] = rng.choice([8, 20, 1000])  # from merely odd to plainly mistyped
    return values


# Each makes one column, which owes nothing to any other.
NOISE = {
    "skewed": lambda rng, rows: rng.lognormal(size=rows),
    "discrete": lambda rng, rows: rng.integers(rng.integers(2, 6), size=rows).astype(float),
    "gaps": _with_gaps,
    "outlier": _with_an_outlier,
    "random walk": lambda rng, rows: rng.normal(size=rows).cumsum(),
}


def numbers(noise, rng):
    """Make unrelated columns `a`, `b`, `c` and `y`."""
    return pd.DataFrame({name: noise(rng, ROWS) for name in "abcy"}).round(4)


def classes(noise, rng):
    """Make unrelated columns `a`, `b` and `c`, and in `y` two classes, even or uneven, cut from such a column."""
    table = numbers(noise, rng)
    ranks = (table["y"] + rng.uniform(0, 1e-6, ROWS)).rank(pct=True)
    return table.assign(y=np.where(ranks > rng.choice([0.5, 0.7]), "yes", "no"))


def recordings():
    """Make eight nearly equal rows of `a` to `d` for each of 40 people, whose class `y` owes nothing to them."""
    rng = np.random.default_rng(0)
    people = np.repeat(np.arange(40), 8)
    table = pd.DataFrame(rng.normal(size=(40, 4))[people] + rng.normal(0, 0.1, (320, 4)), columns=list("abcd"))
    return table.assign(person=[f"P{number}" for number in people], y=rng.permutation(["ill", "well"] * 20)[people])


def _is_claimed(lab, claim, table, folder, settings):
    """`table` may also be a file, for data that is no table."""
    file = table if isinstance(table, os.PathLike) else saved(folder, table)
    found = own_data(lab, draw=False, MY_FILE=file, **settings)
    return bool(claim(found)) if callable(claim) else claim in found.printed


def _count_claims(lab, claim, make, folder, settings, kinds, seeds):
    counts = {}
    for place, kind in enumerate(kinds):
        tables = (make(NOISE[kind], np.random.default_rng([place, seed])) for seed in range(seeds))
        counts[kind] = sum(_is_claimed(lab, claim, table, folder, settings) for table in tables)
    print(f"{lab}: claims in {seeds} runs of each kind: {counts}")
    return counts


def assert_seldom_claimed(lab, claim, make, folder, kinds=tuple(NOISE), **settings):
    """Run a section on `make(noise, rng)` for each kind of noise and each seed.

    `claim` is words of the verdict, or a function of what `own_data` returns. One false claim in ten is allowed, and
    one kind, with so few runs, may have one in four.
    """
    counts = _count_claims(lab, claim, make, folder, settings, kinds, SEEDS)
    assert sum(counts.values()) <= SEEDS * len(kinds) / 10 and max(counts.values()) <= SEEDS / 4, counts


def assert_usually_claimed(lab, claim, make, folder, kinds=tuple(NOISE), **settings):
    """Likewise for tables with a planted effect, which must be found four times in five."""
    seeds = max(2, SEEDS // 4)
    counts = _count_claims(lab, claim, make, folder, settings, kinds, seeds)
    assert sum(counts.values()) >= 0.8 * seeds * len(kinds), counts
