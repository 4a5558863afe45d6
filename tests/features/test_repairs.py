"""Answers are read as the people who typed them meant them."""

import numpy as np
import pandas as pd
import pytest

import labutils
from support.lessons import saved


def features_of(values, **settings):
    return labutils.usable(pd.DataFrame({"x": values * 10}), keep_text=True, keep_gaps=True, **settings)[0]


def test_a_lone_stop_is_no_category(tmp_path):
    table = labutils.read_table(saved(tmp_path, {"sex": ["male", "female", ".", ".."], "test": ["+", "-", "-", "+"]}))
    assert table.isna().sum().tolist() == [2, 0]


def test_initials_join_their_words():
    features = features_of(["Male", "Male", "M", "male", "Female", "Female", "f", "Prefer not to say"])
    assert features["x"].value_counts().to_dict() == {"Male": 40, "Female": 30, "Prefer not to say": 10}


@pytest.mark.parametrize(
    "values",
    [["A", "B", "AB", "O"], ["A", "A+", "B", "B+"], ["A", "B", "C", "Absent"], ["M", "F", "Male", "Mixed", "Female"]],
)
def test_letters_that_may_be_codes_stay_apart(values):
    assert set(features_of(values)["x"]) == set(values)


@pytest.mark.parametrize("mark", [";", ", "])
def test_lists_of_ticks_become_a_column_for_each_option(mark):
    answers = [mark.join(ticked.split()) for ticked in ["bus", "bus car", "car bus", "tram car bus", "tram"]] + [None]
    assert features_of(answers).sum().to_dict() == {"x: bus": 40, "x: car": 30, "x: tram": 20}
    assert features_of(answers, treat_as={"x": "category"})["x"].nunique() == 5


@pytest.mark.parametrize(
    "values",
    [
        [f"{town}, {land}" for town in ["Perth", "Bath", "York"] for land in ["UK", "US", "AU"]],
        ["Yes, often", "Yes, seldom", "No"],
    ],
)
def test_a_comma_alone_makes_no_list(values):
    assert set(features_of(values)["x"]) == set(values)


def test_the_reader_and_usable_agree_on_which_cells_are_no_numbers(tmp_path, capsys):
    path = saved(tmp_path, {"years": [*range(30), "2,5", "1.200,5", "under 1", "ten"]})
    with pytest.warns(UserWarning, match="2 values"):
        table = labutils.read_table(path)
    features, _ = labutils.usable(table, keep_gaps=True)
    np.testing.assert_array_equal(features["years"].tail(4), [2.5, 1200.5, np.nan, np.nan])
    assert "2 other cells" in capsys.readouterr().out
