"""Turn columns of text into numbers, dates and missing values."""

import re
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def _any_case(words: str) -> set[str]:
    return {"".join(cased) for word in words.split() for cased in product(*({c, c.upper()} for c in word))}


# "None" is a kind of garage, "NA" is Namibia and "Nan" a name, so among words only some markers are sure.
SURE_MARKERS = _any_case("? n/a #n/a nan null <na> #div/0! #value! #ref! #num! #name? #null!") - {"Nan", "Null"}
MARKERS = SURE_MARKERS | _any_case("na n.a. nan nat null none nil missing - -- – — . ..") | {"\\N"}
GROUP = {".": ",", ",": "."}  # beside each decimal mark, the other may group thousands
# By decimal mark. Leading zeros, 16 digits or a telephone's plus sign make a code, which a number would damage.
NUMBER = {
    mark: rf"^(?:[-+−]?(?:(?:[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}|0|[1-9]\d{{0,6}})"
    rf"(?:[{mark}]\d*)?|(?:[1-9]\d*)?[{mark}]\d+)(?:[eE][-+]?\d+)?|[-−]?[1-9]\d{{0,14}}|[-+]?(?i:inf|infinity))$"
    for mark, group in GROUP.items()
}
DATE = r"^(?:\d{4}-\d\d$|\d{4}[-/.]\d\d?[-/.]\d|\d\d?[-/]\d\d?[-/]\d\d|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d$|"
DATE += r"(?:\d\d?[- ])?(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[- ](?:\d\d?,? \d{4}|\d{4}|\d\d$))"
NUMERAL = r"(?:[-+−$€£¥ ]*[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?[$€£¥%]?|[-+]?(?i:inf|infinity))$"
FLAG = r"(?i:true|false)$"
DAYS = ["%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y"]
TIMES = ["", " %H:%M", " %H:%M:%S", " %H:%M:%S %f", " %I:%M %p", " %I:%M:%S %p"]
Column = Any  # an Arrow array, for which there are no type hints
Readings = dict[str, Column]  # each way to read a column, under the argument that would choose it


def read_values(cells: Column, name: str, markers: set[str]) -> tuple[Readings, set[str]]:
    """Give every reading of `cells` as numbers, dates or truth values (none for words), and the markers it uses."""
    if cells.null_count == len(cells):
        return {"": cells.cast(pa.float64())}, set()
    sample = [cell for cell in cells[:: 1 + len(cells) // 1000].to_pylist() if cell and cell not in markers]
    sample = sample or [cell for cell in pc.unique(cells).to_pylist() if cell and cell not in markers]
    for kind, pattern, reader in ("dates", DATE, _dates), ("numbers", NUMERAL, _numbers), ("flags", FLAG, _flags):
        if 2 * sum(map(bool, map(re.compile(pattern).match, sample))) >= len(sample) > 0:
            known, used = without(cells, markers)
            readings, odd = reader(known)
            if odd:
                warnings.warn(
                    f"Column {name!r} is mostly {kind} but stays text because of {odd!r}. Mend it, or pass "
                    f"missing=[{odd!r}] or text=[{name!r}]; if it is a heading, pass header= the number of its row.",
                    stacklevel=1,
                )
            return readings, used if readings else set()
    return {}, set()


def without(cells: Column, markers: set[str]) -> tuple[Column, set[str]]:
    """Make the cells that hold a marker missing, and tell which markers there were."""
    if not may_hold(cells, {marker[0] for marker in markers if marker}):
        return cells, set()
    marked = pc.is_in(cells, pa.array(markers))
    used = set(pc.unique(cells.filter(marked)).to_pylist())
    return pc.if_else(marked, None, cells) if used else cells, used


def may_hold(cells: Column, characters: Iterable[str]) -> bool:
    """Rule characters out by a scan of a column's bytes, which is far quicker than a test of each cell."""
    firsts = {character.encode()[0] for character in characters}
    blocks = (bytes(chunk.buffers()[2] or b"") for chunk in cells.chunks)
    return any(first in block for block in blocks for first in firsts)


def _flags(cells: Column) -> tuple[Readings, str]:
    with suppress(pa.ArrowInvalid):
        return {"": cells.cast(pa.bool_())}, ""
    return {}, ""


def _numbers(cells: Column) -> tuple[Readings, str]:
    """Read with either decimal mark; failing both, give the first cell in the way."""
    # Only the first cell's unit is taken off, so that currencies are never mixed.
    unit = re.findall("[$€£¥%]", cells.drop_null()[0].as_py())[:1]
    bare = _replace(cells, dict.fromkeys(unit, "") | dict.fromkeys("\xa0\u2009\u202f", " ") | {"−": "-"})
    bare = pc.utf8_trim_whitespace(bare) if unit else bare
    likely = [mark for mark in NUMBER if pc.all(pc.match_substring_regex(bare[:1000], NUMBER[mark])).as_py()]
    if (len(likely) == 1 or (likely and not may_hold(bare, ".,"))) and (plain := _plain(bare, likely[0])):
        return {f"decimal={likely[0]!r}" if len(likely) == 1 else "": plain}, ""
    fits = {mark: pc.match_substring_regex(bare, NUMBER[mark]) for mark in likely or NUMBER}
    readings = {
        f"decimal={mark!r}": _cast(_replace(bare, dict.fromkeys(GROUP[mark] + "+ '’", "") | {mark: "."}))
        for mark, fit in fits.items()
        if pc.all(fit).as_py()
    }
    best = max(fits.values(), key=lambda fit: pc.sum(fit).as_py())
    odd = "" if readings or pc.mean(best).as_py() < 0.5 else cells.filter(pc.invert(best))[0].as_py()
    return readings, "" if odd.lstrip("+").isdigit() else odd  # a code is text by design


def _plain(cells: Column, mark: str) -> Column | None:
    """Read numbers that hold no group and no code, which takes a cast and no pattern."""
    padded = pc.and_(pc.greater_equal(cells, "00"), pc.less(cells, "0:"))  # a colon is the byte after 9
    if not (may_hold(cells, GROUP[mark] + "+xX") or pc.any(padded).as_py()):
        with suppress(pa.ArrowInvalid):
            numbers = _cast(_replace(cells, {mark: "."}))
            return None if is_long(numbers) else numbers
    return None


def _cast(cells: Column) -> Column:
    try:
        cells[:100].cast(pa.int64())  # a cast that fails is slow, so try a few first
        return cells.cast(pa.int64())
    except pa.ArrowInvalid:
        return cells.cast(pa.float64())


def is_long(numbers: Column) -> bool:
    """Tell whether a number has 16 digits or more, as a code may."""
    blocks = (chunk.to_numpy(zero_copy_only=False) for chunk in numbers.chunks if len(chunk))
    return any(max(np.fmax.reduce(block), -np.fmin.reduce(block)) >= 10**15 for block in blocks)


def _replace(cells: Column, changes: dict[str, str]) -> Column:
    for old, new in changes.items():
        cells = pc.replace_substring(cells, old, new) if old != new and may_hold(cells, old) else cells
    return cells


def _dates(cells: Column) -> tuple[Readings, str]:
    """Read with the day or the month first; failing both, give the first cell in the way."""
    with suppress(pa.ArrowInvalid):
        cells[:1000].cast(pa.timestamp("us"))
        return {"": cells.cast(pa.timestamp("us"))}, ""
    distinct = pc.unique(cells).drop_null()
    text = distinct.to_pandas()
    zoned = bool(text.str.contains(r":\d\d(?:\.\d+)? ?(?:Z|[-+]\d\d:?\d*)$").any())
    tries = {"ISO8601": pd.to_datetime(text, format="ISO8601", errors="coerce", utc=zoned)}
    text = text.str.replace(r"[-/., ]+", " ", regex=True).str.replace(r"([A-Za-z]{3})[a-z]+", r"\1", regex=True)
    for day, time in product(DAYS, TIMES):
        if pd.to_datetime(text[:20], format=day + time, errors="coerce").notna().any():
            dates = pd.to_datetime(text, format=day + time, errors="coerce")
            tries[day] = tries[day].fillna(dates) if day in tries else dates
    choice = {"%d %m": "dayfirst=True", "%m %d": "dayfirst=False"}
    readings = {
        choice.get(day[:5], ""): pa.array(dates.dt.as_unit("us")).take(pc.index_in(cells, distinct))
        for day, dates in tries.items()
        if dates.notna().all()
    }
    best = max(tries.values(), key=lambda dates: dates.count())
    return readings, "" if readings or not best.count() else distinct[int(best.isna().argmax())].as_py()


def choose(readings: Readings, cells: Column, name: str, clues: Sequence[set[str]]) -> Column:
    """Pick the reading that the first decisive set of `clues` names, or refuse to guess."""
    first, *others = readings.values()
    if not others or first.equals(others[0]):
        return first
    for clue in clues:
        if len(named := clue & readings.keys()) == 1:
            return readings[named.pop()]
    row = pc.index(pc.not_equal(first, others[0]), True).as_py()
    ways = " or ".join(f"{argument} to read {values[row].as_py()}" for argument, values in readings.items())
    raise ValueError(f"{cells[row].as_py()!r} in column {name!r} reads two ways, and nothing tells which. Pass {ways}.")
