"""Give a column the type that it was meant to have: numbers, or categories with one spelling each."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from labutils.features.notes import advise, counted, listed
from labutils.readers.columns import Kind, classify, to_numbers

MISSING, OTHER = "(missing)", "(other)"
MAX_CATEGORIES = 50
MAX_TICKS = 20


def repaired(column: pd.Series, treatment: str | None) -> pd.Series:
    """Return `column` as the learner asked for it or, unasked, with its slips of typing mended."""
    if pd.api.types.infer_dtype(column) == "boolean" and column.hasnans and treatment != "category":
        return column.astype(float)
    if treatment == "number":
        return _as_numbers(column)
    if treatment == "category":
        return _one_spelling(as_text(column))
    if treatment == "as written" or not is_text(column):
        return column
    if _is_mostly_numbers(column):
        numbers = _as_numbers(column)
        advise("take its values as categories", str(column.name), "category")
        return numbers
    return _one_spelling(column)


def is_text(column: pd.Series) -> bool:
    return column.dtype.kind not in "biufMm"


def as_text(column: pd.Series) -> pd.Series:
    """Spell each value out, with 7.0 as 7. Gaps stay gaps."""
    text = column.astype("str")
    return text.str.removesuffix(".0") if column.dtype.kind == "f" else text


def fewer_categories(column: pd.Series) -> pd.Series:
    """Pool the rarest categories of a column that has too many to encode."""
    sizes = column.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    if len(sizes) <= MAX_CATEGORIES:
        return column
    rare = sizes.index[MAX_CATEGORIES - 1 :]
    print(f"Pooled the {len(rare):,} rarest categories of {column.name} as {OTHER}.")
    return column.mask(column.isin(rare), OTHER)


def ticks(column: pd.Series) -> pd.DataFrame:
    """Give a 0/1 column for each option of a "tick all that apply" question, and any other text as it is."""
    text = as_text(column)
    if not text.str.contains("[;,]").any():
        return column.to_frame()
    mark = ";" if text.str.contains(";").any() else ","
    answers = pd.Series(text.dropna().unique()).str.split(mark)
    options = answers.explode().str.strip()
    # Names like "Leeds, UK" all have as many parts, and prose has too many different ones.
    are_lists = answers.str.len().nunique() > 1 and options.nunique() < min(len(answers), MAX_TICKS + 1)
    if not are_lists or options.str.fullmatch(r"\d+").any():
        return column.to_frame()
    flags = text.str.replace(rf"\s*{mark}\s*", mark, regex=True).str.get_dummies(mark)
    print(f"Split {column.name} into a 0/1 column for each of: {listed(flags)}.")
    advise("keep each list as one category", str(column.name), "category")
    return flags.add_prefix(f"{column.name}: ")


def _parsed(column: pd.Series) -> pd.Series:
    """Read what can be read as numbers, with a decimal comma if more cells need that than a point."""
    if is_text(column):
        cells = pa.array(as_text(column).fillna("").tolist(), pa.string())
        kinds = classify(cells)
        point, comma = (kinds & kind.value > 0 for kind in (Kind.POINT, Kind.COMMA))
        if comma.sum() > point.sum():
            return pd.Series(to_numbers(pc.if_else(comma, cells, None), ","), column.index, name=column.name)
    return pd.to_numeric(column, errors="coerce").astype(float)


def _is_mostly_numbers(column: pd.Series) -> bool:
    sizes = as_text(column).value_counts()
    is_number = _parsed(sizes.index.to_series()).notna()
    odd = sizes[~is_number]
    if odd.empty or odd.sum() > 0.1 * sizes.sum() or sizes.index.str.match(r"0\d").any():
        return False
    # Among a few numbers, a word that recurs is one more category, as in 0, 1, 2, 3+.
    return bool(is_number.sum() > 10 or odd.max() <= 2)


def _as_numbers(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "M":
        print(f"Counted {column.name} in days from its first date.")
        return (column - column.min()) / pd.Timedelta(days=1)
    numbers = _parsed(column)
    odd = column[numbers.isna() & column.notna()]
    if len(odd):
        cells = listed(map(repr, odd.unique()))
        print(f"Read {column.name} as numbers, with a gap for {counted(len(odd), 'other cell')}: {cells}.")
    return numbers


def _one_spelling(column: pd.Series) -> pd.Series:
    """Merge values that differ only in capitals, spaces or a final stop, or are initials, under one spelling."""
    text = as_text(column)
    spellings = text.value_counts().index.to_series()
    keys = spellings.str.lower().str.replace(r"\s+|\.\s*$", "", regex=True)
    keys = keys.replace(_initials(set(keys)))
    is_free_text = len(spellings) > text.count() / 2
    # If only capitals tell the values apart, as in the genotypes AA, Aa and aa, then they are meant.
    if is_free_text or keys.nunique() in (1, len(spellings)):
        return column
    usual = spellings.groupby(keys).transform("first")
    merged = [f"{rare!r} as {common!r}" for rare, common in usual.items() if rare != common]
    print(f"In {column.name}, read {listed(merged)}.")
    advise("keep them apart", str(column.name), "as written")
    return text.map(usual)


def _initials(keys: set[str]) -> dict[str, str]:
    """Pair letters with words, as in M, F, male and female, if there are several and each begins just one word."""
    letters = [key for key in keys if len(key) == 1 and key.isalpha()]
    words = {letter: [key for key in keys if key.startswith(letter) and key != letter] for letter in letters}
    # A+ and A1 are not what A is short for.
    if len(letters) < 2 or not all(len(found) == 1 and found[0].isalpha() for found in words.values()):
        return {}
    return {letter: found[0] for letter, found in words.items()}
