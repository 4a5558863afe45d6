"""Columns that the learner names for one role."""

import numpy as np
import pandas as pd
import pytest

import labutils
from labutils.features.roles import amounts


def test_a_stray_word_among_amounts_is_a_gap_and_is_named(capsys):
    found = amounts(pd.Series([*map(str, range(19)), "closed"], name="sold"), "")
    assert found.isna().tolist() == [False] * 19 + [True] and "'closed'" in capsys.readouterr().out


@pytest.mark.parametrize("values", [["1", "two", "three"], [np.nan], pd.date_range("2020", periods=3)])
def test_other_columns_are_refused_with_the_remedy(values):
    with pytest.raises(ValueError, match="'sold' must hold only numbers.*Try this"):
        amounts(pd.Series(values, name="sold"), "Try this.")


@pytest.mark.parametrize(
    "values, value",
    [([0, 0, 1], None), ([0.0, 0.0, 1.0], 1), (["ok", "ok", "Bad"], "bad"), ([False, False, True], True)],
)
def test_the_mark_of_an_anomaly_may_be_spelt_in_any_way(values, value):
    assert labutils.marked(pd.Series(values), value).tolist() == [False, False, True]


def test_of_two_even_classes_the_one_is_marked():
    assert labutils.marked(pd.Series([1, 0, 0, 1])).tolist() == [True, False, False, True]


def test_a_code_for_an_unknown_place_is_named():
    with pytest.raises(ValueError, match="'lat' reaches -999"):
        labutils.positions(pd.DataFrame({"lat": [50, -999], "lon": [3, 4]}), ["Lat", "Lon"])
