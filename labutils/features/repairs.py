"""Give a column the type that it was meant to have: numbers, or categories with one spelling each."""

import pandas as pd

from labutils.features.notes import advise, counted, listed

MISSING, OTHER = "(missing)", "(other)"
MAX_CATEGORIES = 50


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


def _is_mostly_numbers(column: pd.Series) -> bool:
    sizes = as_text(column).value_counts()
    is_number = pd.to_numeric(sizes.index, errors="coerce").notna()
    odd = sizes[~is_number]
    if odd.empty or odd.sum() > 0.1 * sizes.sum() or sizes.index.str.match(r"0\d").any():
        return False
    # Among a few numbers, a word that recurs is one more category, as in 0, 1, 2, 3+.
    return bool(is_number.sum() > 10 or odd.max() <= 2)


def _as_numbers(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "M":
        print(f"Counted {column.name} in days from its first date.")
        return (column - column.min()) / pd.Timedelta(days=1)
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    odd = column[numbers.isna() & column.notna()]
    if len(odd):
        cells = listed(map(repr, odd.unique()))
        print(f"Read {column.name} as numbers, with a gap for {counted(len(odd), 'other cell')}: {cells}.")
    return numbers


def _one_spelling(column: pd.Series) -> pd.Series:
    """Merge values that differ only in capitals, spaces or a final stop, under the commonest spelling."""
    text = as_text(column)
    spellings = text.value_counts().index.to_series()
    keys = spellings.str.lower().str.replace(r"\s+|\.\s*$", "", regex=True)
    is_free_text = len(spellings) > text.count() / 2
    # If only capitals tell the values apart, as in the genotypes AA, Aa and aa, then they are meant.
    if is_free_text or keys.nunique() in (1, len(spellings)):
        return column
    usual = spellings.groupby(keys).transform("first")
    merged = [f"{rare!r} as {common!r}" for rare, common in usual.items() if rare != common]
    print(f"In {column.name}, read {listed(merged)}.")
    advise("keep them apart", str(column.name), "as written")
    return text.map(usual)
