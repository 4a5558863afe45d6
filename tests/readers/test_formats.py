"""ARFF, Parquet and JSON give the table that they declare."""

import datetime as dt
import decimal
import gzip
import json

import pandas as pd
import pytest

from labutils import read_baskets, read_table

pytestmark = pytest.mark.filterwarnings("error")

ARFF = """% a picnic
@RELATION picnic

@attribute 'the sky'\t{sun, 'light rain'}
@attribute\theat INTEGER
@attribute day date "yyyy-MM-dd"
@attribute go {0, 1}
@data
'light rain',10.5,2025-01-31,0
% a comment among the rows
?,?,2025-02-01,1
"""
RECORDS = [
    {"id": 9007199254740993, "mass": 1.125, "ok": True, "day": "2025-01-31", "site": {"town": "Łódź"}},
    {"mass": 2, "ok": None, "day": "2025-02-01", "site": {"town": "Leeds"}},
]


def values(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data"


def test_arff_keeps_its_declared_types(path):
    path.write_text(ARFF)
    assert values(read_table(path, dates=["day"])) == {
        "the sky": ["light rain", None],
        "heat": [10.5, None],
        "day": [dt.datetime(2025, 1, 31), dt.datetime(2025, 2, 1)],
        "go": ["0", "1"],
    }


def test_sparse_arff(path):
    path.write_text("@relation r\n@attribute tea numeric\n@attribute jam {0,1}\n@data\n{0 2}\n{0 2, 1 1}\n{}\n")
    assert values(read_table(path)) == {"tea": [2, 2, 0], "jam": ["0", "1", "0"]}
    assert read_baskets(path, one_hot=True) == [["tea"], ["tea", "jam"], []]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("text", [json.dumps(RECORDS, indent=1), "\n".join(map(json.dumps, RECORDS)) + "\n\n"])
def test_json_records(path, text, pack):
    path.write_bytes(pack(text.encode()))
    assert values(read_table(path)) == {
        "id": ["9007199254740993", None],
        "mass": [1.125, 2],
        "ok": [True, None],
        "day": [dt.datetime(2025, 1, 31), dt.datetime(2025, 2, 1)],
        "site.town": ["Łódź", "Leeds"],
    }


def test_parquet_keeps_its_types_and_takes_options(path):
    columns = {"code": ["1", "2"], "ok": [True, None], "n": [-999, 3], "price": [decimal.Decimal("1.5"), None]}
    pd.DataFrame(columns, index=pd.Index([1995, 1996], name="year")).to_parquet(path)
    table = read_table(path, missing=[-999], dates=["Year"])
    assert table["ok"].dtype == "boolean"
    assert values(table) == columns | {"n": [None, 3], "year": [dt.datetime(1995, 1, 1), dt.datetime(1996, 1, 1)]}


def test_a_parquet_table_can_be_edited(path):
    pd.DataFrame({"a": [1, 2], "b": [0.5, 1.5]}).to_parquet(path)
    table = read_table(path)
    table.loc[0, "a"], table.loc[0, "b"] = 3, 2.5
    assert values(table) == {"a": [3, 2], "b": [2.5, 1.5]}


def test_baskets_in_parquet(path):
    pd.DataFrame({"order": [1, 2], "items": [["tea", "jam"], ["bun"]]}).to_parquet(path)
    assert read_baskets(path, item="items", item_sep=",") == [["tea", "jam"], ["bun"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ARFF + "snow,1,2025-02-02,1\n", "not valid ARFF.*snow.*line 12"),
        (ARFF[: ARFF.index("'light rain',")], "no rows"),
        ('{"a": 1}\n{"a": \n', "neither a JSON list"),
        ("PAR1\0\0 cut short", "Parquet file is cut off"),
    ],
)
def test_damaged_files(path, content, message):
    path.write_text(content)
    with pytest.raises(ValueError, match=message):
        read_table(path)
