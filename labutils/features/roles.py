"""Read a column that the learner has named for one role: amounts, a mark of anomalies, or a place."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from labutils.features.notes import listed
from labutils.features.repairs import as_text, is_text, repaired
from labutils.readers.names import find_column


def amounts(column: pd.Series, remedy: str) -> pd.Series:
    """Return `column` as floats, with gaps for a few stray words. Refuse any other column, and advise `remedy`."""
    known = column.dropna()
    words = known[pd.to_numeric(known, errors="coerce").isna()] if is_text(column) else known[:0]
    if column.dtype.kind in "Mm" or known.empty or len(words) > len(known) / 10:
        example = f", not values like {str(words.iloc[0])!r}" if len(words) else ""
        raise ValueError(f"{column.name!r} must hold only numbers{example}. {remedy}")
    return repaired(column, "number").replace([np.inf, -np.inf], np.nan)


def marked(target: pd.Series, value: object = None) -> pd.Series:
    """Tell which rows have `value`, the lessons' ``MY_ANOMALY``, or else the rarest value, and print which it was."""
    labels = as_text(target)
    sizes = labels.value_counts().sort_index(ascending=False)  # in a tie, 1 before 0 and yes before no
    if value is None:
        wanted = sizes.index == sizes.idxmin()
    else:
        wanted = sizes.index.str.casefold() == as_text(pd.Series([value])).str.casefold().iloc[0]
    if not wanted.any():
        raise ValueError(f"MY_ANOMALY must be None or a value of {target.name!r}: {listed(sizes.index)}.")
    is_marked = labels.isin(sizes.index[wanted])
    print(f"Anomalies: {is_marked.sum():,} of {len(labels):,} rows, where {target.name} is {sizes.index[wanted][0]}.")
    return is_marked


def positions(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Return the columns of latitude and longitude that `names`, the lessons' ``MY_POSITION``, gives in that order."""
    remedy = "MY_POSITION must name latitude, then longitude, in degrees."
    if isinstance(names, str) or len(names) != 2:
        raise ValueError(remedy)
    places = pd.concat([amounts(table[find_column(table.columns, name)], remedy) for name in names], axis=1)
    for (name, column), limit in zip(places.items(), [90, 360], strict=True):
        if column.abs().max() > limit:
            raise ValueError(
                f"{name!r} reaches {column[column.abs().idxmax()]:g}. {remedy} "
                'If that value stands for "unknown", list it under "missing" in MY_OPTIONS.'
            )
    return places
