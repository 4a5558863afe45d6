"""Give each column of text its type: numbers, dates, true and false, or text."""

import warnings
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from labutils.readers.advice import setting
from labutils.readers.bulk import Column
from labutils.readers.columns import SURE_MARKERS, UNIT_KINDS, Array, Kind, classify, to_numbers
from labutils.readers.dates import read_dates
from labutils.readers.grid import Grid

BLOCK = 500_000  # cells typed at a time, in whole columns
MARKS = {".": Kind.POINT, ",": Kind.COMMA}
HOLDS = {".": Kind.HOLDS_POINT, ",": Kind.HOLDS_COMMA}
GAP = (Kind.EMPTY | Kind.MARKER).value
UNIT = sum(UNIT_KINDS)
TEXT, STR = "text", pd.StringDtype(na_value=np.nan)
VALUE = (Kind.POINT | Kind.COMMA | Kind.DATE | Kind.FLAG).value
Readings = dict[str, Any]  # each way to read a column, under the setting that would choose it


@dataclass
class Findings:
    """What some columns could be, before the rest of the table has its say."""

    readings: dict[str, Readings] = field(default_factory=dict)
    markers: set[str] = field(default_factory=set)  # those seen among numbers, dates and flags
    marked: set[str] = field(default_factory=set)  # the columns that hold a marker
    doubts: list[str] = field(default_factory=list)


def type_columns(
    grid: Grid, chosen: set[str], fallback: str, text: Collection[str], dates: Collection[str]
) -> pd.DataFrame:
    """Type every column but those in `text`.

    A column that reads two ways follows the settings in `chosen`, or else the other columns, or else `fallback`.
    """
    step = max(1, BLOCK // grid.height)
    with ThreadPoolExecutor(min(4, pa.cpu_count())) as pool:  # Arrow and NumPy work outside Python's lock
        found = list(pool.map(lambda i: _read_block(grid, i, step, text, dates), range(0, len(grid.names), step)))
    readings = {name: ways for part in found for name, ways in part.readings.items()}
    markers = SURE_MARKERS.union(*(part.markers for part in found))
    shown = {way for ways in readings.values() if len(ways) == 1 for way in ways}
    marked = set().union(*(part.marked for part in found)) - set(text)
    columns = {}
    for name in grid.names:
        ways = readings[name]
        if TEXT in ways:
            columns[name] = pd.array(_without(ways[TEXT], markers) if name in marked else ways[TEXT], dtype=STR)
        else:
            columns[name] = _choose(ways, [chosen, shown, {fallback}], grid, name)
    for doubt in [doubt for part in found for doubt in part.doubts][:10]:
        warnings.warn(doubt, stacklevel=3)
    return pd.DataFrame(columns, copy=len(columns) > 100)  # pandas is slow with many separate columns


def _read_block(grid: Grid, first: int, count: int, text: Collection[str], dates: Collection[str]) -> Findings:
    names, height = grid.names[first : first + count], grid.height
    cells = grid.block(first, count)
    bits = classify(cells).reshape(len(names), height)
    gaps = bits & GAP > 0
    known = _masked(cells, gaps)
    free = np.array([name not in text and name not in dates for name in names])
    found = Findings(_read_numbers(known, bits, names, free) | _read_flags(known, bits, names, free))
    promising = free & (bits & VALUE).any(axis=1)
    for i, name in enumerate(names):
        if name in dates or (promising[i] and name not in found.readings):
            _read_other(known.slice(i * height, height), bits[i], name, name in dates, found)
    typed = np.array([name in found.readings for name in names])
    marked = bits & Kind.MARKER.value > 0
    found.markers = set(pc.unique(cells.filter((marked & typed[:, None]).ravel())).to_pylist())
    found.marked = set(compress(names, np.asarray(marked.any(axis=1))))
    if not typed.all():
        words = _masked(cells, bits & Kind.EMPTY.value > 0).cast(pa.large_string())  # as pandas holds text
        for i in np.flatnonzero(~typed).tolist():
            found.readings[names[i]] = {TEXT: words.slice(i * height, height)}
    return found


def _masked(cells: Column, gaps: Array) -> Column:
    return pc.if_else(gaps.ravel(), None, cells) if gaps.any() else cells


def _read_flags(cells: Column, bits: Array, names: list[str], free: Array) -> dict[str, Readings]:
    """Read the columns in which every cell is a gap, true or false."""
    flags = bits & Kind.FLAG.value > 0
    fits = free & flags.any(axis=1) & (flags | (bits & GAP > 0)).all(axis=1)
    if not fits.any():
        return {}
    truths = cells.filter(np.repeat(fits, bits.shape[1])).cast(pa.bool_()).fill_null(False)
    columns = zip(compress(names, fits), np.array(truths).reshape(-1, bits.shape[1]), flags[fits], strict=True)
    return {
        name: {"": column if known.all() else pd.arrays.BooleanArray(column, ~known)} for name, column, known in columns
    }


def _read_numbers(cells: Column, bits: Array, names: list[str], free: Array) -> dict[str, Readings]:
    """Read the columns in which every cell is a gap or a number, in one unit at most, with either decimal mark."""
    seen = np.bitwise_or.reduce(bits, axis=1)
    # A column of markers alone, such as "None", is text.
    free = free & (np.bitwise_count(seen & UNIT) <= 1) & ((seen & ~np.uint16(GAP) > 0) | (seen == Kind.EMPTY.value))
    marked = seen & (Kind.HOLDS_POINT | Kind.HOLDS_COMMA).value > 0
    readings: dict[str, Readings] = {}
    for mark, kind in MARKS.items():
        fits = free & (bits & (kind.value | GAP) > 0).all(axis=1) & (marked | (mark == "."))
        if not fits.any():
            continue
        numbers = to_numbers(cells if fits.all() else cells.filter(np.repeat(fits, bits.shape[1])), mark)
        numbers = numbers.reshape(-1, bits.shape[1])
        whole = seen & (GAP | Kind.EXPONENT.value | HOLDS[mark].value) == 0
        way = setting(decimal=mark)
        for i, column in zip(np.flatnonzero(fits), numbers, strict=True):
            exact = whole[i] and max(column.max(), -column.min()) < 2**53
            readings.setdefault(names[i], {})[way if marked[i] else ""] = column.astype(np.int64) if exact else column
    return readings


def _read_other(cells: Column, bits: Array, name: str, is_time: bool, found: Findings) -> None:
    """Read a column as dates if it is mostly dates. If a few cells keep a column text, note them."""
    bits = bits[bits & GAP == 0]
    counts = {kind: np.count_nonzero(bits & kind.value) for kind in (Kind.DATE, Kind.FLAG, Kind.POINT, Kind.COMMA)}
    kind = max(counts, key=counts.__getitem__)
    mostly = 2 * counts[kind] >= len(bits)
    if is_time or (mostly and kind == Kind.DATE):
        _read_times(cells, name, is_time, found)
    elif mostly and (odd := _odd_values(cells.drop_null(), bits, kind)):
        found.doubts.append(_doubt(name, "true or false" if kind == Kind.FLAG else "numbers", odd))


def _read_times(cells: Column, name: str, is_time: bool, found: Findings) -> None:
    ways, odd = read_dates(cells, periods=is_time)
    if ways:
        # Without a copy, the column could not be edited.
        found.readings[name] = {way: dates.to_pandas().copy() for way, dates in ways.items()}
        return
    some_fit = len(odd) < len(pc.unique(cells.drop_null()))
    if is_time:
        advice = _gap_advice(odd) if some_fit else "Write them like 2025-01-31, 2025-01, 2025Q1 or 2025."
        raise ValueError(f"Column {name!r} is not all times, because of {_listed(odd)}. {advice}")
    if some_fit:
        found.doubts.append(_doubt(name, "dates", odd))


def _odd_values(cells: Column, bits: Array, kind: Kind) -> list[str]:
    """Give the cells that are not of this kind, or are in another unit than the first."""
    units = bits & UNIT
    fits = (bits & kind.value > 0) & ((units == 0) | (units == units[np.argmax(units > 0)]))
    if (bits[~fits] & Kind.CODE.value).all():
        return []  # codes are text by design
    return list(pc.unique(cells.filter(~fits)).to_pylist())


def _doubt(name: str, kind: str, odd: list[str]) -> str:
    return (
        f"Column {name!r} is mostly {kind} but stays text because of {_listed(odd)}. {_gap_advice(odd)} "
        f"If the column is text, add {setting(text=[name])}."
    )


def _listed(odd: list[str]) -> str:
    return repr(odd[0]) if len(odd) == 1 else f"{len(odd):,} values like {odd[0]!r}"


def _gap_advice(odd: list[str]) -> str:
    return f"Mend the file, or make such cells gaps by adding the option {setting(missing=odd[:20])}."


def _choose(readings: Readings, clues: Sequence[set[str]], grid: Grid, name: str) -> Any:
    """Pick the reading that the first decisive set of `clues` names, or refuse to guess."""
    first, *others = readings.values()
    if not others:
        return first
    for clue in clues:
        if len(named := clue & readings.keys()) == 1:
            return readings[named.pop()]
    differ = np.any([np.asarray((first != other) & pd.notna(first)) for other in others], axis=0)
    if not differ.any():
        return first
    row = int(differ.argmax())
    ways = ", or ".join(f"{way} to read {values[row]}".removesuffix(" 00:00:00") for way, values in readings.items())
    raise ValueError(
        f"{grid.column(name)[row].as_py()!r} in column {name!r} reads {'two' if len(others) == 1 else 'three'} ways, "
        f"and nothing tells which. Add the option {ways}."
    )


def _without(words: Column, markers: set[str]) -> Column:
    """Make the words that are markers missing. Among two-letter codes, NA is a code."""
    distinct = pc.unique(words).drop_null()
    gaps = [word for word in distinct.to_pylist() if word in markers]
    if "NA" in gaps and pc.sum(pc.match_substring_regex(distinct, "^[A-Z][A-Z]$")).as_py() > 1:
        gaps.remove("NA")
    return pc.if_else(pc.is_in(words, pa.array(gaps, words.type)), None, words)
