"""Take a cube's dimensions and measure from a learner's table, without losing a row."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from labutils.features import find_column
from labutils.features.choose import treatments_of
from labutils.features.repairs import MISSING, repaired

MAX_DIMENSIONS = 4
RESERVED = ("(all)", MISSING)


def facts_of(
    table: pd.DataFrame, dimensions: Sequence[str], measure: str, *, treat_as: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """Return every row of the `dimensions` and, last, the `measure` as floats.

    Spellings and stray words are mended as `usable` mends them, with the same notes and the same `treat_as`.
    """
    dimensions = [dimensions] if isinstance(dimensions, str) else dimensions
    if not 1 <= len(dimensions) <= MAX_DIMENSIONS:
        raise ValueError("MY_DIMENSIONS must be a list of one to four column names.")
    names = [find_column(table.columns, name) for name in [*dimensions, measure]]
    if len({name.lower() for name in names}) < len(names):
        raise ValueError("Name each column once. To SQL, 'Site' and 'site' are the same.")

    treatments = treatments_of(table, treat_as or {})
    facts = pd.DataFrame({name: repaired(table[name], treatments.get(name)) for name in names})
    *dimensions, measure = names
    if facts[measure].dtype.kind not in "biuf":
        raise ValueError(
            f"{measure!r} does not hold numbers. Choose another measure or, to make gaps of its words: "
            f"MY_TREAT_AS = { ({measure: 'number'})!r}"
        )
    for name in dimensions:
        if facts[name].isin(RESERVED).any():
            raise ValueError(
                f"{name!r} holds one of the cube's own labels, {RESERVED}. To make gaps of them: "
                f"MY_OPTIONS = { ({'missing': list(RESERVED)})!r}"
            )
    facts[measure] = facts[measure].astype(float).replace([np.inf, -np.inf], np.nan)
    return facts
