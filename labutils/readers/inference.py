"""Give each column of text its type: numbers, dates, true and false, or text."""

import warnings
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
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
Readings = dict[str, Any]  # each way to read a column, under the setting that would choose it


@dataclass
class Findings:
    """What some columns could be, before the rest of the table has its say."""

    readings: dict[str, Readings] = field(default_factory=dict)  # text has none
    markers: set[str] = field(default_factory=set)  # those seen among numbers, dates and flags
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
    columns = {}
    for place, name in enumerate(grid.names):
        if name in readings:
            columns[name] = _choose(readings[name], [chosen, shown, {fallback}], grid, name)
        else:
            columns[name] = _words(grid.block(place, 1), set() if name in text else markers)
    for doubt in [doubt for part in found for doubt in part.doubts][:10]:
        warnings.warn(doubt, stacklevel=3)
    return pd.DataFrame(columns, copy=len(columns) > 100)  # pandas is slow with many separate columns


def _read_block(grid: Grid, first: int, count: int, text: Collection[str], dates: Collection[str]) -> Findings:
    names, height = grid.names[first : first + count], grid.height
    cells = grid.block(first, count)
    bits = classify(cells).reshape(len(names), height)
    gaps = bits & GAP > 0
    known = pc.if_else(gaps.ravel(), None, cells) if gaps.any() else cells
    free = np.array([name not in text and name not in dates for name in names])
    found = Findings(_read_numbers(known, bits, names, free))
    for i, name in enumerate(names):
        if name not in found.readings and name not in text:
            ways, doubt = _read_other(known.slice(i * height, height), bits[i], name, name in dates)
            if ways:
                found.readings[name] = ways
            if doubt:
                found.doubts.append(doubt)
    typed = np.array([name in found.readings for name in names]) & ~gaps.all(axis=1)
    found.markers = set(pc.unique(cells.filter((gaps & typed[:, None]).ravel())).to_pylist())
    return found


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
            exact = whole[i] and np.abs(column).max() < 2**53
            readings.setdefault(names[i], {})[way if marked[i] else ""] = column.astype(np.int64) if exact else column
    return readings


def _read_other(cells: Column, bits: Array, name: str, is_time: bool) -> tuple[Readings, str]:
    """Read a column that is not all numbers. Give its readings, and a warning if a few cells keep it text."""
    bits = bits[bits & GAP == 0]
    counts = {kind: np.count_nonzero(bits & kind.value) for kind in (Kind.DATE, Kind.FLAG, Kind.POINT, Kind.COMMA)}
    kind = max(counts, key=counts.__getitem__)
    if is_time or (kind == Kind.DATE and 2 * counts[kind] >= len(bits) > 0):
        return _read_times(cells, name, is_time)
    if not 2 * counts[kind] >= len(bits) > 0:
        return {}, ""
    if kind == Kind.FLAG and counts[kind] == len(bits):
        return {"": cells.cast(pa.bool_()).to_pandas().astype("boolean" if cells.null_count else bool)}, ""
    return {}, _odd_values(cells.drop_null(), bits, name, kind)


def _read_times(cells: Column, name: str, is_time: bool) -> tuple[Readings, str]:
    ways, odd = read_dates(cells, periods=is_time)
    some_fit = len(odd) < len(pc.unique(cells.drop_null()))
    if odd and is_time:
        advice = _gap_advice(odd) if some_fit else "Write them like 2025-01-31, 2025-01, 2025Q1 or 2025."
        raise ValueError(f"Column {name!r} is not all times, because of {_listed(odd)}. {advice}")
    doubt = _doubt(name, "dates", odd) if odd and some_fit else ""
    return {way: dates.to_pandas() for way, dates in ways.items()}, doubt


def _odd_values(cells: Column, bits: Array, name: str, kind: Kind) -> str:
    """Name the cells that are not of this kind, or are in another unit than the first."""
    units = bits & UNIT
    fits = (bits & kind.value > 0) & ((units == 0) | (units == units[np.argmax(units > 0)]))
    if (bits[~fits] & Kind.CODE.value).all():
        return ""  # codes are text by design
    odd = pc.unique(cells.filter(~fits)).to_pylist()
    return _doubt(name, "true or false" if kind == Kind.FLAG else "numbers", odd)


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


def _words(cells: Column, markers: set[str]) -> pd.Series:
    """Make the empty cells of a text column missing, and those with a marker. Among two-letter codes, NA is one."""
    if "NA" in markers and pc.any(pc.match_substring_regex(pc.unique(cells), "^(?:[A-MO-Z][A-Z]|N[B-Z])$")).as_py():
        markers = markers - {"NA"}
    return pc.if_else(pc.is_in(cells, pa.array(markers | {""})), None, cells).to_pandas()
