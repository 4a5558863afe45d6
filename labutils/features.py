"""Pick the part of a learner's table that a lab's method can use, and say what was left out."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from labutils.readers.cells import find_column as find_column

MIN_ROWS = 10
MAX_CLASSES = 30


def usable(
    table: pd.DataFrame,
    target: str | None = None,
    *,
    leave_out: Sequence[str] = (),
    keep_text: bool = False,
    keep_gaps: bool = False,
    min_columns: int = 1,
    min_per_class: int | None = None,
    max_rows: int | None = None,
    seed: int = 0,
) -> tuple[pd.DataFrame, pd.Series | None]:
    """Return the features and the target of `table`, and print every column or row that was left out.

    Ids, dates, constant columns and columns more than half empty are never features.

    Parameters
    ----------
    target
        The column to predict, if any. Rows that lack it are left out.
    leave_out
        Further columns to ignore.
    keep_text, keep_gaps
        Keep columns of categories, and rows with missing values, for methods that can deal with them.
    min_columns
        The fewest features that the method needs.
    min_per_class
        Treat the target as classes, and leave out any class with fewer rows.
    max_rows, seed
        Take a random sample of a longer table.
    """
    table = table.replace([np.inf, -np.inf], np.nan)
    target = None if target is None else find_column(table.columns, target)
    unwanted = [find_column(table.columns, name) for name in ([leave_out] if isinstance(leave_out, str) else leave_out)]
    reasons = {name: _flaw(table[name], keep_text) for name in table if name != target and name not in unwanted}
    names = [name for name, reason in reasons.items() if not reason]
    for reason in dict.fromkeys(filter(None, reasons.values())):
        print(f"Left out ({reason}): {', '.join(str(name) for name in reasons if reasons[name] == reason)}.")
    if len(names) < min_columns:
        raise ValueError(f"This method needs {min_columns} usable columns or more, and the table has {len(names)}.")

    rows = table.dropna(subset=([] if keep_gaps else names) + ([] if target is None else [target]))
    if len(rows) < len(table):
        print(f"Left out {len(table) - len(rows):,} of {len(table):,} rows, for missing values.")
    if max_rows is not None and len(rows) > max_rows:
        print(f"Took a random sample of {max_rows:,} of {len(rows):,} rows.")
        rows = rows.sample(max_rows, random_state=seed).sort_index()
    if len(rows) < MIN_ROWS:
        raise ValueError(
            f"Only {len(rows)} rows are usable, and the method needs {MIN_ROWS}. "
            "If a column with many gaps is the cause, leave it out."
        )
    if target is not None and min_per_class is not None:
        rows = _common_classes(rows, target, min_per_class)
    if flat := [name for name in names if rows[name].nunique() < 2]:
        print(f"Left out (constant in the rows that remain): {', '.join(map(str, flat))}.")
        return usable(
            rows[[name for name in rows if name == target or (name in names and name not in flat)]],
            target,
            keep_text=keep_text,
            keep_gaps=keep_gaps,
            min_columns=min_columns,
        )
    print(f"Using {len(rows):,} rows and {len(names)} feature{'s' * (len(names) != 1)}.")
    features = rows[names].astype({name: float for name in names if pd.api.types.is_numeric_dtype(rows[name])})
    return features, None if target is None else rows[target]


def _flaw(column: pd.Series, keep_text: bool) -> str | None:
    values = column.dropna()
    distinct = values.nunique()
    if len(values) < len(column) / 2:
        return "more than half empty"
    if distinct < 2:
        return "constant"
    if pd.api.types.is_datetime64_any_dtype(column):
        return "dates"
    words = re.sub(r"([a-z])([A-Z])", r"\1 \2", str(column.name))
    if re.search(r"(^|[\W_])id$|^id[\W_]", words, re.IGNORECASE):
        return "an id"
    if not pd.api.types.is_numeric_dtype(column):
        return None if keep_text and distinct <= min(50, len(values) / 2) else "text"
    if distinct == len(values) >= MIN_ROWS and (np.diff(np.sort(values.to_numpy(float))) == 1).all():
        return "counts the rows"
    return None


def _common_classes(rows: pd.DataFrame, target: str, min_per_class: int) -> pd.DataFrame:
    sizes = rows[target].value_counts()
    if len(sizes) > MAX_CLASSES or len(sizes) > len(rows) / 2:
        raise ValueError(
            f"{target!r} has {len(sizes):,} different values, so it is a measurement or an id, not a class. "
            "Name a column of classes, or make one with pandas.qcut."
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
