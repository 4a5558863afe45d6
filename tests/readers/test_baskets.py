"""Baskets in each layout read alike, and one layout is never taken for another."""

import csv
import gc
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labutils import read_baskets

BASKETS = [["egg"], ["rye bread", "egg", "pâté"], ["pâté"]]
LINES = "egg\nrye bread,egg,pâté\npâté\n"
ORDERS = "Order No,Product,Qty\n7,egg,1\n8,rye bread,2\n9,pâté,1\n8,egg,1\n8,pâté,3\n"
ONE_HOT = "rye bread,egg,pâté\n0,1,0\n1,1,1\n0,0,1\n"
ATTRIBUTES = "smoker,cough\n" + "often,often\nnever,often\nnever,\n" * 2
BY_ORDER = {"order": "orderno", "item": " PRODUCT", "quantity": "qty"}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "baskets.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_baskets(path, **options)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("sep", ",;\t|")
@pytest.mark.parametrize(("content", "options"), [(LINES, {}), (ORDERS, BY_ORDER), (ONE_HOT, {"one_hot": True})])
def test_every_layout_separator_and_encoding(read, content, options, sep, encoding):
    assert read(content.replace(",", sep).replace("\n", "\r\n").encode(encoding), **options) == BASKETS


@pytest.mark.parametrize(
    "content",
    [
        "egg,,\n\nrye bread,egg,pâté\n,,\npâté,,\n",
        ' egg \n"rye bread" , egg,pâté ,egg\npâté',
        "egg,NaN,NA\nrye bread,egg,pa\u0302te\u0301\npâté,n/a,\n",
        "Item 1,Item 2,Item 3\n" + LINES,
        "0,1,2\negg,,\nrye bread,egg,pâté\npâté,,\n",
        "Item(s),Item 1,Item 2,Item 3\n1,egg,,\n3,rye bread,egg,pâté\n1,pâté,,\n",
        ",0,1,2\n0,egg,,\n1,rye bread,egg,pâté\n2,pâté,,\n",
        "sep=,\n" + LINES,
    ],
)
def test_untidy_lines(read, content):
    assert read(content) == BASKETS


def test_lines_with_options(read):
    assert read("Till 4\n" + LINES + "end\n", header=1, footer=1) == BASKETS
    assert read("01 2 3\n2  4 \n", sep=" ") == [["01", "2", "3"], ["2", "4"]]
    assert read("1,tea\n2,jam\n3,tea\n", header=False) == [["1", "tea"], ["2", "jam"], ["3", "tea"]]


def test_items_that_are_numbers_or_hold_commas(read):
    assert read("12,7\n7,30,12\n5,7\n") == [["12", "7"], ["7", "30", "12"], ["5", "7"]]
    assert read("tea;milk, whole\njam\nbun;jam;tea\n") == [["tea", "milk, whole"], ["jam"], ["bun", "jam", "tea"]]


def test_a_long_basket_after_many_short_ones(read):
    assert read("a,b\n" * 30_000 + "a,b,c,d\n")[-2:] == [["a", "b"], ["a", "b", "c", "d"]]


def test_returns_are_not_purchases(read):
    assert read(ORDERS + "7,pâté,-1\n9,egg,0\n10,egg,-2\n7,egg,0.5\n9,,\n", **BY_ORDER) == BASKETS


def test_order_ids_and_item_codes_stay_as_written(read):
    assert read("o,i\n01,007\n1,7\n01,1.50\n", order="o", item="i") == [["007", "1.50"], ["7"]]


@pytest.mark.parametrize(("yes", "no"), [("TRUE", "False"), ("x", ""), ("t", "?"), ("2", "0.0"), ("Yes", "no")])
def test_one_hot_spellings(read, yes, no):
    assert read(ONE_HOT.replace("1", yes).replace(",0", f",{no}").replace("\n0", f"\n{no}"), one_hot=True) == BASKETS


@pytest.mark.parametrize(("heading", "options"), [("", {}), ("Transaction ID", {}), ("Bon", {"order": "bon"})])
def test_one_hot_ids_are_not_items(read, heading, options):
    assert read(f"{heading},a,b\n1,1,0\n2,0,0\n3,1,1\n", one_hot=True, **options) == [["a"], [], ["a", "b"]]


def test_workbook(read):
    book = openpyxl.Workbook()
    for row in [["Sales"], [], ["Order", "Item"], [1, 501], [1, "tea"], [2, 501]]:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    assert read(saved.getvalue(), order="order", item="item") == [["501", "tea"], ["501"]]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (ORDERS, {}, '"order": "Order No", "item": "Product"'),
        ("Sales\n\n" + ORDERS, {}, '"order": .*"item": '),
        ("A1,tea\nA1,jam\nA2,tea\n", {}, '"order": .*"item": '),
        ("Customer,Bought\nAnn,tea\nAnn,jam\n", {}, '"order": .*"item": '),
        ("Order,Item,Qty\n1,tea,1\n2,jam,1\n", {}, '"order": .*"item": '),
        (ONE_HOT, {}, '"one_hot": True'),
        ("a,b\nTrue,False\nFalse,True\n", {}, '"one_hot": True'),
        ("tea jam\nbun\n", {}, 'tea jam.*"item_sep": " "'),
        ('"tea,jam"\n"bun"\n', {}, 'tea,jam.*"item_sep": ","'),
        (ATTRIBUTES, {}, '"attributes": True'),
        (ORDERS, {"one_hot": True, "attributes": True}, "one layout"),
        (ORDERS, {"order": "Bill", "item": "Product"}, r"'Bill'.*\['Order No', 'Product', 'Qty'\]"),
        (ORDERS, {"item": "Product"}, "one layout"),
        (ORDERS, {"one_hot": True, "order": "Order No"}, "'Product' holds 'egg'"),
        (ORDERS + ",egg,1\n", BY_ORDER, "'egg' has no"),
        (ORDERS + "9,egg,some\n", BY_ORDER, "'some'"),
        (ORDERS + "9,egg,\n", BY_ORDER, "not a quantity"),
        (ORDERS + "9,egg\n", BY_ORDER, "Row 7"),
        ("tea,kg\n" + "".join(f"1,{row}.5\n" for row in range(30)), {"one_hot": True}, "'kg'.*measurements"),
        ("Bon,a\n1,1\n2,0\n3,1\n", {"one_hot": True}, '"order": "Bon"'),
        ('tea,"jam\nbun\n', {}, "Row 1.*quote"),
        (LINES, {"footer": -1}, '"footer": -1'),
        ("\n", {}, "no purchases"),
        ("Till 4\n\n" + LINES, {}, 'Till 4.*"header": 1'),
    ],
)
def test_refusals(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


@pytest.mark.parametrize(
    "title", ["Till 4", "Items", "Shopping baskets,,", "Monday, 3 March 2025", "What people bought last week", "# tea"]
)
def test_a_title_is_not_taken_for_a_basket(read, title):
    with pytest.raises(ValueError, match=f'{title[:4]}.*title.*"header": 1'):
        read(f"{title}\n{LINES}")
    assert read(f"{title}\n{LINES}", header=1) == BASKETS
    assert read(f"{title}\n{LINES}", header=False)[1:] == BASKETS


def test_an_item_seen_only_on_the_first_line_is_doubted_where_all_others_recur(read):
    assert read("corner shop\n" + LINES) == [["corner shop"], *BASKETS]
    with pytest.raises(ValueError, match="corner shop.*title"):
        read("corner shop\n" + LINES * 20)
    assert read(LINES * 20 + "jam\n")[-1] == ["jam"]


@pytest.mark.parametrize("note", ["Total,3", "Source: the till", "Exported 2025-03-01"])
def test_a_note_is_not_taken_for_a_basket(read, note):
    with pytest.raises(ValueError, match=f'{note[:4]}.*"footer": 1'):
        read(f"Item 1,Item 2,Item 3\n{LINES}{note}\n")
    assert read(f"{LINES}{note}\n", footer=1) == BASKETS


@pytest.mark.parametrize(
    "content", ["item 9\nitem 1,item 2\nitem 3\n", "85123\n71053,84406\n22752\n", "7up\ntea,jam\n"]
)
def test_items_with_numbers_are_no_titles(read, content):
    assert read(content, sep=",") == [line.split(",") for line in content.splitlines()]


ITEMS = st.sampled_from(["tea", "pâté", "milk, whole", 'a 7" pie', "rye bread", "salt; fine"])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(ITEMS, min_size=1, unique=True), max_size=8), st.sampled_from(",;\t|"))
def test_round_trip_in_every_layout(tmp_path_factory, baskets, sep):
    baskets = [["tea", "jam"], *baskets]
    items = sorted({item for basket in baskets for item in basket})
    purchases = [[number, item] for number, basket in enumerate(baskets) for item in basket]
    path = tmp_path_factory.getbasetemp() / "round_trip_baskets.csv"
    for rows, options in [
        (baskets, {"header": False}),
        ([["o", "i"], *purchases], {"order": "o", "item": "i"}),
        ([items, *([int(item in basket) for item in items] for basket in baskets)], {"one_hot": True}),
    ]:
        with open(path, "w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=sep, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
        assert list(map(set, read_baskets(path, **options))) == list(map(set, baskets))


def test_items_that_differ_only_in_case_are_reported(read):
    with pytest.warns(UserWarning, match="'Tea' and 'tea'"):
        assert read("tea,jam\nTea\n") == [["tea", "jam"], ["Tea"]]


def test_numbers_parted_by_spaces_need_no_option(read):
    assert read("1 2 3 \n2 4 \n") == [["1", "2", "3"], ["2", "4"]]


def test_a_basket_keyed_by_several_columns(read):
    content = "member,date,item\n1,2024-03-14,tea\n2,2024-03-14,bun\n1,2024-03-21,mop\n1,2024-03-14,jam\n"
    assert read(content, order=["member", "Date"], item="item") == [["tea", "jam"], ["bun"], ["mop"]]


@pytest.mark.parametrize("spell", [",".join, ", ".join, str])
def test_a_basket_in_one_cell(read, spell):
    assert read("".join(f'"{spell(basket)}"\n' for basket in BASKETS), item_sep=",") == BASKETS
    table = "id,items\n" + "".join(f'{i},"{spell(basket)}"\n' for i, basket in enumerate(BASKETS))
    assert read(table, item="items", item_sep=",") == BASKETS


def test_each_attribute_keeps_its_own_values(read):
    expected = [["smoker=often", "cough=often"], ["smoker=never", "cough=often"], ["smoker=never"]]
    assert read(ATTRIBUTES, attributes=True) == expected * 2


def test_arff_is_a_table_of_attributes(read):
    content = "@relation shop\n@attribute tea {t}\n@attribute spend {low,high}\n@data\nt,high\n?,low\n?,?\n?,low\n"
    assert read(content) == [["tea", "spend=high"], ["spend=low"], [], ["spend=low"]]


def test_json_lines_with_a_list_of_items(read):
    content = '{"id": 1, "items": ["tea", "jam"]}\n{"id": 2, "items": ["bun"]}\n'
    with pytest.raises(ValueError, match='"item": "items", "item_sep": ","'):
        read(content)
    assert read(content, item="items", item_sep=",") == [["tea", "jam"], ["bun"]]


def test_the_garbage_collector_is_left_running(read):
    read(LINES)
    assert gc.isenabled()
