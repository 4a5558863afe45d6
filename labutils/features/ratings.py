"""Turn a learner's log of ratings, clicks or purchases into one row for each user and item."""

import numpy as np
import pandas as pd

from labutils.features.notes import counted
from labutils.features.repairs import as_text
from labutils.features.roles import amounts
from labutils.readers.names import find_column


def usable_ratings(
    table: pd.DataFrame, user: str, item: str, rating: str | None = None, time: str | None = None, *, seed: int = 0
) -> pd.DataFrame:
    """Return the columns `user`, `item`, `rating` and `time` of a log, and print all that was mended or left out.

    A pair that recurs keeps its first time and its latest rating. Without a column of ratings, each is 1. Without one
    of times, the pairs are numbered in a random order. Gaps among ratings and times stay gaps.
    """

    def column(name: str) -> pd.Series:
        return table[find_column(table.columns, name)]

    log = pd.DataFrame({"user": _ids(column(user)), "item": _ids(column(item)), "rating": 1.0, "time": 0})
    if rating is not None:
        log["rating"] = amounts(column(rating), "Name another column, or set MY_RATING = None.")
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


def _ids(column: pd.Series) -> pd.Series:
    """Undo what a gap does to a column of whole numbers, so that user 7 is not shown as 7.0."""
    if column.dtype.kind == "f":
        return column.astype("Int64") if (column.dropna() % 1 == 0).all() else as_text(column)
    return column


def _times(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "M":
        return column
    return amounts(column, f'If they are dates, add "dates": ["{column.name}"] to MY_OPTIONS. Or set MY_TIME = None.')
