"""Settle what kind of target a learner's project has, and which rows must stay on one side of a split."""

import pandas as pd

from labutils.features.notes import counted
from labutils.readers.names import find_column

# A fifth is locked away, and the rest must still make folds. A spread needs two groups in the test set.
MIN_TIMES, MIN_GROUPS = 6, 10


def project_roles(
    table: pd.DataFrame,
    target: str | None,
    *,
    kind: str | None = None,
    time: str | None = None,
    group: str | None = None,
) -> tuple[str | None, pd.Series]:
    """Return the kind of target ("class", "number" or None), and a key for each row that has one.

    The key is the column `time` or `group`. With neither, it is the row's label, in a Series with no name. The notes
    spell the arguments as the capstone does: ``MY_KIND``, ``MY_TIME`` and ``MY_GROUP``.
    """
    key = _key(table, time, group)
    return None if target is None else _kind(table[find_column(table.columns, target)], kind), key


def _kind(target: pd.Series, kind: str | None) -> str:
    if kind not in (None, "class", "number"):
        raise ValueError('MY_KIND must be "class", "number" or None.')
    if kind is not None:
        return kind
    numbers = pd.to_numeric(target, errors="coerce")
    is_number = numbers.nunique() > 10 and numbers.count() >= 0.9 * target.count()
    kind, other = ("number", "class") if is_number else ("class", "number")
    print(f"Treating {target.name} as a {kind}.")
    if 2 < numbers.nunique() <= 30:
        print(f"  To treat it as a {other}: MY_KIND = {other!r}")
    return kind


def _key(table: pd.DataFrame, time: str | None, group: str | None) -> pd.Series:
    if time and group:
        raise ValueError("Set MY_TIME to test on later rows or MY_GROUP for new groups, not both.")
    name = time or group
    if not name:
        return table.index.to_series().rename(None)
    key = table[find_column(table.columns, name)]
    if time and key.dtype.kind not in "Miuf":
        raise ValueError(f"{key.name!r} holds text. To read it as dates: MY_OPTIONS = { ({'dates': [key.name]})!r}")
    fewest = MIN_TIMES if time else MIN_GROUPS
    if key.nunique() < fewest:
        raise ValueError(
            f"Too few different values of {key.name!r}: a test set and folds need {fewest}. "
            "Name a finer column, or find more rows."
        )
    if key.hasnans:
        print(f"Left out {counted(key.isna().sum(), 'row')} with no {key.name}.")
    return key.dropna()
