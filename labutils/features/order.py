"""Notice rows that follow one another in time, and so are not independent."""

import numpy as np
import pandas as pd

from labutils.features.rows import MAX_CLASSES

LAG = 4
# Over one row a random walk moves half as far as over four. Independent rows move equally far.
MAX_RATIO = 0.7
MIN_ROWS = 40


def in_sequence(features: pd.DataFrame, target: pd.Series | None = None, *, known: bool | None = None) -> bool:
    """Tell whether the rows are a series in time, and print a note if they seem to be.

    They seem so if the target and some feature drift from row to row or, with no target, if half of the features do.
    A table that is merely sorted does not count. `known`, the lessons' ``MY_IN_ORDER``, overrides the guess.
    """
    if known not in (None, True, False):
        raise ValueError("MY_IN_ORDER must be True, False or None.")
    if known is not None:
        return known
    if len(features) < MIN_ROWS:
        return False
    numbers = [column.dropna() for _, column in features.select_dtypes("number").items()]
    if target is None:
        drifting = sum(_drifts(column) and not _is_sorted(column) for column in numbers)
        found = drifting >= max(1, len(numbers) / 2)
    else:
        found = _target_drifts(target) and any(map(_drifts, numbers))
    if found:
        print("Each row resembles the one before it, so the rows are taken as a series in time.")
        print("  If their order means nothing: MY_IN_ORDER = False")
    return found


def _is_sorted(column: pd.Series) -> bool:
    return bool(column.is_monotonic_increasing or column.is_monotonic_decreasing)


def _drifts(column: pd.Series) -> bool:
    if len(column) <= 2 * LAG:
        return False
    return _usual_step(column, 1) < MAX_RATIO * _usual_step(column, LAG)


def _usual_step(column: pd.Series, lag: int) -> float:
    """Average the steps but for the largest quarter, which holds any jumps between sorted groups."""
    steps = np.sort(column.diff(lag).dropna().abs())
    return float(steps[: 3 * len(steps) // 4].mean())


def _target_drifts(target: pd.Series) -> bool:
    if target.dtype.kind in "iuf" and target.nunique() > MAX_CLASSES:
        return _drifts(target) and not _is_sorted(target)
    codes = pd.factorize(target)[0]
    near, far = (np.mean(codes[lag:] != codes[:-lag]) for lag in (1, LAG))
    return bool(near < 0.8 * far) and not _is_sorted(pd.Series(codes))
