"""Put a learner's dated rows on a regular clock."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from labutils.features.choose import treatments_of
from labutils.features.notes import counted
from labutils.features.roles import amounts
from labutils.features.rows import without_wild
from labutils.readers.names import find_column

# Each step, finest first, with its name and the number that make its usual season.
STEPS = {
    "h": ("hour", 24),
    "D": ("day", 7),
    "W": ("week", 52),
    "M": ("month", 12),
    "Q": ("quarter", 4),
    "Y": ("year", 1),
}
MIN_STEPS, MAX_STEPS = 20, 5000
MIN_FILLED = 0.6


def usable_series(
    table: pd.DataFrame,
    date: str | None,
    value: str,
    *,
    step: str | None = None,
    combine: str = "mean",
    empty: float | None = None,
    treat_as: Mapping[str, str] | None = None,
) -> tuple[pd.Series, int]:
    """Return one value for each step of time, and the steps in a season. Print all that was mended or left out.

    Parameters
    ----------
    date, value
        The columns of times and of numbers. With no `date`, each row is a step, and the season is 1.
    step
        "h", "D", "W", "M", "Q" or "Y". By default, the finest on which over 60% of the steps have a value.
    combine
        "mean" or "sum", for rows that share a step.
    empty
        The value of a step that has no row, such as 0 for sales. By default it is unknown, and NaN.
    treat_as
        ``{value: "as written"}`` keeps wild values.
    """
    if step not in (None, *STEPS) or combine not in ("mean", "sum") or not isinstance(empty, int | float | None):
        raise ValueError(f'MY_STEP is None or one of {list(STEPS)}, MY_COMBINE "mean" or "sum", MY_EMPTY None or 0.')
    values = _values(table, find_column(table.columns, value), treatments_of(table, treat_as or {}))
    if date is None:
        series, season = _in_row_order(values), 1
    else:
        values = _dated(values, table[find_column(table.columns, date)])
        step = _clock(values.dropna().index, step, empty)
        series, season = _on_clock(values, step, combine, empty), STEPS[step][1]

    series = series.loc[: series.last_valid_index()]
    if len(series) > MAX_STEPS:
        print(f"Kept the latest {MAX_STEPS:,} steps.")
        series = series.iloc[-MAX_STEPS:]
    series = series.loc[series.first_valid_index() :]
    if series.hasnans:
        print(f"Took {counted(series.isna().sum(), 'empty step')} as unknown: carried forward, and never scored.")
        if combine == "sum" and empty is None:
            print("  If a step with no row means that there was nothing to count: MY_EMPTY = 0")
    print(f"Using {len(series):,} steps, from {series.index[0]} to {series.index[-1]}.")
    return series, season


def _values(table: pd.DataFrame, name: str, treatments: dict[str, str]) -> pd.Series:
    values = amounts(table[name], "Name another column in MY_VALUE.")
    if treatments.get(name) == "as written":
        return values
    return without_wild(values.to_frame(), [name])[name].reindex(values.index)


def _in_row_order(values: pd.Series) -> pd.Series:
    if values.count() < MIN_STEPS:
        raise ValueError(f"Forecasting needs values in {MIN_STEPS} steps or more, and there are {values.count()}.")
    print("Took each row as one step, with the earliest first.")
    return values.reset_index(drop=True)


def _dated(values: pd.Series, dates: pd.Series) -> pd.Series:
    if dates.dtype.kind != "M":
        raise ValueError(f"{dates.name!r} must hold only dates. To take the rows in their order, set MY_DATE = None.")
    if dates.dt.tz is not None:
        print(f"Times are counted in {dates.dt.tz}.")
    if dates.hasnans:
        print(f"Left out {counted(dates.isna().sum(), 'row')} with no date.")
    return values.set_axis(dates.dt.tz_localize(None))[dates.notna().to_numpy()].sort_index(kind="stable")


def _clock(dates: pd.DatetimeIndex, step: str | None, empty: float | None) -> str:
    """Choose the finest step that enough rows fill. One that is asked for may be sparse, if empty steps are known."""
    least = 0 if step and empty is not None else MIN_FILLED
    for unit in [step] if step else STEPS:
        filled = np.unique(dates.to_period(unit).asi8)
        if len(filled) >= MIN_STEPS and len(filled) > least * (np.ptp(filled) + 1):
            return unit
    span = f" The dates run from {dates[0]:%Y-%m-%d} to {dates[-1]:%Y-%m-%d}." if len(dates) else ""
    raise ValueError(
        f"Forecasting needs values in {MIN_STEPS} steps or more, and in over {MIN_FILLED:.0%} of all steps.{span} "
        'List a stray date under "missing" in MY_OPTIONS, change MY_STEP, or take the rows in their order with '
        "MY_DATE = None."
    )


def _on_clock(values: pd.Series, step: str, combine: str, empty: float | None) -> pd.Series:
    steps = values.groupby(values.index.to_period(step))
    series = steps.agg(combine).where(steps.count() > 0)
    if len(values) > len(series):
        print(f"A step is one {STEPS[step][0]}: the {combine} of {len(values):,} rows in {len(series):,} steps.")
        if combine == "mean":
            print('  If the rows are sales or counts, to be added up: MY_COMBINE = "sum"')
    else:
        print(f"A step is one {STEPS[step][0]}.")
    series = series.reindex(
        pd.period_range(series.index[0], series.index[-1]), fill_value=np.nan if empty is None else empty
    )
    if combine == "sum" and values.index.nunique() > steps.ngroups:
        print("Left out the first and last steps, whose sums may be incomplete.")
        return series.iloc[1:-1]
    return series
