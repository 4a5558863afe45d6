"""A column that settles the class is questioned, and a case that was measured many times counts once."""

import numpy as np
import pandas as pd
import pytest

import labutils
from support.claims import recordings


def usable(table, **options):
    return labutils.usable(table, "y", keep_text=True, keep_gaps=True, min_per_class=5, **options)[0]


@pytest.fixture
def loans():
    rng = np.random.default_rng(0)
    failed = rng.random(400) < 0.2
    chased = failed & (rng.random(400) < 0.97)
    return pd.DataFrame(
        {
            "score": rng.normal(2 * failed),
            "recovered": chased * rng.lognormal(size=400),
            "letter": np.where(chased, rng.choice(["first", "final"], 400), None),
            "y": failed,
        }
    )


def test_amounts_and_categories_that_settle_the_class_are_named_and_kept(loans, capsys):
    assert list(usable(loans)) == ["score", "recovered", "letter"]
    assert "one column alone (recovered, letter)" in capsys.readouterr().out


def test_a_strong_predictor_and_a_rare_class_are_no_leak(loans, capsys):
    usable(loans, leave_out=["recovered", "letter"])
    usable(loans.assign(y=loans.index % 35 == 0))
    assert "leak" not in capsys.readouterr().out


def test_classes_that_only_group_the_rows_raise_no_question(loans, capsys):
    labutils.usable(loans, "y", min_per_class=1)
    assert "leak" not in capsys.readouterr().out
    assert len(labutils.usable(recordings(), "y", min_per_class=2, drop_repeats=None)[0]) == 320


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("name, as_number", [("who", False), ("patient_id", True), ("Subject", True)])
def test_each_person_counts_once(name, as_number, shuffled):
    table = recordings().sample(frac=1, random_state=0) if shuffled else recordings()
    people = table.pop("person")
    table[name] = people.str[1:].astype(int) if as_number else people
    for leave_out in ([], [name]):
        features = usable(table, drop_repeats=None, leave_out=leave_out)
        assert list(features) == list("abcd") and sorted(people[features.index]) == sorted(set(people))
    assert len(usable(table, drop_repeats=False)) == len(table)


def test_a_row_that_names_nobody_is_kept():
    table = recordings()
    table.loc[:7, "person"] = None
    assert len(usable(table, drop_repeats=None)) == 39 + 8


@pytest.mark.parametrize("columns", [["y"], list("abcd")])
def test_categories_are_not_cases_unless_their_rows_share_both_class_and_looks(columns):
    table = recordings()
    table[columns] = table[columns].sample(frac=1, random_state=0).set_axis(table.index)
    assert len(usable(table, drop_repeats=None)) == len(table)
