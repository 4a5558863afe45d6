"""Lab 26: its tokeniser, TF-IDF and families on known cases, and its own-data section on tables of text."""

import itertools
import re
import tracemalloc
import unicodedata
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from labutils.checks import same_groups
from support import claims
from support.lessons import SIZES, advice_in, awkward_table, own_data, saved

LAB = "26_text_mining"
THEMES = {"food": ["café", "crème", "soupe"], "sport": ["fútbol", "árbitro", "gol"], "rail": ["zug", "gleis", "züge"]}
FILLER = ["".join(letters) for letters in itertools.product("bdgkp", "aeiou", "lmnrs", "aeiou", "tvz")]


def reviews(rows, classes=3):
    """Each review has its theme's three words, and six that say nothing."""
    kinds = np.resize(list(THEMES)[:classes], rows)
    noise = np.random.default_rng(0).choice(FILLER, (rows, 6))
    texts = [" ".join([*THEMES[kind], *words]) for kind, words in zip(kinds, noise, strict=True)]
    return pd.DataFrame({"Review ID": range(rows), "Shop": "high street", "Review": texts, "Theme": kinds})


def run_on(folder, table, **settings):
    return own_data(LAB, MY_FILE=saved(folder, table), **{"MY_TARGET": "theme", **settings})


def test_tf_idf_gives_the_figures_in_scikit_learns_guide(lesson):
    # The user guide's section "Tf-idf term weighting".
    counts = [[3, 0, 1], [2, 0, 0], [3, 0, 0], [4, 0, 0], [3, 2, 0], [3, 0, 2]]
    rows, idf = lesson.tf_idf([" ".join(np.repeat(["a", "b", "c"], row)) for row in counts])
    want = [[0.85151335, 0, 0.52433293], *[[1, 0, 0]] * 3, [0.55422893, 0.83236428, 0], [0.63035731, 0, 0.77630514]]
    assert_allclose(rows.toarray(), want, atol=1e-8)
    assert idf["c"] == pytest.approx(1.8473, abs=1e-4)


def test_a_document_without_tokens_is_a_row_of_zeros(lesson):
    assert_allclose(lesson.tf_idf(["hello", ":)"])[0].toarray(), [[1], [0]])


@pytest.mark.parametrize(
    "text, want",
    [
        ("In &lt;#&gt; min &amp; &lt;DECIMAL&gt; s", "in min s"),
        ("Won't, won’t: £5 <PHONE>", "won't won't £ 5 <phone>"),
        (unicodedata.normalize("NFD", "CAFÉ Привет"), "café привет"),
    ],
)
def test_tokens(lesson, text, want):
    assert list(lesson.tokens(text)) == want.split()


def test_families_follow_chains_and_include_the_threshold(lesson):
    similarity = sparse.csr_array(([0.9, 0.6, 0.59], ([0, 1, 2], [1, 2, 3])), (4, 4))
    assert same_groups(lesson.families(similarity), [0, 0, 0, 1])


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data_finds_the_text_the_themes_and_the_classes(tmp_path, rows, classes):
    found = run_on(tmp_path, reviews(rows, classes), MY_TOPICS=classes)
    assert "from the column Review" in found.printed
    assert ("random sample of 5,000 of 100,000" in found.printed) == (rows > 5000)
    topics = {frozenset(weights.nlargest(3).index) for _, weights in found.my_topics.iterrows()}
    assert topics == {frozenset(words) for words in list(THEMES.values())[:classes]}
    baseline, _, logistic = found.my_scores.mean()
    assert baseline == pytest.approx(1 / classes) and logistic > 0.95
    assert set(re.search(r"(?m)^food: (.*)", found.printed)[1].split()[:3]) == set(THEMES["food"])


def test_own_data_reports_gaps_and_rare_classes(tmp_path):
    table = reviews(90)
    table.loc[:3, "Review"] = [None, " ", "?!", "🙂"]
    table.loc[4:8, "Theme"] = [None, None, None, "opera", "opera"]
    found = run_on(tmp_path, table)
    assert all(part in found.printed for part in ["4 rows with no text", "3 rows with no class", "the class opera"])
    assert len(found.my_y) == 81 and found.my_scores["logistic"].mean() > 0.95


def test_own_data_is_not_fooled_by_near_duplicates(tmp_path):
    """Labels are arbitrary, so a high score could come only from a relative in the training folds."""
    rng = np.random.default_rng(0)
    stems = [" ".join(rng.choice(FILLER, 12)) for _ in range(100)]
    rows = [(f"{stem} code{i}x{copy}", "ab"[i % 2]) for i, stem in enumerate(stems) for copy in range(4)]
    found = run_on(tmp_path, pd.DataFrame(rows, columns=["Review", "Theme"]))
    assert same_groups(found.my_family, np.arange(400) // 4)
    assert found.my_scores.mean().max() < 0.7 and "No clear sign" in found.printed


def test_own_data_needs_no_classes_and_limits_the_topics(tmp_path):
    found = run_on(tmp_path, reviews(30)[["Review ID", "Review"]], MY_TARGET=None, MY_TEXT="review")
    assert len(found.my_topics) == 3 and "only 3 topics" in found.printed and not hasattr(found, "my_scores")


def test_own_data_says_when_everything_is_one_family(tmp_path):
    found = run_on(tmp_path, reviews(30), MY_TARGET=None, MY_TEXT="Shop")
    assert "30 documents like 'high street'" in found.printed and "too few families" in found.printed


@pytest.mark.parametrize(
    "rows, settings, message",
    [
        (60, {"MY_TEXT": "Body"}, "no column 'Body'"),
        (60, {"MY_TARGET": "Stars"}, "no column 'Stars'"),
        (60, {"MY_TEXT": "Review ID"}, "no text in 'Review ID'"),
        (60, {"MY_TARGET": "Review ID"}, "needs 2 to 30 classes"),
        (60, {"MY_TARGET": "Shop"}, "needs 2 to 30 classes"),
        (60, {"MY_TARGET": "Review"}, "is the column of text"),
        (60, {"MY_THRESHOLD": 60}, "is a cosine"),
        (6, {}, "Only 6 rows have text"),
    ],
)
def test_own_data_refuses_clearly(tmp_path, rows, settings, message):
    with pytest.raises(ValueError, match=message):
        run_on(tmp_path, reviews(rows), **settings)


def test_own_data_refuses_a_table_without_text(tmp_path):
    with pytest.raises(ValueError, match="Found no text"):
        own_data(LAB, MY_FILE=awkward_table(tmp_path), MY_TARGET="Kind")


def test_long_documents_are_not_one_family(tmp_path):
    rng = np.random.default_rng(0)
    zipf = 1 / np.arange(1, len(FILLER) + 1)
    essays = [" ".join(rng.choice(FILLER, 1000, p=zipf / zipf.sum())) for _ in range(40)]
    found = run_on(tmp_path, {"Essay": [*essays, essays[0] + " again"]}, MY_TARGET=None)
    assert same_groups(found.my_family, [*range(40), 0])


def test_a_shared_signature_is_met_by_advice_that_works(tmp_path):
    table = reviews(90)
    table["Review"] += " " + " ".join(f"footer{letter}" for letter in FILLER[:400])
    found = run_on(tmp_path, table)
    assert "No verdict" in found.printed
    assert "The words tell" in run_on(tmp_path, table, **advice_in(found)).printed


def test_spellings_of_a_class_are_merged_unless_kept_apart(tmp_path):
    table = reviews(90)
    table.loc[:17, "Theme"] = table["Theme"].str.title()
    found = run_on(tmp_path, table)
    assert set(found.my_y) == set(THEMES)
    assert run_on(tmp_path, table, **advice_in(found)).my_y.nunique() == 6


def test_a_message_may_start_with_a_quote(tmp_path):
    table = reviews(60)
    table.loc[7, "Review"] = '"' + table.loc[7, "Review"]
    path = tmp_path / "messages.tsv"
    path.write_text("label\ttext\n" + "".join(table["Theme"] + "\t" + table["Review"] + "\n"), encoding="utf-8")
    assert own_data(LAB, MY_FILE=path, MY_TOPICS=3).my_texts.tolist() == table["Review"].tolist()


def labelled(noise, rng, tell=0):
    """The noise sets how common each word is. A share `tell` of the documents use a word that goes with their class."""
    weights = np.nan_to_num(np.abs(noise(rng, 300))) + 0.2
    labels = np.where(rng.random(claims.ROWS) < rng.choice([0.5, 0.2]), "yes", "nope")
    texts = [" ".join(rng.choice(FILLER[:300], rng.integers(5, 20), p=weights / weights.sum())) for _ in labels]
    texts = [f"{text} {label}" if rng.random() < tell else text for text, label in zip(texts, labels, strict=True)]
    return pd.DataFrame({"text": texts, "label": labels})


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    claims.assert_seldom_claimed(LAB, "The words tell", labelled, tmp_path, MY_TOPICS=0)
    claims.assert_usually_claimed(LAB, "The words tell", partial(labelled, tell=0.9), tmp_path, MY_TOPICS=0)


@pytest.mark.slow
def test_own_data_never_holds_every_cosine(tmp_path):
    """A word that all 5,000 documents share gives every pair a cosine: 200 MB of them."""
    table = reviews(5000)
    table["Review"] += " the"
    tracemalloc.start()
    try:
        own_data(LAB, MY_FILE=saved(tmp_path, table), MY_TARGET=None, MY_TOPICS=0)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * 5000**2 * 0.75
