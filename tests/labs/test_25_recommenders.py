"""Lab 25: lists, ties, splits and models on cases worked by hand, and the own-data section on logs of every kind."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from support import claims
from support.lessons import own_data, saved

LAB = "25_recommenders"
COLUMNS = {"MY_USER": "Customer", "MY_ITEM": "Product", "MY_RATING": "Stars", "MY_TIME": "When"}


def matrix(rows):
    return sparse.csr_array(np.array(rows, dtype=float))


def test_lists_hide_the_seen_follow_the_tie_rule_and_may_run_short(lesson):
    score = lesson.same_for_all(np.array([0.1 + 0.2, 0.3, -1, 5]))
    lists = lesson.top_k(score, matrix([[0, 0, 0, 1], [1, 1, 0, 1]] * 101), np.array([1, 0, 2, 3]), k=3)
    assert lists.tolist() == [[1, 0, 2], [2, -1, -1]] * 101


def test_scores_are_never_all_in_memory(lesson):
    history = sparse.eye_array(5000, format="csr")
    tracemalloc.start()
    try:
        lesson.top_k(lesson.chart(history), history, np.arange(5000), k=1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * 5000**2 / 5


def test_split_and_measures_by_hand(lesson):
    rows = pd.DataFrame(
        [(0, 0, 1), (0, 1, 1), (1, 0, 2), (1, 1, 5), (1, 3, 6), (2, 2, 7), (2, 3, 7), (2, 0, 8)],
        columns=["user", "item", "time"],
    ).assign(liked=True)
    split = lesson.split_in_time(rows, 5, (3, 4), welcome=1)
    assert split.train.sum(axis=0).tolist() == [2, 1, 0, 0]
    assert split.history.toarray().tolist() == [[1, 0, 0, 0], [0, 0, 1, 1]]  # both ratings of time 7
    result = lesson.judge(lesson.chart(split.train), split, k=2)
    assert (result.precision.tolist(), result.recall.tolist(), result.coverage) == ([0.5, 0.5], [0.5, 1], 1)


def test_neighbours_by_hand(lesson):
    toy, dumbo = matrix(lesson.TOY), matrix([[0, 0, 0, 1]])
    assert lesson.item_item(toy, 9)(dumbo)[0] == pytest.approx([8**-0.5, 0, 2 / 6**0.5, 0])
    assert lesson.user_user(toy, 1)(dumbo)[0] == pytest.approx([0, 0, 2**-0.5, 2**-0.5])
    assert lesson.strongest(np.array([[0.5, 0.9, 0.5, 0.1]]), 2).tolist() == [[0.5, 0.9, 0.5, 0]]


def test_als_reaches_the_shrunken_svd(lesson):
    toy = matrix(lesson.TOY)
    left, strengths, right = np.linalg.svd(lesson.TOY)
    want = left[:, :2] * (strengths[:2] - 0.5) @ right[:2]
    assert np.allclose(lesson.als(toy, 2, penalty=0.5, rounds=200)(toy), want)


def clubs(users, groups=8):
    """Each customer comes once, buys 10 of their club's 15 products, and so has a taste that no chart can serve."""
    rng = np.random.default_rng(0)
    rows = [
        (f"c{user % groups}-{user}", f"p{user % groups}-{item}", rng.choice([2, 5], p=[0.2, 0.8]), 10 * user + place)
        for user in range(users)
        for place, item in enumerate(rng.permutation(15)[:10])
    ]
    table = pd.DataFrame(rows, columns=list(COLUMNS.values()))
    return table.assign(When=pd.Timestamp("2020-01-01") + pd.to_timedelta(table["When"], unit="h"))


def run_on(table, folder, **settings):
    return own_data(LAB, MY_FILE=saved(folder, table), **COLUMNS | settings)


def assert_finds_the_clubs(result, table):
    assert "chart" not in result.my_choice
    for user in result.my_users[:5]:
        items = result.my_recommend(user)
        club = user.partition("-")[0].replace("c", "p")
        unseen = {f"{club}-{item}" for item in range(15)} - set(table.loc[table["Customer"] == user, "Product"])
        assert set(items[: len(unseen)]) == unseen


@pytest.mark.parametrize("absent", [[], ["MY_RATING"], ["MY_TIME"], ["MY_RATING", "MY_TIME"]])
def test_own_data_finds_tastes_with_or_without_ratings_and_times(tmp_path, absent):
    table = clubs(240).drop(columns=[COLUMNS[name] for name in absent])
    result = run_on(table, tmp_path, **dict.fromkeys(absent))
    assert_finds_the_clubs(result, table)
    assert ("the split is random" in result.printed) == ("MY_TIME" in absent)
    if "MY_TIME" not in absent:
        assert result.my_split.past["time"].max() < result.my_split.hidden["time"].min()


@pytest.mark.parametrize(
    "stars", [{2: 0, 5: 1}, {2: False, 5: True}, {2: 0.1, 5: 0.1}], ids=["0-1", "bool", "constant"]
)
def test_own_data_takes_two_ratings_or_one_among_other_columns(tmp_path, stars):
    table = clubs(240)
    table = table.assign(
        Stars=table["Stars"].map(stars), ID=table.index, Shop="web", Note=["fine, thanks", None] * 1200
    )
    result = run_on(table, tmp_path)
    assert "Left out" not in result.printed and "Using 2,400 pairs, 240 users, 120 items" in result.printed
    assert result.my_rows["liked"].sum() == (table["Stars"] == stars[5]).sum()
    assert_finds_the_clubs(result, table)


def test_own_data_holds_no_contest_when_a_row_id_is_named_as_the_user(tmp_path):
    result = run_on(clubs(240).assign(ID=range(2400)), tmp_path, MY_USER="ID")
    assert "2,400 pairs, 2,400 users" in result.printed
    assert result.my_report is None and "Keep the chart" in result.printed


def test_own_data_keeps_a_chart_when_only_fashion_matters(tmp_path):
    table = clubs(400, groups=1).assign(When=np.arange(4000))
    table["Product"] += np.where(table["When"] < 2500, "-old", "-new")
    result = run_on(table, tmp_path)
    assert result.my_choice == "recent chart"
    assert [item.rpartition("-")[2] for item in result.my_recommend("c0-0")] == ["new"] * 10


def test_own_data_accounts_for_gaps_and_repeats(tmp_path):
    table = clubs(240)
    again = table.loc[100:119].assign(Stars=1, When=pd.Timestamp("2030-01-01"))
    for row, column in enumerate(table):
        table[column] = table[column].mask(table.index == 500 + row)
    result = run_on(pd.concat([again, table]), tmp_path)
    for line in [
        "Left out 2 rows",
        "Merged 20 repeats",
        "Using 2,398 pairs",
        "1 pair with no rating",
        "1 pair with no time",
    ]:
        assert line in result.printed
    assert (result.my_rows["rating"] == 1).sum() == 20
    assert result.my_rows["time"].max() == table["When"].max()
    assert result.my_matrix.max() == 1
    assert_finds_the_clubs(result, table)


def test_own_data_on_30_rows_gives_the_chart_and_no_verdict(tmp_path):
    pairs = [(f"u{user}", item) for item, count in zip("edcba", [10, 8, 5, 5, 2], strict=True) for user in range(count)]
    table = pd.DataFrame(pairs, columns=["Customer", "Product"]).assign(Stars=4, When=range(30))
    result = run_on(table, tmp_path)
    assert result.my_report is None and "Keep the chart" in result.printed
    assert result.my_recommend("u9") == ["d", "b", "c", "a"] and "u0: has seen it all" in result.printed


def test_own_data_holds_no_contest_without_a_past(tmp_path):
    result = run_on(clubs(240).assign(When=7), tmp_path)
    assert result.my_report is None and result.my_choice == "chart" and "needs a past" in result.printed


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"MY_USER": "Buyer"}, "no column 'Buyer'"),
        ({"MY_K": 0}, "MY_K must be"),
        ({"MY_RATING": "Product"}, "MY_RATING = None"),
        ({"MY_TIME": "Product"}, "MY_TIME = None"),
        ({"MY_ITEM": "Customer"}, "several users with several items"),
        ({"MY_ITEM": "Shop"}, "several users with several items"),
    ],
)
def test_own_data_refuses_wrong_columns(tmp_path, settings, message):
    with pytest.raises(ValueError, match=message):
        run_on(clubs(5).assign(Shop="web"), tmp_path, **settings)


@pytest.mark.slow
def test_own_data_on_100_000_rows(tmp_path):
    table = clubs(10_000, groups=80)
    result = run_on(table, tmp_path)
    assert "Using 100,000 pairs" in result.printed and "sample of 1,000" in result.printed
    assert_finds_the_clubs(result, table)


def test_own_data_reads_double_colons_and_no_headings(tmp_path):
    table = clubs(40).apply(lambda column: pd.factorize(column)[0])
    path = tmp_path / "ratings.dat"
    path.write_text("".join("::".join(map(str, row)) + "\n" for row in table.to_numpy()))
    names = {setting: f"column_{place}" for place, setting in enumerate(COLUMNS, 1)}
    assert "Using 400 pairs, 40 users" in own_data(LAB, MY_FILE=path, **names).printed


def test_own_data_says_how_to_read_months_as_times(tmp_path):
    table = clubs(240)
    table["When"] = table["When"].dt.strftime("%YM%m")
    with pytest.raises(ValueError, match=r'add "dates": \["When"\] to MY_OPTIONS'):
        run_on(table, tmp_path)
    assert run_on(table, tmp_path, MY_OPTIONS={"dates": ["When"]}).my_rows["time"].min() == pd.Timestamp("2020")


def shoppers(noise, rng, taste=1):
    """The noise sets each product's appeal. A shopper likes those of their own club `taste` times as much."""
    appeal = np.nan_to_num(np.abs(noise(rng, 40))) + 0.2
    rows = []
    for user in range(200):
        weights = appeal * np.where(np.arange(40) % 4 == user % 4, taste, 1)
        for item in rng.choice(40, rng.integers(2, 12), replace=False, p=weights / weights.sum()):
            rows.append((user, item, rng.integers(1, 6), rng.integers(10**6)))
    return pd.DataFrame(rows, columns=list(COLUMNS.values()))


@pytest.mark.slow
def test_own_data_verdict(tmp_path):
    claims.assert_seldom_claimed(LAB, "Personal lists beat", shoppers, tmp_path, **COLUMNS)
    claims.assert_usually_claimed(LAB, "Personal lists beat", partial(shoppers, taste=30), tmp_path, **COLUMNS)


def camps(rng, taste=1.1, users=80):
    """A grid of ratings with blanks. Even users prefer the even films by `taste`, and odd users the odd ones."""
    agree = np.outer((-1) ** np.arange(users), (-1) ** np.arange(12))
    stars = (
        3 + taste * agree + rng.normal(0, 0.5, 12) + rng.normal(0, 0.5, (users, 1)) + rng.normal(0, 0.7, agree.shape)
    )
    grid = pd.DataFrame(stars.round().clip(1, 5)).mask(rng.random(agree.shape) < 0.3).add_prefix("film ")
    return grid.assign(Customer=[f"viewer {user}" for user in range(users)], Town="Leeds")


def test_own_data_takes_a_grid_and_finds_taste_that_only_the_stars_show(tmp_path):
    grid = camps(np.random.default_rng(0))
    with pytest.raises(ValueError, match="set MY_ITEM = None"):
        run_on(grid, tmp_path)
    result = run_on(grid, tmp_path, MY_ITEM=None)
    assert len(result.my_rows) == grid.filter(like="film").count().sum()
    assert "Left out (not numbers): Town" in result.printed and "show personal taste" in result.printed
    in_camp = []
    for user in range(80):
        offered = [int(film.split()[1]) % 2 for film in result.my_recommend(f"viewer {user}", by_stars=True)]
        if len(set(offered)) == 2:
            in_camp.append(offered[0] == user % 2)
    assert np.mean(in_camp) > 0.9


def test_own_data_refuses_a_grid_without_numbers(tmp_path):
    with pytest.raises(ValueError, match="each item needs a column of numbers"):
        run_on(clubs(5), tmp_path, MY_ITEM=None)


@pytest.mark.parametrize(
    "counts, unrated",
    [
        ({0: 220, 3: 5, 6: 40, 8: 95, 10: 40}, True),
        ({0: 20, 1: 30, 2: 60, 3: 110, 4: 110, 5: 70}, False),
        ({0: 300, 1: 60, 2: 25, 3: 10, 9: 5}, False),
        ({0: 300, 1: 100}, False),
        ({-2: 10, 0: 300, 3: 30, 4: 30, 5: 30}, False),
    ],
    ids=["a heap of zeros", "a scale from zero", "plays", "yes or no", "a scale through zero"],
)
def test_own_data_tells_unrated_from_disliked(tmp_path, counts, unrated):
    stars = np.random.default_rng(0).permutation(np.repeat(list(counts), list(counts.values())))
    result = run_on(clubs(40).assign(Stars=stars), tmp_path)
    assert ("Took 0 to mean no rating" in result.printed) == unrated
    assert result.my_least == pytest.approx(stars[stars > 0].mean() if unrated else stars.mean())


@pytest.mark.slow
def test_own_data_verdict_on_stars(tmp_path):
    settings = {"kinds": ["skewed", "discrete"], **COLUMNS, "MY_ITEM": None}  # the kinds only vary the seeds
    claims.assert_seldom_claimed(LAB, "show personal taste", lambda _, rng: camps(rng, 0), tmp_path, **settings)
    claims.assert_usually_claimed(LAB, "show personal taste", lambda _, rng: camps(rng), tmp_path, **settings)


def test_own_data_gives_no_credit_for_beating_an_unlucky_chart(tmp_path):
    rng = np.random.default_rng(0)
    pairs = [(user, item) for user in range(600) for item in rng.choice(120, 10, replace=False)]
    table = pd.DataFrame(pairs, columns=["Customer", "Product"]).assign(Stars=5, When=rng.permutation(6000))
    past = table[table["When"] < 4800]
    charts = [rows["Product"].value_counts().index[:15] for rows in (past, past[past["When"] >= 3840])]
    table.loc[(table["When"] >= 4800) & table["Product"].isin(np.concatenate(charts)), "Stars"] = 1
    result = run_on(table, tmp_path)
    assert result.my_lead.clear and "chart" in result.my_choice and "than a blind pick" in result.printed
