"""Turn a learner's log of ratings, clicks or purchases into one row for each user and item."""

import numpy as np
import pandas as pd

from labutils.features.notes import counted
from labutils.features.repairs import as_text
from labutils.features.roles import amounts
from labutils.readers.names import find_column


def usable_ratings(
    table: pd.DataFrame,
    user: str,
    item: str | None,
    rating: str | None = None,
    time: str | None = None,
    *,
    seed: int = 0,
) -> pd.DataFrame:
    """Return the columns `user`, `item`, `rating` and `time` of a log, and print all that was mended or left out.

    A pair that recurs keeps its first time and its latest rating. Without a column of ratings, each is 1. Without one
    of times, the pairs are numbered in a random order. Gaps among ratings and times stay gaps, and zeros that stand
    for "not rated" become gaps. With `item=None`, each column of numbers is an item, and `rating` and `time` are
    unused.
    """
    if item is None:
        table = _stacked(table, find_column(table.columns, user))
        user, item, rating, time = "user", "item", "rating", None

    def column(name: str, advice: str = "") -> pd.Series:
        try:
            return table[find_column(table.columns, name)]
        except ValueError as error:
            raise ValueError(f"{error} {advice}".strip()) from None

    named = column(item, "If each item has a column of its own, set MY_ITEM = None.")
    log = pd.DataFrame({"user": _ids(column(user)), "item": _ids(named), "rating": 1.0, "time": 0})
    if rating is not None:
        log["rating"] = _without_unrated(amounts(column(rating), "Name another column, or set MY_RATING = None."))
    if time is not None:
        log["time"] = _times(column(time))

    log = log.dropna(subset=["user", "item"]).sort_values("time", kind="stable", na_position="first")
    pairs = log.groupby(["user", "item"], as_index=False).agg(rating=("rating", "last"), time=("time", "min"))
    users, items = pairs["user"].nunique(), pairs["item"].nunique()
    if min(users, items) < 2 or len(pairs) == users == items:
        raise ValueError("MY_USER and MY_ITEM must pair several users with several items.")

    notes = {
        "Left out {} with no user or no item.": (len(table) - len(log), "row"),
        "Merged {}, keeping the first time and the latest rating.": (len(log) - len(pairs), "repeat"),
        "Took {} with no rating as seen, but not liked.": (pairs["rating"].isna().sum(), "pair"),
        "Kept {} with no time out of the contest.": (pairs["time"].isna().sum(), "pair"),
    }
    for note, (number, noun) in notes.items():
        if number:
            print(note.format(counted(number, noun)))
    if time is None:
        print("There are no times, so the split is random and may flatter the personal models.")
        pairs["time"] = np.random.default_rng(seed).permutation(len(pairs))
    print(f"Using {len(pairs):,} pairs, {users:,} users, {items:,} items.")
    return pairs


def _stacked(grid: pd.DataFrame, user: str) -> pd.DataFrame:
    """Make a row of each filled cell, in a table with a row for each user and a column for each item."""
    others = grid.drop(columns=user)
    stars = others.select_dtypes(["number", "bool"]).astype(float)
    if stars.shape[1] < 2:
        raise ValueError("With MY_ITEM = None, each item needs a column of numbers. Or name the column of items.")
    if left_out := others.columns.difference(stars.columns).tolist():
        print(f"Left out (not numbers): {', '.join(left_out)}.")
    print(f"Took each column from {stars.columns[0]} to {stars.columns[-1]} as an item, and a blank as not seen.")
    rows, columns = np.nonzero(stars.notna().to_numpy())
    return pd.DataFrame(
        {"user": grid[user].array[rows], "item": stars.columns[columns], "rating": stars.to_numpy()[rows, columns]}
    )


def _without_unrated(stars: pd.Series) -> pd.Series:
    """Blank a heap of zeros far below the other ratings. Counts, which thin out from zero upwards, keep theirs."""
    given, zeros = stars[stars > 0], (stars == 0).sum()
    low = (given <= given.max() / 2).sum()
    if stars.min() < 0 or given.nunique() < 3 or low >= min(zeros, len(given) / 2):
        return stars
    print(f"Took 0 to mean no rating: it is commoner than the whole lower half of the scale, in {zeros:,} rows.")
    return stars.mask(stars == 0)


def _ids(column: pd.Series) -> pd.Series:
    """Undo what a gap does to a column of whole numbers, so that user 7 is not shown as 7.0."""
    if column.dtype.kind == "f":
        return column.astype("Int64") if (column.dropna() % 1 == 0).all() else as_text(column)
    return column


def _times(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "M":
        return column
    return amounts(column, f'If they are dates, add "dates": ["{column.name}"] to MY_OPTIONS. Or set MY_TIME = None.')
