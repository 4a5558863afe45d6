"""`usable` picks what a method can use, and says what it left out."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import labutils
from support.lessons import advice_in, awkward_table


@pytest.fixture
def table(tmp_path):
    return labutils.read_table(awkward_table(tmp_path))


def test_it_names_all_that_it_leaves_out(table, capsys):
    table = table.assign(row=range(300), when=pd.date_range("2020", periods=300), sparse=[1.0, 2.0] + [np.nan] * 298)
    features, target = labutils.usable(table, " kind", leave_out=["PRICE"], max_rows=100)
    assert (
        list(features) == ["Length", "Weight", "Noise"] and features.index.equals(target.index) and len(target) == 100
    )
    printed = capsys.readouterr().out
    for said in (
        "id): Sample ID",
        "text): Comment, Site",
        "constant): Batch",
        "rows): row",
        "when",
        "sparse",
        "22 of 300",
    ):
        assert said in printed
    assert "sample of 100 of 278" in printed


def test_text_and_gaps_can_be_kept(table):
    features, target = labutils.usable(table, keep_text=True, keep_gaps=True)
    assert target is None and len(features) == 300 and {"Site", "Kind"} < set(features) and "Comment" not in features


def test_a_rare_class_goes_and_with_it_a_column_that_only_it_varied(table, capsys):
    table.loc[0, ["Kind", "Batch"]] = ["yew", 8]
    features, target = labutils.usable(table, "Kind", min_per_class=5)
    assert "yew" not in set(target) and "Batch" not in features and "under 5 rows: yew" in capsys.readouterr().out


@pytest.mark.parametrize(
    "options, message",
    [
        ({"target": "Colour"}, "Length"),
        ({"target": "Price", "min_per_class": 2}, "not a class"),
        ({"target": "Batch", "min_per_class": 2}, "two classes"),
        ({"min_columns": 9}, "needs 9 usable columns"),
        ({"max_rows": 5}, "Only 5 rows"),
    ],
)
def test_refusals(table, options, message):
    with pytest.raises(ValueError, match=message):
        labutils.usable(table, **options)


def beside_noise(**columns):
    return pd.DataFrame({"x": np.random.default_rng(1).normal(size=200)} | columns)


def whole_numbers(low, high):
    return np.random.default_rng(0).integers(low, high, 200)


@pytest.mark.parametrize(
    "name, values, reason",
    [
        ("PatientNo", whole_numbers(0, 10**6), "an id"),
        ("customer_id", whole_numbers(0, 20), "an id"),
        ("case", np.random.default_rng(0).permutation(200), "counts the rows"),
        ("ticket", whole_numbers(1, 40).cumsum(), "counts the rows"),
        ("flag", np.arange(200) % 2, "a copy of the target"),
        ("street", [f"road {row // 2 if row < 20 else row}" for row in range(200)], "free text"),
        ("when", pd.date_range("2020", periods=200), "dates"),
        ("rare", [1.5, 2.5] * 20 + [np.nan] * 160, "more than half empty"),
    ],
)
def test_a_misleading_column_is_left_out_until_the_advice_is_followed(name, values, reason, capsys):
    table = beside_noise(**{name: values}, y=["no", "yes"] * 100)
    features, _ = labutils.usable(table, "y", keep_text=True, keep_gaps=True)
    printed = capsys.readouterr().out
    assert list(features) == ["x"] and f"({reason}): {name}." in printed
    advice = advice_in(SimpleNamespace(printed=printed))["MY_TREAT_AS"]
    assert name in labutils.usable(table, "y", keep_text=True, keep_gaps=True, treat_as=advice)[0]


@pytest.mark.parametrize(
    "name, values",
    [
        ("year", np.arange(1820, 2020)),
        ("paid", whole_numbers(0, 10**6)),
        ("age", whole_numbers(18, 90)),
        ("room number", whole_numbers(1, 7)),
        ("salary", 10_000 * whole_numbers(3, 8)),
        ("smokes", [True, False, None, False] * 50),
    ],
)
def test_a_measurement_stays_a_number(name, values):
    features, _ = labutils.usable(beside_noise(**{name: values}), keep_text=True, keep_gaps=True)
    assert features[name].dtype == float


def test_a_target_in_other_units_is_a_copy_and_a_close_predictor_is_not():
    table = beside_noise()
    table = table.assign(inches=table["x"] / 2.54, close=table["x"].round(1))
    assert list(labutils.usable(table, "x")[0]) == ["close"]


def test_codes_are_categories_or_else_left_out():
    table = beside_noise(area=[41010, 41020, 41030, 41020] * 50)
    assert set(labutils.usable(table, keep_text=True)[0]["area"]) == {"41010", "41020", "41030"}
    assert list(labutils.usable(table)[0]) == ["x"]


@pytest.mark.parametrize(
    "values, treat_as, expected",
    [
        (["no", "no", "No ", "yes", "yes", "yes.", "no", "yes"], {}, {"no", "yes"}),
        (["no", "No", "yes", "yes"], {"c": "as written"}, {"no", "No", "yes"}),
        (["AA", "Aa", "aa", "Aa"], {}, {"AA", "Aa", "aa"}),
        (["0", "1", "2", "3+"], {}, {"0", "1", "2", "3+"}),
        (["gas", None], {}, {"gas", "(missing)"}),
    ],
)
def test_categories(values, treat_as, expected):
    table = beside_noise(c=values * (200 // len(values)))
    assert set(labutils.usable(table, keep_text=True, treat_as=treat_as)[0]["c"]) == expected


def test_words_among_numbers_become_gaps_and_all_are_named(capsys):
    years = [*map(str, whole_numbers(0, 30)[:197]), "under 1", "lots", "ten"]
    features, _ = labutils.usable(beside_noise(years=years), keep_gaps=True)
    assert features["years"].isna().sum() == 3 and "3 other cells: 'under 1', 'lots', 'ten'" in capsys.readouterr().out


def test_the_column_that_cost_most_rows_is_named(capsys):
    labutils.usable(beside_noise(a=[1.5, 2.5, 3.5, np.nan] * 50, b=[np.nan] + [1.5, 2.5] * 99 + [0.5]))
    assert "most gaps is a, with 50" in capsys.readouterr().out


def test_a_wild_row_goes_and_a_long_tail_stays():
    table = beside_noise(income=np.random.default_rng(0).lognormal(size=200))
    table.loc[7, "x"] = -999
    assert set(table.index) - set(labutils.usable(table, drop_wild=True)[0].index) == {7}
    assert len(labutils.usable(table)[0]) == 200


def test_an_unknown_treatment_is_refused():
    with pytest.raises(ValueError, match="MY_TREAT_AS"):
        labutils.usable(beside_noise(), treat_as={"x": "colour"})
