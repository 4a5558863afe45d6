"""Tables as people save them give the clean table, or a message that says what to pass."""

import ast
import csv
import datetime as dt
import gzip
import io
import random
import re
import subprocess
import sys
import warnings
import zipfile
from pathlib import Path
from unittest import mock

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labutils import read_table
from labutils.readers import files, grid, inference

pytestmark = pytest.mark.filterwarnings("error")

HEADINGS = "name,day,price,stock,code\n"
ROWS = "Zoë,2025-01-31,1234.5,3000,007\nJosé Luis,2025-02-03,2.25,4,012\nAnn,2025-03-04,,5,100\n"
CLEAN = HEADINGS + ROWS
EXPECTED = {
    "name": ["Zoë", "José Luis", "Ann"],
    "day": [dt.datetime(2025, 1, 31), dt.datetime(2025, 2, 3), dt.datetime(2025, 3, 4)],
    "price": [1234.5, 2.25, None],
    "stock": [3000, 4, 5],
    "code": ["007", "012", "100"],
}
MANY = 20_000  # rows enough to pass every sample that the reader takes


def values(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return values(read_table(path, **options))

    return read


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def zipped(members):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def european(text):
    return text.replace(",", ";").replace(".", ",")


SAVED_AS = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "colons": lambda text: text.replace(",", "::"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip": lambda text: zipped({"data/": "", "data/stock.csv": text, "__MACOSX/data/._stock.csv": "x"}),
    "pipes": lambda text: text.replace(",", "|"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "loose accents": lambda text: text.replace("é", "e\u0301"),
    "utf-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "sep line": lambda text: "sep=;\r\n" + european(text),
    "decimal commas": european,
    "thousands points": lambda text: european(text).replace("1234", "1.234").replace("3000", "3.000"),
    "thousands spaces": lambda text: european(text).replace("1234", "1\u202f234").replace("3000", "3\xa0000"),
    "thousands commas": lambda text: text.replace("1234.5", '"1,234.5"').replace("3000", '"3,000"'),
    "currency": lambda text: text.replace("1234.5", "£1234.5").replace("2.25", "£ 2.25"),
    "spaces": lambda text: text.replace(",", " , "),
    "spaces round quotes": lambda text: text.replace(",007", ', "007" '),
    "title": lambda text: "Stock, by day\n\n" + text,
    "title with commas": lambda text: "Stock, by day\n\n" + european(text),
    "padded title": lambda text: '"Stock\nby day",,,,\nSaved:,2025-05-01,,,\n,,,,\n' + text,
    "group headings": lambda text: "Who,,What,,Which\n" + text,
    "empty rows": lambda text: text.replace("\nAnn", "\n\n,,,,\nAnn") + ",,,,\n",
    "line of spaces": lambda text: text.replace("\nAnn", "\n  \nAnn"),
    "empty first column": lambda text: "".join("," + line for line in text.splitlines(True)),
    "trailing separators": lambda text: text.replace("\n", ",\n"),
    "trailing separators on data": lambda text: text.replace("\n", ",\n").replace(",\n", "\n", 1),
    "trailing separator on headings": lambda text: text.replace("\n", ",\n", 1),
    "marker": lambda text: text.replace(",,", ",n/A,"),
}


@pytest.mark.parametrize("copies", [1, 1000], ids=["small", "large"])
@pytest.mark.parametrize("kind", SAVED_AS)
def test_every_way_of_saving_gives_the_clean_table(read, kind, copies):
    assert read(SAVED_AS[kind](HEADINGS + ROWS * copies)) == {name: v * copies for name, v in EXPECTED.items()}


def test_column_types(tmp_path):
    (path := tmp_path / "t.csv").write_text(CLEAN, "utf-8")
    assert read_table(path).dtypes.astype(str).tolist() == ["str", "datetime64[us]", "float64", "int64", "str"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("age\n31\n45\n", {"age": [31, 45]}),
        ("x;y\r\n0,5;7\r\n8,75;9\r\n", {"x": [0.5, 8.75], "y": [7, 9]}),
        ("\ufeffwho,n\nŽofie,1\n李,2\n", {"who": ["Žofie", "李"], "n": [1, 2]}),
        ("iso,pool,n\nNA,None,1\nFR,Big,2\n", {"iso": ["NA", "FR"], "pool": ["None", "Big"], "n": [1, 2]}),
        ("kind,n\nfox,1\nNA,NA\nowl,2\n", {"kind": ["fox", None, "owl"], "n": [1, None, 2]}),
        ("job,n\n?,1\nNan,?\nNULL,NONE\n", {"job": [None, "Nan", None], "n": [1, None, None]}),
        ("a,b\n1,#DIV/0!\n2,-\n3,1e-3\n4,-inf\n", {"a": [1, 2, 3, 4], "b": [None, None, 0.001, float("-inf")]}),
        ("a,b\n1,\n2,\n", {"a": [1, 2], "b": [None, None]}),
        ("ok,n\nTRUE,1\nfalse,2\n", {"ok": [True, False], "n": [1, 2]}),
        ("id,n\n9007199254740993,1\n,2\n", {"id": ["9007199254740993", None], "n": [1, 2]}),
        ("tel\n+447700900123\n+447700900124\n", {"tel": ["+447700900123", "+447700900124"]}),
        (",Pets,\n,a,b\n,x,y\n", {"a": ["x"], "b": ["y"]}),
        ('note,n\n"a, ""b""\r\nc",1\n5" nail,2\n', {"note": ['a, "b"\nc', '5" nail'], "n": [1, 2]}),
        ("id,tags\n1,a|b|c|d\n2,a|b|c|e\n3,a\n", {"id": [1, 2, 3], "tags": ["a|b|c|d", "a|b|c|e", "a"]}),
        ("who;n\nLee, A;1\nRoy, B;2\n", {"who": ["Lee, A", "Roy, B"], "n": [1, 2]}),
        ("w, kg;h, m\n70,5;1,8\n60,5;1,6\n", {"w, kg": [70.5, 60.5], "h, m": [1.8, 1.6]}),
        ("a,a,a_2\n1,2,3\n", {"a": [1], "a_3": [2], "a_2": [3]}),
        (",mass\n0,5\n1,6\n", {"column_1": [0, 1], "mass": [5, 6]}),
        ("a,,c\nx,y,z\nu,v,w\n", {"a": ["x", "u"], "column_2": ["y", "v"], "c": ["z", "w"]}),
        ("5,3.5,oak\n4,3,elm\n", {"column_1": [5, 4], "column_2": [3.5, 3], "column_3": ["oak", "elm"]}),
        ("7,5;2,5\n3,5;4,5\n", {"column_1": [7.5, 3.5], "column_2": [2.5, 4.5]}),
        ("land,2023,2024\nPeru,5,6\n", {"land": ["Peru"], "2023": [5], "2024": [6]}),
        ("a,b\n1.250,x\n", {"a": [1.25], "b": ["x"]}),
        ("a;b\n1.250;0.5\n", {"a": [1.25], "b": [0.5]}),
        ("a;b\n1.250;0,5\n", {"a": [1250], "b": [0.5]}),
        ("iso,n\nNA,3\nDE,NA\nFR,5\n", {"iso": ["NA", "DE", "FR"], "n": [3, None, 5]}),
        ('a,b\n"1,20,000",x\n500,y\n', {"a": [120000, 500], "b": ["x", "y"]}),
        ("   19.5    8\n    1.5   24\n", {"column_1": [19.5, 1.5], "column_2": [8, 24]}),
        ('a b c\n18.0   8\t"ford torino"\n9.5  4\t"vw"\n', {"a": [18, 9.5], "b": [8, 4], "c": ["ford torino", "vw"]}),
        ("a\tb\n1 234\tx y\n2 345\tz\n", {"a": [1234, 2345], "b": ["x y", "z"]}),
        ('a\tb\nx\t"Go" she said\ny\t"No\n', {"a": ["x", "y"], "b": ['"Go" she said', '"No']}),
        ('a\tb\nx\t"one\ttwo"\n', {"a": ["x"], "b": ["one\ttwo"]}),
        ('id,Q1\nId,Age?\n"{""ImportId"":""_id""}","{""ImportId"":""QID1""}"\nR_1,53\n', {"id": ["R_1"], "Q1": [53]}),
        ("7::a|b\n3::c|d\n", {"column_1": [7, 3], "column_2": ["a|b", "c|d"]}),
        (
            "a\tb\nx\twe won 3 1 at home\ny\tthey lost 2 0\n",
            {"a": ["x", "y"], "b": ["we won 3 1 at home", "they lost 2 0"]},
        ),
        ("a,b\n1,x\n2,\n", {"a": [1, 2], "b": ["x", None]}),
    ],
)
def test_small_tables(read, content, expected):
    assert read(content) == expected


@pytest.mark.parametrize(
    "spelling",
    ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d.%m.%y", "%Y/%m/%d", "%d %b %Y", "%d-%b-%y", '"%B %d, %Y"']
    + ["%d/%m/%Y %H:%M", "%m/%d/%y %I:%M:%S %p", "%Y-%m-%dT%H:%M:%S"],
)
def test_date_spellings(read, spelling):
    days = [day + dt.timedelta(hours=15 * ("%M" in spelling)) for day in EXPECTED["day"]]
    assert read("n,day\n" + "".join(f"1,{day:{spelling}}\n" for day in days))["day"] == days


@pytest.mark.parametrize("before", [0, MANY])
@pytest.mark.parametrize(("town", "encoding"), [("Gdańsk", "cp1250"), ("pâté", "cp1252"), ("Москва", "cp1251")])
def test_a_code_page_is_never_guessed(read, town, encoding, before):
    content = ("town,n\n" + "Leeds,1\n" * before + f"{town},2\n").encode(encoding)
    with pytest.raises(ValueError, match=f'Line {before + 2} .*"encoding": "cp1252"'):
        read(content)
    assert read(content, encoding=encoding)["town"][-1] == town


def test_a_byte_order_mark_outranks_the_option(read):
    assert read(CLEAN.encode("utf-8-sig"), encoding="cp1252") == EXPECTED


def test_offsets_become_utc(read):
    table = read("at\n2025-03-01T12:00:00+01:00\n2025-07-01T12:00:00+02:00\n")
    assert table["at"] == [pd.Timestamp("2025-03-01 11:00Z"), pd.Timestamp("2025-07-01 10:00Z")]


@pytest.mark.parametrize(
    ("content", "cause", "advice", "expected"),
    [
        ("a;b\n1.250;x\n", "'1.250' in column 'a'", '"decimal": ","', [1250]),
        ("a\tb\n1,250\tx\n", "'1,250'", '"decimal": ","', [1.25]),
        ("a\n01/02/2025\n", "'01/02/2025'", '"dayfirst": True', [dt.datetime(2025, 2, 1)]),
        ("a\n01/02/2025\n", "two ways", '"dayfirst": False', [dt.datetime(2025, 1, 2)]),
        ("a\n25-01-31\n", "two ways", '"yearfirst": True', [dt.datetime(2025, 1, 31)]),
        ("a\n25-01-31\n", "two ways", '"dayfirst": True', [dt.datetime(2031, 1, 25)]),
        ("a\n1,5\n2,5\n", "decimal commas", '"sep": ";"', [1.5, 2.5]),
        ("a b\nx 1\ny 2\n", "one cell", '"sep": " "', ["x", "y"]),
        ("a\tb\n1\t2\n3\t\t4\n", "Row 3", '"sep": " "', [1, 3]),
        ("a,400,410\nx,1,2\n", "Row 1", '"header": 1', ["x"]),
        ("a,b\nx,b\ny,c\n", "headings or data", '"header": 1', ["x", "y"]),
        ("a,b\ncm,kg\n1,2\n3,4\n", "Row 2", '"skip": 1', [1, 3]),
        ("size,mass\na,b\n1,2\n3,4\n", "Row 2", '"header": 2', [1, 3]),
        ("a,b\n1,2\n3,4\nSource: us\nMay 2025\n", "Row 4", '"footer": 2', [1, 3]),
        ("a,b\n1,2\n3,4\nMade by us,\n\n", "Made by us", '"footer": 1', [1, 3]),
        ("a,b\nx,2\ny,4\nTotal,6\n", "Total", '"footer": 0', ["x", "y", "Total"]),
        ('a,b\n"Go" she said,1\n', "Row 2", '"quotes": False', ['"Go" she said']),
        ("a,b\npâté,1\n".encode("cp1252"), "Line 2", '"encoding": "cp1252"', ["pâté"]),
        ("a,b\nx,1\n".encode("utf-16-le"), "zero bytes", '"encoding": "utf-16-le"', ["x"]),
        (workbook(One=[["a"], [1]], Two=[["a"], [2]]), "['One', 'Two']", '"sheet": "One"', [1]),
        (zipped({"README": "Hi", "t.csv": "a,b\n1,2\n"}), "README", '"member": "t.csv"', [1]),
    ],
    ids=range(21),
)
def test_an_ambiguous_file_gives_advice_that_can_be_pasted(read, content, cause, advice, expected):
    with pytest.raises(ValueError, match=f"{re.escape(cause)}.*{re.escape(advice)}"):
        read(content)
    assert read(content, **ast.literal_eval("{" + advice + "}"))["a"] == expected


@pytest.mark.parametrize("before", [3, MANY])
@pytest.mark.parametrize("row", ["1.5", "1.5,x,y", '1.5,"x', '1.5,"x\n2.5,"y'])
def test_a_broken_row_is_refused_by_number(read, row, before):
    with pytest.raises(ValueError, match=rf"Row {before + 2}\b"):
        read("a,b\n" + "2.5,z\n" * before + row + "\n2.5,z\n")


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ("2.5,007,z", [2.5, "007", "z"]),
        ("NA,1,NA", [None, 1, None]),
        ('2.5,1,"y\r\nz"', [2.5, 1, "y\nz"]),
        ('"1,000.5",1.5,NA', [1000.5, 1.5, "NA"]),
    ],
)
def test_the_last_row_of_a_large_file_counts(read, last, expected):
    assert [column[-1] for column in read("a,b,c\n" + "2.5,1,z\n" * MANY + last).values()] == expected


@pytest.mark.parametrize("sep", ",;")
@pytest.mark.parametrize("usual", ["2.5", "25"])
@pytest.mark.parametrize(
    "late",
    [
        "007",
        "-007",
        " 007",
        '"007"',
        "00.5",
        "0x1F",
        "+447700900123",
        "12345678901234567",
        "0",
        "0.5",
        "-3",
        "1e-05",
        "NA",
    ],
)
def test_a_late_cell_reads_in_a_large_file_as_in_a_small_one(read, late, usual, sep):
    def outcome(rows):
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            table = read(f"a{sep}b\n" + f"{usual}{sep}{usual}\n" * rows + f"{usual}{sep}{late}\n")
        return [repr(column[-2:]) for column in table.values()], [str(warning.message) for warning in said]

    assert outcome(5 * MANY) == outcome(5)


@pytest.mark.parametrize("copies", [1, MANY])
def test_a_row_of_markers_is_a_row_and_an_empty_one_is_not(read, copies):
    assert read("a,b\n" + "2.5,1\nNA,?\n,\n3.5,2\n" * copies) == {
        "a": [2.5, None, 3.5] * copies,
        "b": [1, None, 2] * copies,
    }


def test_a_late_code_among_decimals_keeps_its_zeros(read):
    assert read("a,b\n" + "2.5,1\n" * 5 * MANY + "007,1\n")["a"][-2:] == ["2.5", "007"]


def test_a_word_among_numbers_is_reported(read):
    content = "a,b\n1,-999\n2,5\nlots,6\n"
    with pytest.warns(UserWarning, match=r"""'a' is mostly numbers.*"missing": \["lots"\]"""):
        assert read(content)["a"] == ["1", "2", "lots"]
    assert read(content, missing=["lots", -999]) == {"a": [1, 2, None], "b": [None, 5, 6]}
    assert read(content, text=["A", " b"])["b"] == ["-999", "5", "6"]


def test_hexadecimal_is_not_a_number(read):
    with pytest.warns(UserWarning, match="0x1F"):
        assert read("a\n12\n0x1F\n7\n") == {"a": ["12", "0x1F", "7"]}


def test_an_impossible_date_is_reported(read):
    with pytest.warns(UserWarning, match="mostly dates.*2025-02-30"):
        assert read("a\n2025-02-27\n2025-02-30\n")["a"] == ["2025-02-27", "2025-02-30"]


def test_workbook(read):
    rows = [[None, *row] for row in [EXPECTED, *zip(*EXPECTED.values(), strict=True)]]
    assert read(workbook(Stock=[["Stock list"], [], *rows])) == EXPECTED
    assert read(workbook(S=[["a", "b"], [1.125, "2,5"], ["n/a", "3"]])) == {"a": [1.125, None], "b": [2.5, 3]}


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_other_workbooks(suffix):
    """LibreOffice saved these from the workbook of the test above."""
    assert values(read_table(Path(__file__).with_name("files") / f"stock.{suffix}")) == EXPECTED


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "no rows"),
        ("a,b\n", {}, "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x81\x8d", {}, "not a workbook, nor text"),
        (CLEAN.replace("Ann", "Ann\0"), {}, "zero bytes"),
        (CLEAN.encode() + "Bé,2025-03-05,1,1,1".encode("cp1252"), {}, "Line 5 is not text in utf-8"),
        (b"PK\x03\x04 cut short", {}, "cannot be unpacked"),
        (gzip.compress(CLEAN.encode())[:-9], {}, "cannot be unpacked"),
        (zipped({"mimetype": "x"}), {}, "no readable workbook"),
        (CLEAN, {"text": ["nmae"]}, "'nmae'.*'name', 'day'"),
        (CLEAN, {"header": -1}, '"header": -1'),
        (CLEAN, {"header": 0}, "counted from 1"),
        (CLEAN, {"footer": 3}, "leaves no rows"),
        (CLEAN, {"decimal": ";"}, "decimal mark is"),
        (CLEAN, {"sep": "\n"}, "cannot be a separator"),
        (CLEAN, {"encoding": "klingon"}, "klingon"),
    ],
)
def test_bad_input(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_limits(read, monkeypatch, tmp_path):
    with open(huge := tmp_path / "huge.csv", "wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit is 1,000,000,000"):
        read_table(huge)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(stray := io.BytesIO())
    with pytest.raises(ValueError, match="limit"):
        read(stray.getvalue())
    monkeypatch.setattr(files, "MAX_BYTES", 10_000)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 20_000)
    with pytest.raises(ValueError, match="20,000 bytes when unpacked"):
        read(packed.getvalue())


def test_paths(tmp_path, monkeypatch):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "it's [1].csv").write_text("a;b\nx, y;1\n")
    (tmp_path / "it's 1.csv").write_text("other\n2\n")
    assert values(read_table("~/it's [1].csv")) == {"a": ["x, y"], "b": [1]}
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match="no file at") as refusal:
        read_table("*.csv")
    assert str(tmp_path / "*.csv") in str(refusal.value)
    with pytest.raises(ValueError, match="Download"):
        read_table("https://example.invalid/a.csv")


def test_a_plain_file_needs_no_workbook_library(tmp_path):
    (path := tmp_path / "t.csv").write_text(CLEAN, "utf-8")
    code = "import sys, labutils; labutils.read_table(sys.argv[1]); print('python_calamine' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True).strip() == "False"


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    rows=st.lists(
        st.tuples(
            st.text('abé ,;|\t"\n', max_size=8).map(lambda middle: f"w{middle}w"),
            st.integers(-(10**14), 10**14),
            st.none() | st.floats(allow_nan=False),
            st.dates(dt.date(1900, 1, 1), dt.date(2100, 1, 1)).map(pd.Timestamp),
        ),
        min_size=1,
        max_size=8,
    ),
    sep=st.sampled_from(",;\t|"),
    mark=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_round_trip(tmp_path_factory, rows, sep, mark, encoding, quoting):
    rows = [*rows, ("word", 1, 0.5, pd.Timestamp("2025-01-31"))]  # 0.5 shows the decimal mark
    names = ["text", "whole", "real", "day"]
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    with open(path, "w", encoding=encoding, newline="") as file:
        written = ([a, b, "" if c is None else repr(c).replace(".", mark), d.date()] for a, b, c, d in rows)
        csv.writer(file, delimiter=sep, quoting=quoting).writerows([names, *written])
    assert values(read_table(path)) == dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))


def test_a_numeric_marker_matches_however_the_number_is_spelt(tmp_path):
    (tmp_path / "t.csv").write_text("depth;count\n1,5;-999\n-999,00;4\n")
    table = read_table(tmp_path / "t.csv", missing=[-999])
    assert table.isna().to_numpy().tolist() == [[False, True], [True, False]]


def test_a_true_false_column_with_a_gap_stays_true_false(tmp_path):
    (path := tmp_path / "t.csv").write_text("whole,gap\ntrue,TRUE\nfalse,\nTrue,false\n")
    table = read_table(path)
    assert table.dtypes.astype(str).tolist() == ["bool", "boolean"]
    assert values(table)["gap"] == [True, None, False]


def test_a_word_in_the_first_row_of_data_is_no_heading(read):
    with pytest.warns(UserWarning, match="absent"):
        table = read(",colour,score\nann,red,absent\nbob,blue,3\ncy,red,4\ndi,red,5\n")
    assert list(table) == ["column_1", "colour", "score"]


def test_every_odd_cell_is_counted_and_can_become_a_gap(read):
    content = 'years,n\n"2,5",1\nten,1\n3+,1\n' + "4.5,1\n" * 5
    with pytest.warns(UserWarning, match="3 values") as said:
        read(content)
    advice = re.search(r'"missing": \[.*?\]', str(said[0].message))[0]
    assert read(content, **ast.literal_eval("{" + advice + "}"))["years"] == [None] * 3 + [4.5] * 5


def test_two_currencies_are_not_mixed(read):
    with pytest.warns(UserWarning, match="€3"):
        assert read("a\n$1\n$2\n€3\n") == {"a": ["$1", "$2", "€3"]}


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (cell, "1995-01-01")
        for cell in ["1995", "1995.0", "Jan-95", "95-Jan", "1995 JAN", "01/1995", "1995Q1", "19950101"]
    ]
    + [(cell, "1995-04-01") for cell in ["1995-Q2", "Q2 1995", "1995 q2", "1995M04", "199504", "1995/4", "April 1995"]]
    + [("Jan-49", "1949-01-01"), ("Dec-24", "2024-12-01")],
)
def test_periods_are_times_when_asked_for(read, cell, expected):
    assert read(f"When,n\n{cell},1\n,2\n", dates=["when"])["When"] == [pd.Timestamp(expected), None]


def test_a_column_of_times_must_hold_only_times(read):
    with pytest.raises(ValueError, match='not all times.*"missing": \\["soon"\\]'):
        read("a,n\n1995,1\nsoon,2\n1997,3\n", dates="a")


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y"])
def test_the_first_of_each_month_needs_no_option(read, spelling):
    months = list(pd.date_range("2018-01-01", periods=14, freq="MS"))
    assert read("a,n\n" + "".join(f"{month:{spelling}},1\n" for month in months))["a"] == months


def test_headings_that_are_one_short_can_be_left_out(read):
    content = "a,b\nann,1,2\nbob,3,4\n"
    with pytest.raises(ValueError, match='Row 2.*"header": False, "skip": 1'):
        read(content)
    assert read(content, header=False, skip=1)["column_3"] == [2, 4]


def test_every_cell_can_be_edited(tmp_path):
    (path := tmp_path / "t.csv").write_text("a,b,c,d,e\n1,2.5,true,x,2025-01-31\n2,3.5,false,y,2025-02-01\n")
    table = read_table(path)
    for name in table:
        table.loc[0, name] = table.loc[1, name]
    assert table.nunique().tolist() == [1] * 5


def test_repeated_headings_are_numbered(read):
    assert list(read(",".join(["a"] * 5000) + "\n" + ",".join(["1"] * 5000)))[-2:] == ["a_4999", "a_5000"]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.lists(st.text('a1 ,"\n\xa0', max_size=3), min_size=2, max_size=2), max_size=4), st.booleans())
def test_arrow_splits_rows_as_the_csv_module_does(tmp_path_factory, rows, quoted):
    path = tmp_path_factory.getbasetemp() / "split.csv"
    with open(path, "w", encoding="utf-8", newline="") as file:
        file.write('"A\ntitle"\n\nx,y\n')
        if quoted:
            csv.writer(file).writerows(rows)
        else:
            file.write("\n".join(map(",".join, rows)))

    def outcome():
        try:
            return values(read_table(path, sep=",", header=3, text=["x", "y"]))
        except ValueError as refusal:
            return str(refusal)

    with mock.patch.object(grid, "split_columns", return_value=None):
        row_by_row = outcome()
    assert outcome() == row_by_row


CELLS = [
    ["1", "25", "-3", "0", "1000"],
    ["2.5", "0.125", "1e-05", "-4.75", "1,000.5"],
    ["2,5", "1.000", "7", "1.234,5"],
    ["2025-01-31", "2025-02-03"],
    ["31/01/2025", "03/02/2025"],
    ["true", "FALSE"],
    ["fox", "grey owl", "Zoë", 'a "b"', "x\ny"],
]
ODD = ["", "NA", "?", "None", "007", "-007", "+44123456789", "12345678901234567", "1,20,000", "$5", "lots", " 8 "]


@pytest.mark.parametrize("seed", range(40))
def test_the_size_of_a_file_never_changes_how_it_is_read(tmp_path, monkeypatch, seed):
    """The same rows are read once, and then with the ordinary ones repeated until the odd one is past every sample."""
    monkeypatch.setattr(inference, "BLOCK", 1000)
    rng = random.Random(seed)
    kinds, sep = rng.choices(CELLS, k=4), rng.choice(",;\t|")
    usual = [[rng.choice(kind) for kind in kinds] for _ in range(12)]
    late = [rng.choice(ODD) if rng.random() < 0.5 else rng.choice(kind) for kind in kinds]

    def outcome(copies):
        with open(path := tmp_path / "t.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=sep).writerows([list("abcd"), *usual * copies, late, usual[0]])
        with warnings.catch_warnings(record=True, action="always") as said:
            try:
                table = read_table(path)
            except ValueError as refusal:
                return str(refusal)
        return values(table.tail(14)), table.dtypes.tolist(), [str(warning.message) for warning in said]

    assert outcome(400) == outcome(1)
