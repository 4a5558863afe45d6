"""A series in time is told from independent rows, sorted or not."""

import numpy as np
import pandas as pd
import pytest

import labutils


def noise(seed):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(200, 3)), columns=list("aby"))


@pytest.mark.parametrize("seed", range(5))
def test_random_walks_are_a_series(seed):
    walks = noise(seed).cumsum()
    assert labutils.in_sequence(walks) and labutils.in_sequence(walks[["a", "b"]], walks["y"])


@pytest.mark.parametrize("by", [[], ["a"], ["y"]])
def test_independent_rows_are_not_a_series_however_sorted(by):
    table = noise(0).assign(y=lambda t: t["y"] + t["a"]).sort_values(by)
    assert not labutils.in_sequence(table)
    assert not labutils.in_sequence(table[["a", "b"]], table["y"])
    assert not labutils.in_sequence(table[["a", "b"]], table["y"] > 0)


def test_the_learner_has_the_last_word():
    assert labutils.in_sequence(noise(0), known=True) and not labutils.in_sequence(noise(0).cumsum(), known=False)
    with pytest.raises(ValueError, match="MY_IN_ORDER"):
        labutils.in_sequence(noise(0), known="yes")
