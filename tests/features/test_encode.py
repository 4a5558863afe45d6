"""Features become columns of numbers."""

import numpy as np
import pandas as pd
import pytest

import labutils


def test_the_encoder_learns_from_the_training_rows_alone():
    train = pd.DataFrame({"age": [1.0, 2, 9, np.nan], "sex": ["f", "m", "f", np.nan]})
    test = pd.DataFrame({"age": [np.nan, 100], "sex": [np.nan, "x"]})
    encoded = labutils.encoder(train, scale=False).fit(train).transform(test)
    assert encoded.to_dict("list") == {"age": [2, 100], "sex = f": [0, 0], "sex = m": [0, 0], "sex = (missing)": [1, 0]}


def test_the_encoder_standardises_numbers_and_not_flags():
    train = pd.DataFrame({"age": [10.0, 30], "sex": ["f", "m"]})
    assert labutils.encoder(train).fit_transform(train).to_numpy().tolist() == [[-1, 1, 0], [1, 0, 1]]


def test_dummies_leave_out_the_commonest_category_and_a_total(capsys):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)) * [1e-6, 1e-5], columns=["a", "b"])
    table = table.assign(total=table["a"] + table["b"], sex=["(missing)", "f", "m", "m"] * 10)
    assert list(labutils.dummies(table)) == ["a", "b", "sex = (missing)", "sex = f"]
    assert "earlier columns): total." in capsys.readouterr().out


def test_too_many_dummies_are_refused_with_the_column_to_blame():
    with pytest.raises(ValueError, match=r"MY_LEAVE_OUT = \['town'\]"):
        labutils.dummies(pd.DataFrame({"x": np.arange(30.0), "town": list("abcdefghijklmnopqrst" + "a" * 10)}))
