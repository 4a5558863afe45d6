"""A section starts from nothing, and prints digits that count."""

import numpy as np
import pandas as pd
import pytest

import labutils


def test_starting_afresh_forgets_results_and_keeps_settings(capsys):
    names = {"my_score": 1, "MY_FILE": "data/new.csv", "mystery": 2}
    labutils.start_afresh(names, names["MY_FILE"])
    assert list(names) == ["MY_FILE", "mystery"] and capsys.readouterr().out == "File: new.csv\n"


@pytest.mark.parametrize(
    "value, shown",
    [(0.002049, "0.00205"), (123456.7, "123457"), (999.6, "1000"), (-0.0, "0"), (np.nan, "NaN"), (12345, 12345)],
)
def test_significant(value, shown):
    assert labutils.significant(value) == shown


def test_a_table_keeps_its_text_and_counts():
    table = pd.DataFrame({"name": ["a"], "rows": [12345], "mean": [0.0012345]})
    assert labutils.significant(table, 2).iloc[0].tolist() == ["a", 12345, "0.0012"]
