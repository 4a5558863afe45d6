"""Copies of a row are told from rows that merely coincide."""

import numpy as np
import pandas as pd
import pytest

import labutils


@pytest.mark.parametrize("known, rows", [(None, 200), (True, 200), (False, 260)])
def test_copies_of_measurements_are_left_out_unless_they_are_wanted(capsys, known, rows):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)).round(2), columns=list("abc"))
    features, _ = labutils.usable(pd.concat([table, table[:60]], ignore_index=True), drop_repeats=known)
    assert list(features.index) == list(range(rows))
    assert ("MY_DROP_REPEATS = False" in capsys.readouterr().out) == (known is None)


def test_rows_that_coincide_are_kept():
    rng = np.random.default_rng(0)
    few_columns = pd.DataFrame({"age": rng.integers(18, 70, 500), "sex": rng.choice(["f", "m"], 500)})
    party = rng.integers(2, size=(500, 1))
    votes = pd.DataFrame(party ^ (rng.random((500, 16)) < 0.1)).add_prefix("vote ")
    for table in (few_columns, votes):
        assert table.duplicated().mean() > 0.2
        assert len(labutils.usable(table, keep_text=True, drop_repeats=None)[0]) == 500
