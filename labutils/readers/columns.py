"""Say what each cell of text could be, and turn cells into numbers."""

import re
from enum import IntFlag, auto
from itertools import product
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from labutils.readers.bulk import Column
from labutils.readers.dates import DATE

Array = NDArray[Any]


def _any_case(words: str) -> set[str]:
    return {"".join(cased) for word in words.split() for cased in product(*({c, c.upper()} for c in word))}


# "None" is a kind of garage, "NA" is Namibia and "Nan" a name, so among words only some markers are sure.
SURE_MARKERS = _any_case("? . .. n/a #n/a nan null <na> #div/0! #value! #ref! #num! #name? #null!") - {"Nan", "Null"}
MARKERS = SURE_MARKERS | _any_case("na n.a. nan nat null none nil missing - -- – —") | {"\\N"}
UNITS = "$€£¥%"
SPACES = " '’\xa0\u2009\u202f"  # which may group thousands
GROUP = {".": ",", ",": "."}  # and so may the mark that is not the decimal one


def _number(mark: str) -> str:
    """Give the pattern of a number. Leading zeros, 16 digits or a telephone's plus sign make a code instead."""
    group = GROUP[mark]
    whole = rf"[1-9]\d{{0,2}}(?:[{group}{SPACES}]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}|0|[1-9]\d{{0,6}}"
    decimal = rf"(?:(?:{whole})(?:[{mark}]\d*)?|(?:[1-9]\d*)?[{mark}]\d+)(?:[eE][-+]?\d+)?"
    unit = f"(?:[{UNITS}][ \xa0]?)?"
    signed = rf"{unit}[-+−]?{unit}{decimal}|{unit}[-−]?{unit}[1-9]\d{{0,14}}|[-+]?(?i:inf|infinity)"
    return f"^(?:{signed})(?:[ \xa0\u202f]?[{UNITS}])?$"


class Kind(IntFlag):
    """What a cell could be, or holds."""

    EMPTY = auto()
    MARKER = auto()
    POINT = auto()  # a number, if the decimal mark is the point
    COMMA = auto()
    HOLDS_POINT = auto()
    HOLDS_COMMA = auto()
    EXPONENT = auto()  # or infinity
    CODE = auto()
    DATE = auto()
    FLAG = auto()
    DOLLAR = auto()
    EURO = auto()
    POUND = auto()
    YEN = auto()
    PERCENT = auto()


UNIT_KINDS = [Kind.DOLLAR, Kind.EURO, Kind.POUND, Kind.YEN, Kind.PERCENT]
PATTERNS = {
    Kind.POINT: _number("."),
    Kind.COMMA: _number(","),
    Kind.HOLDS_POINT: "[.]",
    Kind.HOLDS_COMMA: ",",
    Kind.EXPONENT: "[eEiI]",
    Kind.CODE: r"^[-+]?\d+$",
    Kind.DATE: DATE,
    Kind.FLAG: "^(?i:true|false)$",
}
NUMBER = re.compile(f"{PATTERNS[Kind.POINT]}|{PATTERNS[Kind.COMMA]}|{PATTERNS[Kind.CODE]}", re.ASCII)
_VALUE = re.compile(f"{NUMBER.pattern}|{DATE}", re.ASCII)


def is_value(cell: str) -> bool:
    """Tell whether a cell is a number, a code or a date, as a heading seldom is."""
    return bool(_VALUE.match(cell))


def _swapped(cells: Column, first: str, last: str, new: str) -> Column:
    """Write `new` for the characters from `first` to `last`, in all cells at once."""
    valid, offsets, data = cells.buffers()
    old = np.frombuffer(data, np.uint8)
    chosen = old - np.uint8(ord(first)) <= ord(last) - ord(first)  # a smaller byte wraps round to a large one
    swapped = np.uint8(ord(new)) - old
    swapped *= chosen.view(np.uint8)  # arithmetic is several times as fast as np.where
    swapped += old
    return pa.StringArray.from_buffers(len(cells), offsets, pa.py_buffer(swapped), valid, offset=cells.offset)


def classify(cells: Column) -> Array:
    """Give each cell's `Kind`s as bits.

    No pattern tells the digits 1 to 9 apart. With all of them written as 1, a million numbers have a few dozen
    shapes, and only those need matching.
    """
    encoded = _swapped(cells, "2", "9", "1").dictionary_encode()
    shapes = encoded.dictionary
    tests = {kind: pc.match_substring_regex(shapes, pattern) for kind, pattern in PATTERNS.items()}
    tests |= {kind: pc.match_substring(shapes, unit) for kind, unit in zip(UNIT_KINDS, UNITS, strict=True)}
    tests[Kind.EMPTY] = pc.equal(shapes, "")
    tests[Kind.MARKER] = pc.is_in(shapes, pa.array(MARKERS))
    bits = np.zeros(len(shapes), np.uint16)
    for kind, passed in tests.items():
        bits[passed.to_numpy(zero_copy_only=False)] |= kind.value
    bits[bits & Kind.MARKER.value > 0] = Kind.MARKER.value
    return np.asarray(pa.array(bits).take(encoded.indices))


def to_numbers(cells: Column, mark: str) -> Array:
    """Read cells that are numbers with this decimal mark, or null, as floats."""
    data = np.frombuffer(cells.buffers()[2], np.uint8)
    present = range(data.min(initial=255), int(data.max(initial=0)) + 1)
    changes = dict.fromkeys(GROUP[mark] + SPACES + UNITS + "+", "") | {"−": "-"}
    for old, new in changes.items():
        byte = old.encode()[0]
        if byte in present and byte in data:  # a scan for one byte is far quicker than a pass over the cells
            cells = pc.replace_substring(cells, old, new)
    if mark == ",":
        cells = _swapped(cells, ",", ",", ".")
    numbers: Array = cells.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    return numbers
