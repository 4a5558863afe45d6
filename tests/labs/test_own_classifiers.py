"""The own-data sections that test a classifier are not fooled by a table that gives the answer away."""

import numpy as np
import pandas as pd
import pytest

from support.claims import recordings
from support.lessons import advice_in, columns_left_out, own_data, saved

# The words with which each section claims a finding.
CLAIMS = {
    "12": "better than guessing",
    "13": "The probabilities beat",
    "14": "tell the classes apart",
    "15": "Near rows share",
    "16": "The tree beats",
    "17": "The forest beats",
    "18": "The SVM beats",
    "19": "The features predict",
    "29": "The model beats",
    "choosing_a_model": "The features help",
}


def section(lab, path, **settings):
    if lab == "29":
        settings["MY_OPEN_TEST"] = True
    return own_data(lab, draw=False, MY_FILE=path, MY_TARGET="y", **settings)


@pytest.fixture
def noise():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(160, 3)), columns=list("abc"))
    return table.assign(y=np.repeat(["well", "ill"], 80))


@pytest.mark.parametrize("lab", CLAIMS)
def test_an_id_and_a_copy_of_the_target_are_left_out_until_they_are_asked_for(tmp_path, noise, lab):
    path = saved(tmp_path, noise.assign(PatientNo=1000 + 3 * noise.index, flag=(noise["y"] == "ill") * 1))
    found = section(lab, path)
    assert columns_left_out(found) == {"PatientNo", "flag"} and "(a copy of the target): flag" in found.printed
    assert CLAIMS[lab] not in found.printed
    assert CLAIMS[lab] in section(lab, path, **advice_in(found)).printed


@pytest.mark.parametrize("lab", CLAIMS)
def test_copied_rows_are_left_out(tmp_path, noise, lab):
    found = section(lab, saved(tmp_path, pd.concat([noise] * 4)))
    assert "Left out 480 repeats" in found.printed and CLAIMS[lab] not in found.printed
    assert advice_in(found) == {"MY_DROP_REPEATS": False}


@pytest.mark.parametrize("lab", CLAIMS)
def test_recognising_a_person_is_no_finding(tmp_path, lab):
    found = section(lab, saved(tmp_path, recordings().sample(frac=1, random_state=0)))
    assert "Kept one row for each person" in found.printed and CLAIMS[lab] not in found.printed


@pytest.mark.parametrize("lab", CLAIMS)
def test_an_amount_that_only_one_class_has_is_questioned(tmp_path, noise, lab):
    found = section(lab, saved(tmp_path, noise.assign(bill=(noise["y"] == "ill") * np.exp(noise["a"]))))
    assert "Possible leak: y can almost be read from one column alone (bill)" in found.printed


@pytest.mark.parametrize("lab, report", [("12", "my_report"), ("17", "my_recalls"), ("18", "my_recalls")])
def test_the_false_alarms_for_a_rare_class_are_shown(tmp_path, lab, report):
    # A fifth of the rows have the flag, and a quarter of those are frauds.
    row = np.random.default_rng(0).permutation(800)
    table = {"flag": np.where(row < 160, "abroad", "home"), "y": np.where(row < 40, "fraud", "honest")}
    found = section(lab, saved(tmp_path, table))
    flagged = (found.my_features.loc[found.my_target_test.index, "flag"] == "abroad").sum()
    fraud = getattr(found, report).loc["fraud"]
    assert (fraud["rows"], fraud["recall"]) == (10, 1) and fraud["precision"] == pytest.approx(10 / flagged)


@pytest.mark.parametrize("lab", CLAIMS)
def test_a_series_may_start_with_one_class_and_end_with_a_new_one(tmp_path, lab):
    y = np.r_[["off"] * 70, np.tile(np.repeat(["on", "off"], 10), 15), ["fault"] * 30]
    light = np.random.default_rng(0).normal(6 * (y == "on"))
    settings = {"MY_POSITIVE": "on"} if lab == "13" else {}
    found = section(lab, saved(tmp_path, {"light": light, "y": y}), MY_IN_ORDER=True, **settings)
    assert "nan" not in found.printed.lower()


@pytest.mark.parametrize("lab", CLAIMS)
def test_classes_may_be_numbers_and_features_may_all_be_words(tmp_path, lab):
    table = pd.DataFrame(np.random.default_rng(0).choice(["red", "green", "blue"], (150, 2)), columns=["a", "b"])
    assert CLAIMS[lab] in section(lab, saved(tmp_path, table.assign(y=(table["a"] == "red") * 1))).printed
