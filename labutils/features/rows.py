"""Choose the rows that a method can use, and account for the others."""

import numpy as np
import pandas as pd

from labutils.features.notes import advise, counted, listed

MAX_CLASSES = 30


def without_gaps(table: pd.DataFrame, needed: list[str], target: str | None) -> pd.DataFrame:
    """Leave out the rows with a gap in a `needed` column, and name the column that cost most."""
    gaps = table[needed].isna()
    lost = gaps.any(axis=1)
    if lost.any():
        print(f"Left out {lost.sum():,} of {len(table):,} rows, for missing values.")
    if lost.mean() > 0.02:
        worst = gaps.sum().idxmax()
        print(f"  The column with most gaps is {worst}, with {gaps[worst].sum():,}.")
        if worst != target:
            print(f"  To do without it: MY_LEAVE_OUT = {[worst]!r}")
    return table[~lost]


def without_copies(table: pd.DataFrame, known: bool | None, seed: int) -> pd.DataFrame:
    """Leave out repeated rows if they are `known` to be copies or, unasked, if coincidence cannot explain them."""
    if known not in (None, True, False):
        raise ValueError("MY_DROP_REPEATS must be True, False or None.")
    if known is False:
        return table
    repeats = table.duplicated()
    if not repeats.any() or not (known or _are_copies(table, repeats, seed)):
        return table
    print(f"Left out {counted(repeats.sum(), 'repeat')} of earlier rows, since a model can pass by remembering them.")
    if known is None:
        print("  If they are different cases that look alike: MY_DROP_REPEATS = False")
    return table[~repeats]


def _are_copies(table: pd.DataFrame, repeats: pd.Series, seed: int) -> bool:
    """Tell whether rows repeat far more than they do once each column is shuffled, and hold a fine measurement."""
    # Answers to a questionnaire go together, so whole rows of them coincide without being copies.
    if repeats.mean() < 0.02 or not (table.select_dtypes("number").nunique() > 20).any():
        return False
    rng = np.random.default_rng(seed)
    shuffled = pd.DataFrame({name: rng.permutation(pd.factorize(column)[0]) for name, column in table.items()})
    return bool(repeats.sum() > 10 * (shuffled.duplicated().sum() + 0.5))


def without_wild(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Leave out the rows that hold a wild value in one of these columns."""
    for name in names:
        wild = _is_wild(table[name])
        if wild.any():
            values = listed(f"{value:,.10g}" for value in table.loc[wild, name].unique())
            rest = table.loc[~wild, name]
            print(
                f"Left out {counted(wild.sum(), 'wild row')} ({listed(table.index[wild])}, counting from 0): "
                f"{name} is {values}, and otherwise {rest.min():,.10g} to {rest.max():,.10g}."
            )
            advise("keep such rows", name, "as written")
            table = table[~wild]
    return table


def _is_wild(column: pd.Series) -> pd.Series:
    """Mark the few values, if any, that a gap of five times the range of all the rest sets apart."""
    values = np.unique(column.dropna().to_numpy(float))
    for low, high in sorted(np.ndindex(4, 4), key=sum, reverse=True):  # how many values to set aside at each end
        rest = values[low : len(values) - high]
        if len(values) - low - high < 5:
            continue
        reach = 5 * np.ptp(rest)
        wild = (column < rest[0] - reach) | (column > rest[-1] + reach)
        if column[wild].nunique() == low + high and wild.sum() <= max(1, len(column) / 20):
            return wild
    return pd.Series(False, index=column.index)


def common_classes(rows: pd.DataFrame, target: str, min_per_class: int) -> pd.DataFrame:
    """Leave out the classes with too few rows, and refuse a target that is not made of classes."""
    sizes = rows[target].value_counts()
    if len(sizes) > MAX_CLASSES or len(sizes) > len(rows) / 2:
        raise ValueError(
            f"{target!r} has {len(sizes):,} different values, so it is a measurement or an id, not a class. "
            "Name a column of classes or, to predict a number, see lab 11."
        )
    rare = sizes.index[sizes < min_per_class]
    if len(sizes) - len(rare) < 2:
        raise ValueError(f"The method needs two classes of {target!r} with {min_per_class} rows or more each.")
    if len(rare):
        print(f"Left out classes with under {min_per_class} rows: {', '.join(map(str, sorted(rare)))}.")
    rows = rows[~rows[target].isin(rare)]
    # scikit-learn takes classes such as 0.5 and 1.5 for a measurement.
    fractional = pd.api.types.is_float_dtype(rows[target]) and (rows[target] % 1 != 0).any()
    return rows.astype({target: str}) if fractional else rows
