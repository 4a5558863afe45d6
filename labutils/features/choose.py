"""Pick the part of a learner's table that a lab's method can use."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd

from labutils.features import columns, find_column
from labutils.features.leaks import one_row_a_case, question_telltales
from labutils.features.notes import advise, counted, listed
from labutils.features.repairs import MISSING, as_text, fewer_categories, is_text, repaired, ticks
from labutils.features.rows import common_classes, without_copies, without_gaps, without_wild
from labutils.verdicts import FOLDS

MIN_ROWS = 10
TREATMENTS = ("number", "category", "as written")
# The reasons for leaving a column out that no setting can overcome.
FINAL = ("constant", "empty", "text")


def usable(
    table: pd.DataFrame,
    target: str | None = None,
    *,
    leave_out: Sequence[str] = (),
    treat_as: Mapping[str, str] | None = None,
    keep_text: bool = False,
    keep_gaps: bool = False,
    drop_wild: bool = False,
    drop_repeats: bool | None = False,
    numeric_target: bool = False,
    min_columns: int = 1,
    min_numbers: int = 0,
    min_per_class: int | None = None,
    max_rows: int | None = None,
    seed: int = 0,
) -> tuple[pd.DataFrame, pd.Series | None]:
    """Return the features and the target of `table`, and print all that was mended or left out.

    Numbers come back as floats and categories as text, under the table's own row labels. The notes spell
    `leave_out` and `treat_as` as the lessons do: ``MY_LEAVE_OUT`` and ``MY_TREAT_AS``.

    Parameters
    ----------
    target
        The column to predict, if any. Rows that lack it are left out.
    leave_out
        Further columns to ignore.
    treat_as
        Columns to use whatever they look like, each as "number", "category" or "as written". The last also keeps
        its spellings and its wild values.
    keep_text
        Keep columns of categories.
    keep_gaps
        Keep gaps as they are. Otherwise a missing number costs its row, and a missing category is "(missing)".
    drop_wild
        Leave out rows with a value far from all others, for methods that one such row would sway.
    drop_repeats
        Leave out rows that repeat an earlier one in every column used. None does so if they seem to be copies. The
        note spells this ``MY_DROP_REPEATS``.
    numeric_target
        Refuse a target that is not numbers that vary.
    min_columns, min_numbers
        The fewest features that the method needs, and how many of them must be numbers.
    min_per_class
        Treat the target as classes, and leave out any class with fewer rows. With five or more, one for each fold,
        they are taken to be predicted: a column that gives them away is named and, unless `drop_repeats` is False, a
        case that was measured many times keeps one row.
    max_rows, seed
        Take a random sample of a longer table.
    """
    target = None if target is None else find_column(table.columns, target)
    treatments = treatments_of(table, treat_as or {})
    source = table
    table = _mended(table, target, leave_out, treatments)
    if keep_text:
        table = _with_ticks(table, [target, *treatments])
    table = _usable_columns(table, target, treatments, keep_text, keep_gaps)
    _require_columns(table, target, min_columns, min_numbers)

    needed = [name for name in table if name == target or not keep_gaps]
    table = without_gaps(table, needed, target)
    if drop_wild:
        table = without_wild(table, _measurements(table, target if min_per_class else None, treatments))
    predicted = _predicted_classes(target, min_per_class)
    table = _without_repeats(table, source, predicted, drop_repeats, seed)
    table = _sample(table, max_rows, seed)
    if target is not None and min_per_class is not None:
        table = common_classes(table, target, min_per_class)
    if target is not None and numeric_target:
        table[target] = _amounts(table[target])

    table = _still_varying(table, target)
    _require_columns(table, target, min_columns, min_numbers)
    features = table.drop(columns=[] if target is None else target)
    question_telltales(table, predicted)
    print(f"Using {len(features):,} rows and {counted(features.shape[1], 'feature')}.")
    return features, None if target is None else table[target]


def treatments_of(table: pd.DataFrame, treat_as: Mapping[str, str]) -> dict[str, str]:
    """Check `treat_as`, and return it under the table's own names."""
    if not isinstance(treat_as, Mapping) or any(way not in TREATMENTS for way in treat_as.values()):
        raise ValueError(f"MY_TREAT_AS gives each column one of {TREATMENTS}, as in {{'zip': 'category'}}.")
    return {find_column(table.columns, name): way for name, way in treat_as.items()}


def _mended(
    table: pd.DataFrame, target: str | None, leave_out: Sequence[str], treatments: dict[str, str]
) -> pd.DataFrame:
    unwanted = {find_column(table.columns, name) for name in ([leave_out] if isinstance(leave_out, str) else leave_out)}
    mended = {
        name: repaired(column, treatments.get(name))
        for name, column in table.items()
        if name == target or name not in unwanted
    }
    return pd.DataFrame(mended, index=table.index).replace([np.inf, -np.inf], np.nan)


def _with_ticks(table: pd.DataFrame, spared: list[str | None]) -> pd.DataFrame:
    split = dict[Hashable, pd.Series]()
    for name, column in table.items():
        split |= {name: column} if name in spared or not is_text(column) else dict(ticks(column).items())
    return pd.DataFrame(split, index=table.index)


def _usable_columns(
    table: pd.DataFrame, target: str | None, treatments: dict[str, str], keep_text: bool, keep_gaps: bool
) -> pd.DataFrame:
    kept, left_out = {}, dict[str, list[str]]()
    for name, column in table.items():
        if name == target:
            kept[name] = column
            continue
        reason = _obstacle(column, keep_text, keep_gaps)
        if reason is None and name not in treatments:
            reason = _suspicion(column, None if target is None else table[target], keep_text)
        if reason is None:
            kept[name] = _as_feature(column, name in treatments, keep_gaps)
        else:
            left_out.setdefault(reason, []).append(name)
    for reason, names in left_out.items():
        print(f"Left out ({reason}): {listed(names)}.")
        if reason not in FINAL:
            advise("use one all the same", names[0], "category" if is_text(table[names[0]]) else "number")
    return pd.DataFrame(kept, index=table.index)


def _obstacle(column: pd.Series, keep_text: bool, keep_gaps: bool) -> str | None:
    """Say why the method cannot take this column as it stands."""
    # A column that holds "yes" or nothing has two categories.
    gap_counts = is_text(column) and keep_text and not keep_gaps
    if column.nunique(dropna=not gap_counts) < 2:
        return "constant" if column.count() else "empty"
    if column.dtype.kind in "Mm":
        return "dates"
    if is_text(column) and not keep_text:
        return "text"
    return None


def _suspicion(column: pd.Series, target: pd.Series | None, keep_text: bool) -> str | None:
    """Say why this column would probably mislead the method."""
    if columns.is_named_as_id(column):
        return "an id"
    if columns.counts_the_rows(column):
        return "counts the rows"
    if is_text(column) and columns.is_free_text(column):
        return "free text"
    if columns.is_empty(column) and not is_text(column):
        return "more than half empty"
    if target is not None and columns.copies(column, target):
        return "a copy of the target"
    if columns.holds_codes(column) and (not keep_text or columns.is_free_text(column)):
        return "codes, not amounts"
    return None


def _as_feature(column: pd.Series, as_asked: bool, keep_gaps: bool) -> pd.Series:
    if not as_asked and columns.holds_codes(column):
        print(f"Took {column.name} as categories, since its numbers look like codes.")
        advise("take them as amounts", str(column.name), "number")
    elif not is_text(column):
        return column.astype(float)
    categories = fewer_categories(as_text(column))
    if keep_gaps or not categories.hasnans:
        return categories
    print(f"Took {counted(categories.isna().sum(), 'gap')} in {column.name} as the category {MISSING}.")
    return categories.fillna(MISSING)


def _measurements(table: pd.DataFrame, classes: str | None, treatments: dict[str, str]) -> list[str]:
    return [name for name in table.select_dtypes("number") if name != classes and treatments.get(name) != "as written"]


def _predicted_classes(target: str | None, min_per_class: int | None) -> str | None:
    """Return the target if its classes must fill every fold. Classes that only group or colour rows cannot leak."""
    return target if min_per_class is not None and min_per_class >= FOLDS else None


def _without_repeats(
    table: pd.DataFrame, source: pd.DataFrame, classes: str | None, known: bool | None, seed: int
) -> pd.DataFrame:
    table = without_copies(table, known, seed)
    return table if classes is None or known is False else one_row_a_case(table, classes, source)


def _sample(table: pd.DataFrame, max_rows: int | None, seed: int) -> pd.DataFrame:
    if max_rows is not None and len(table) > max_rows:
        print(f"Took a random sample of {max_rows:,} of {len(table):,} rows.")
        table = table.sample(max_rows, random_state=seed).sort_index()
    if len(table) < MIN_ROWS:
        raise ValueError(
            f"Only {len(table)} rows are usable, and the method needs {MIN_ROWS}. "
            "If a column with many gaps is the cause, leave it out."
        )
    return table


def _amounts(target: pd.Series) -> pd.Series:
    if target.dtype.kind not in "biuf" or target.nunique() < 2:
        raise ValueError(f"The target {target.name!r} must hold numbers that vary. For classes, see lab 12.")
    return target.astype(float)


def _still_varying(table: pd.DataFrame, target: str | None) -> pd.DataFrame:
    flat = [name for name in table if name != target and table[name].nunique() < 2]
    if flat:
        print(f"Left out (constant in the rows that remain): {listed(flat)}.")
    return table.drop(columns=flat)


def _require_columns(table: pd.DataFrame, target: str | None, min_columns: int, min_numbers: int) -> None:
    count = table.shape[1] - (target is not None)
    if count < min_columns:
        raise ValueError(
            f"This method needs {counted(min_columns, 'usable column')} or more, and the table has {count}. "
            "The notes above say what was left out."
        )
    numbers = [name for name in table.select_dtypes("number") if name != target]
    if len(numbers) < min_numbers:
        raise ValueError(
            f"This method needs {counted(min_numbers, 'column')} of numbers or more, and the table has {len(numbers)}. "
            "For patterns among categories, see lab 23."
        )
