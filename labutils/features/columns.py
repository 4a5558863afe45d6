"""Recognise the columns that would mislead a method: ids, codes and copies of the target."""

import re

import numpy as np
import pandas as pd

from labutils.features.repairs import MAX_CATEGORIES, is_text

ID_NAME = r"\bid$|^id\b"
SERIAL_NAME = r"\b(no|nr|num|number|key|serial|ref)$"
CODE_NAME = r"\b(zip|(zip|post)?code|postal|type|category|region|district|department|occupation)$"
CASE_NAME = r"\b(subject|patient|participant|person|customer|user|student|animal)( (no|nr|num|number))?$"
YEAR_NAME = r"\b(year|yr)\b"


def is_empty(column: pd.Series) -> bool:
    return bool(column.count() < len(column) / 2)


def is_free_text(column: pd.Series) -> bool:
    """Tell whether the values recur too seldom to be categories."""
    sizes = column.value_counts()
    return bool(len(sizes) > sizes.sum() / 2 or sizes.head(MAX_CATEGORIES).sum() < sizes.sum() / 2)


def is_named_as_id(column: pd.Series) -> bool:
    if _is_named(column, ID_NAME):
        return True
    values = _whole_numbers(column)
    return _is_named(column, SERIAL_NAME) and len(np.unique(values)) > min(MAX_CATEGORIES, 0.9 * len(column))


def may_name_cases(column: pd.Series) -> bool:
    """Tell whether the values could say whom or what each row was measured on."""
    return is_text(column) or is_named_as_id(column) or _is_named(column, CASE_NAME)


def counts_the_rows(column: pd.Series) -> bool:
    """Tell whether whole numbers were handed out, one to a row, and not measured."""
    values = _whole_numbers(column)
    n, repeats = len(values), len(values) - len(np.unique(values))
    if n < 10 or repeats > n / 20 or _holds_years(column):
        return False
    # Measurements coincide, as birthdays do. So many numbers in so small a range would make this many equal pairs.
    expected_pairs = n * (n - 1) / 2 / (np.ptp(values) + 1)
    if expected_pairs >= 4.5 + 5 * repeats:
        return True
    rises = n >= 50 and (np.diff(values) > 0).all()
    return bool(rises and np.corrcoef(values, np.arange(n))[0, 1] > 0.99)


def holds_codes(column: pd.Series) -> bool:
    """Tell whether whole numbers stand for categories, by the column's name or by being few, long and not round."""
    codes = np.unique(_whole_numbers(column))
    if len(codes) < 3 or _holds_years(column):
        return False
    if _is_named(column, CODE_NAME):
        return True
    are_few = len(codes) <= min(12, len(column) / 10)
    are_long = codes[0] >= 10_000 and len(str(int(codes[0]))) == len(str(int(codes[-1])))
    return bool(are_few and are_long and (codes % 50).any())


def copies(column: pd.Series, target: pd.Series) -> bool:
    """Tell whether `column` is the target again, under other labels or in other units."""
    known = column.notna() & target.notna()
    column, target = column[known], target[known]
    distinct, classes = column.nunique(), target.nunique()
    if len(column) < 10 or min(distinct, classes) < 2:
        return False
    if distinct == classes <= min(MAX_CATEGORIES, len(column) / 2):
        pairs = pd.crosstab(column.to_numpy(), target.to_numpy()).to_numpy()
        strays = len(column) - min(pairs.max(axis=0).sum(), pairs.max(axis=1).sum())
        # Set against the rows outside the largest class, or any two rare events would pass for copies.
        return bool(strays <= 0.02 * (len(column) - pairs.sum(axis=0).max()))
    if column.dtype.kind not in "iuf" or target.dtype.kind not in "iuf":
        return False
    return bool(abs(column.corr(target)) > 1 - 1e-7)


def _is_named(column: pd.Series, pattern: str) -> bool:
    words = re.sub(r"([a-z])([A-Z])", r"\1 \2", str(column.name))
    return bool(re.search(pattern, re.sub(r"[\W_]+", " ", words).strip().lower()))


def _whole_numbers(column: pd.Series) -> np.ndarray:
    """Return the known values if all are whole numbers, and otherwise none."""
    if is_text(column) or column.dtype.kind in "Mm":
        return np.array([])
    values: np.ndarray = column.dropna().to_numpy(float)
    return values if (values % 1 == 0).all() else np.array([])


def _holds_years(column: pd.Series) -> bool:
    return _is_named(column, YEAR_NAME) or bool(1900 <= column.min() and column.max() <= 2100)
