"""Lab 04: its cube against DuckDB's, the order of its queries, and its own-data section on awkward tables."""

import re
from types import SimpleNamespace
from unittest import mock

import duckdb
import numpy as np
import pandas as pd
import pytest

import labutils
from support.lessons import SIZES, advice_in, awkward_table, cells_of, code_of, own_data, read_awkward, run, saved

LAB = "04_warehouse_and_olap"


def on_table(folder, table, dimensions, measure):
    return own_data(LAB, MY_FILE=saved(folder, table), MY_DIMENSIONS=dimensions, MY_MEASURE=measure).my_cube


def test_cube_by_hand(lesson):
    table = pd.DataFrame({"shop": ["a", "a", "b"], "day": [1, 2, 2], "x": [1, np.nan, 4]})
    cells = lesson.cube(table, ["shop", "day"], "x")
    assert dict(zip(cells.index, cells.to_numpy().tolist(), strict=True)) == {
        ("a", 1): [1, 1, 1],
        ("a", 2): [1, 0, 0],
        ("b", 2): [1, 1, 4],
        ("ALL", 1): [1, 1, 1],
        ("ALL", 2): [2, 1, 4],
        ("a", "ALL"): [2, 1, 1],
        ("b", "ALL"): [1, 1, 4],
        ("ALL", "ALL"): [3, 2, 5],
    }


@pytest.mark.parametrize("dimensions", [["sex"], ["species", "island", "sex"]])
def test_cube_equals_duckdbs_where_labels_have_gaps(lesson, dimensions):
    birds = labutils.load("penguins")
    with duckdb.connect(":memory:", config=lesson.OFFLINE) as database:
        database.register("birds", birds)
        want = database.execute(f"""
            SELECT {", ".join(map(lesson.label, dimensions))}, count(*), count(body_mass_g), sum(body_mass_g)
            FROM birds GROUP BY CUBE ({", ".join(dimensions)}) ORDER BY ALL
        """).fetchall()
    got = lesson.cube(birds, dimensions, "body_mass_g").reset_index().fillna("(missing)").replace("ALL", "(all)")
    assert sorted(got.itertuples(index=False, name=None)) == want


def test_queries_are_totally_ordered_and_fetch_no_extension():
    """Each query is run again without its LIMIT: no two different rows may tie on its ORDER BY."""
    sources = code_of(cells_of(LAB))
    first = next(place for place, source in enumerate(sources) if "def sql(" in source) + 1
    namespace = {"__name__": "__main__"}
    with mock.patch.object(duckdb, "connect", wraps=duckdb.connect) as connect:
        start, queries = run(sources[:first], namespace), []

        def sql(query):
            body, keys = re.fullmatch(r"(.*ORDER BY ([\w, ]+?))(?:\s+LIMIT \d+)?\s*", query, re.DOTALL).groups()
            queries.append(SimpleNamespace(text=query, keys=keys, rows=start.sql(body)))
            return start.sql(query)

        run(sources[first:], namespace | {"sql": sql})

    assert len(queries) > 15 and connect.call_count == 2
    for query in queries:
        if query.keys != "ALL":
            keys = query.keys.replace(" DESC", "").split(", ")
            assert not query.rows.drop_duplicates().duplicated(keys).any(), query.text
    offline = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    assert all(call == mock.call(":memory:", config=offline) for call in connect.call_args_list)
    assert not re.search(r"\b(INSTALL|LOAD)\b|_extension\(", "\n".join(sources))


@pytest.mark.parametrize("rows, classes", SIZES)
def test_own_data(tmp_path, rows, classes):
    path = awkward_table(tmp_path, rows, classes)
    result = own_data(LAB, MY_FILE=path, MY_DIMENSIONS=["Kind", "Site", "Batch"], MY_MEASURE="Noise")
    table, summaries = read_awkward(path), ["size", "count", "sum", "mean", "median", "min", "max"]
    assert len(result.my_cube) == (classes + 1) * 3 * 2
    assert np.allclose(result.my_cube.iloc[0], table["Noise"].agg(summaries))
    for (kind, site), want in table.groupby(["Kind", "Site"])["Noise"].agg(summaries).iterrows():
        assert np.allclose(result.my_cube.loc[(kind, site, "7")], want)
    assert f"lack the measure: {table['Noise'].isna().sum():,}." in result.printed


def test_an_id_as_a_dimension_and_a_constant_as_the_measure(tmp_path):
    cells = own_data(LAB, MY_FILE=awkward_table(tmp_path, 30), MY_DIMENSIONS=["Sample ID"], MY_MEASURE="Batch").my_cube
    assert cells["total"].to_dict() == {"(all)": 210} | {str(1000 + row): 7 for row in range(30)}


@pytest.mark.parametrize(
    "dimension, measure",
    [
        ('The "shop\'s" name', 'Price, in "net" (£)'),
        ("group", "order by"),
        ("rows", "total"),
        ("a.b -- c; d", "{x} ? $1"),
        ("mine", "count_star()"),
    ],
)
def test_column_names_stay_text(tmp_path, dimension, measure):
    table = {dimension: ["o'clock", "ALL", None, "o'clock"], measure: [1, 2, 4, 8], "other": list("wxyz")}
    cells = on_table(tmp_path, table, [dimension], measure)
    assert cells.index.name == dimension
    assert list(cells["total"].items()) == [("(all)", 15), ("ALL", 2), ("o'clock", 9), ("(missing)", 4)]


def test_numbers_and_dates_are_sorted_by_value(tmp_path):
    table = {"size": [10, 9, 10], "day": ["2024-02-01", "2024-01-31", "2024-01-31"], "x": [1.0, 2.0, 4.0]}
    assert on_table(tmp_path, table, ["size", "day"], "x")["total"].tolist() == [7, 6, 1, 2, 5, 2, 4, 1]


@pytest.mark.parametrize(
    "dimensions, measure, message",
    [
        (["Shop"], "x", "no column 'Shop'"),
        ([], "x", "one to four"),
        (["x"], "x", "each column once"),
        (["site", "Site"], "x", "each column once"),
        (["site"], "tag", "does not hold numbers"),
        (["tag"], "x", "own labels"),
    ],
)
def test_own_data_refuses(tmp_path, dimensions, measure, message):
    table = {"id": range(1002), "site": "a", "Site": "b", "tag": ["(all)", "c"] * 501, "x": 1.5}
    with pytest.raises(ValueError, match=message):
        on_table(tmp_path, table, dimensions, measure)


@pytest.mark.parametrize("period, totals", [("M", {"2024-12": 1, "2025-01": 6}), ("Y", {"2024": 1, "2025": 6})])
def test_dates_are_rolled_up(tmp_path, period, totals):
    path = saved(
        tmp_path, {"day": ["2024-12-31 09:00", "2025-01-02 10:30", "2025-01-30 08:00", None], "x": [1, 2, 4, 8]}
    )
    found = own_data(LAB, MY_FILE=path, MY_DIMENSIONS="Day", MY_MEASURE="X", MY_PERIOD=period)
    assert found.my_cube["total"].to_dict() == {"(all)": 15, **totals, "(missing)": 8}


def test_spellings_share_a_cell_unless_told_otherwise(tmp_path):
    path = saved(tmp_path, {"site": ["North", "north", "North", "South"] * 5, "x": 0.0001})
    settings = {"MY_FILE": path, "MY_DIMENSIONS": ["site"], "MY_MEASURE": "x"}
    found = own_data(LAB, **settings)
    assert found.my_cube["rows"].to_dict() == {"(all)": 20, "North": 15, "South": 5}
    assert "count again: 17" in found.printed
    assert own_data(LAB, **settings, **advice_in(found)).my_cube.loc["north", "rows"] == 5


def test_own_data_shows_a_small_cell_that_loses_money(tmp_path):
    shops = [f"shop {number}" for number in range(30) for _ in range(10)]
    table = {"shop": [*shops, "kiosk", "kiosk"], "profit": [*np.linspace(1, 9, 300), -40, -50]}
    found = own_data(LAB, MY_FILE=saved(tmp_path, table), MY_DIMENSIONS=["shop"], MY_MEASURE="profit")
    assert len(found.my_shown) == 1 + 12 and {"kiosk", "shop 29"} <= set(found.my_shown.index)
