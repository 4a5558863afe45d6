"""Read a column of text as dates, in every way that fits all of it."""

from contextlib import suppress
from itertools import product

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from labutils.readers.advice import setting
from labutils.readers.bulk import Column

MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = (
    r"^(?:\d{4}-\d\d$|\d{4}[-/.]\d\d?[-/.]\d|\d\d?[-/]\d\d?[-/]\d\d|\d\d?\.\d\d?\.\d{4}|\d\d\.\d\d\.\d\d$|"
    rf"(?:\d\d?[- ])?{MONTH}[- ](?:\d\d?,? \d{{4}}|\d{{4}}|\d\d$))"
)
DAY_FIRST, MONTH_FIRST, YEAR_FIRST = setting(dayfirst=True), setting(dayfirst=False), setting(yearfirst=True)
# Each order of the parts, with the setting that chooses it where another fits too.
DAYS = {
    "%d %m %Y": DAY_FIRST,
    "%m %d %Y": MONTH_FIRST,
    "%d %m %y": DAY_FIRST,
    "%m %d %y": MONTH_FIRST,
    "%y %m %d": YEAR_FIRST,
    **dict.fromkeys(["%Y %m %d", "%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y"], ""),
}
PERIODS = ["%Y", "%Y %m", "%m %Y", "%Y %b", "%b %y", "%y %b"]  # which could as well be numbers, or a month and a day
TIMES = ["", " %H:%M", " %H:%M:%S", " %H:%M:%S %f", " %I:%M %p", " %I:%M:%S %p"]
LAST_SHORT_YEAR = 2039  # so that Jan-49 is in 1949


def read_dates(cells: Column, periods: bool) -> tuple[dict[str, Column], list[str]]:
    """Give each reading under the setting that chooses it; or, with none, the cells in the way of the best.

    With `periods`, years, quarters and months count too, each as its first day.
    """
    with suppress(pa.ArrowInvalid):
        cells[:100].cast(pa.timestamp("us"))  # a cast that fails is slow, so try a few first
        return {"": cells.cast(pa.timestamp("us"))}, []
    distinct = pc.unique(cells).drop_null()
    tries = _try_spellings(distinct.to_pandas(), periods)
    readings = {DAYS.get(day, ""): dates for day, dates in tries.items() if dates.notna().all()}
    if not readings:
        best = max(tries.values(), key=lambda dates: dates.count())
        return {}, distinct.filter(best.isna().to_numpy()).to_pylist()
    # The first of every month for over a year is no run of days from the first to the twelfth of each January.
    monthly = {way: dates for way, dates in readings.items() if len(dates) > 12 and (dates.dt.day == 1).all()}
    places = pc.index_in(cells, distinct)
    return {way: pa.array(dates.dt.as_unit("us")).take(places) for way, dates in (monthly or readings).items()}, []


def _try_spellings(text: pd.Series, periods: bool) -> dict[str, pd.Series]:
    if periods:
        text = _periods_as_months(text)
    zoned = bool(text.str.contains(r":\d\d(?:\.\d+)? ?(?:Z|[-+]\d\d:?\d*)$").any())
    iso = text.where(text.str.match(r"\d{4}"))
    tries = {"ISO8601": pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=zoned)}
    days = [*DAYS, *PERIODS] if periods else list(DAYS)
    if text.str.match(r"\d+\.").all():
        days.remove("%y %m %d")  # nobody who writes dots puts a short year first
    text = text.str.replace(r"[-/., ]+", " ", regex=True).str.replace(r"([A-Za-z]{3})[a-z]+", r"\1", regex=True)
    shapes = text[~text.str.replace(r"\d", "0", regex=True).duplicated()]
    sample = pd.concat([text[:20], shapes[:100]])
    for day, time in product(days, TIMES):
        if pd.to_datetime(sample, format=day + time, errors="coerce").notna().any():
            dates = pd.to_datetime(text, format=day + time, errors="coerce")
            if "%y" in day:
                dates = dates.mask(dates.dt.year > LAST_SHORT_YEAR, dates - pd.DateOffset(years=100))
            tries[day] = tries[day].fillna(dates) if day in tries else dates
    return tries


def _periods_as_months(text: pd.Series) -> pd.Series:
    """Write Q2 1995, 1995-Q2, 1995M04 and 199504 all as 1995-04."""
    text = text.str.replace(r"^(\d{4})[.,]0$", r"\1", regex=True)  # years that pandas saved beside a gap
    text = text.str.replace(r"(?i)^(Q[1-4])\W*(\d{4})$", r"\2\1", regex=True)
    for quarter, month in enumerate(["01", "04", "07", "10"], 1):
        text = text.str.replace(rf"(?i)^(\d{{4}})\W*Q{quarter}$", rf"\1-{month}", regex=True)
    return text.str.replace(r"(?i)^(\d{4}) ?M?(\d\d)$", r"\1-\2", regex=True)
