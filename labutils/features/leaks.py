"""Notice two ways in which a classifier can pass without learning: a telltale column, and many rows from one case."""

import pandas as pd
from numpy.typing import ArrayLike
from sklearn.tree import DecisionTreeClassifier

from labutils.features import columns
from labutils.features.notes import listed
from labutils.features.repairs import is_text

# The share of the errors of naming the commonest class that a column must remove, and the fewest that can show it.
TELLING, MIN_ERRORS = 0.9, 10
MIN_CASES = 10


def question_telltales(rows: pd.DataFrame, target: str | None) -> None:
    """Name the columns that all but settle the class. Only the learner can tell a leak from an easy problem."""
    if target is None:
        return
    features, classes = rows.drop(columns=target), rows[target]
    guessing = len(classes) - classes.value_counts().max()
    if guessing < MIN_ERRORS:
        return
    names = [name for name, column in features.items() if _errors(column, classes) <= (1 - TELLING) * guessing]
    if names:
        print(f"Possible leak: {classes.name} can almost be read from one column alone ({listed(names)}).")
        print("  If that is filled in afterwards, add it to MY_LEAVE_OUT. If it is known in time, the task is easy.")


def _errors(column: pd.Series, classes: pd.Series) -> int:
    """Count the rows missed by giving one class to each category, or one range of numbers to each class."""
    codes = pd.factorize(classes)[0]
    if is_text(column):
        return _outvoted(pd.factorize(column)[0], codes)
    ranks = column.rank().to_frame().to_numpy()  # trees work in single precision, which ranks survive
    tree = DecisionTreeClassifier(max_leaf_nodes=classes.nunique(), random_state=0).fit(ranks, codes)
    return int((tree.predict(ranks) != codes).sum())


def _outvoted(groups: ArrayLike, classes: ArrayLike) -> int:
    """Count the rows that are not of their group's commonest class."""
    sizes = pd.DataFrame({"group": groups, "class": classes}).value_counts()
    return int(sizes.sum() - sizes.groupby("group").max().sum())


def one_row_a_case(rows: pd.DataFrame, target: str, source: pd.DataFrame) -> pd.DataFrame:
    """Keep the first row of each case, if a column of `source` shows that the same cases were measured repeatedly.

    That column is sought in `source` because it has often been left out of `rows`, which hides nothing from a model.
    """
    for name in source.columns.drop(target):
        if not columns.may_name_cases(source[name]):
            continue
        cases = source.loc[rows.index, name]
        if _are_cases(cases, rows[target]) and _are_alike(rows.drop(columns=[name], errors="ignore"), cases, target):
            again = cases.duplicated() & cases.notna()
            print(
                f"Kept one row for each {name} and left out {again.sum():,}: such rows look alike and share their "
                f"{target}, so a model can pass by recognising the {name}. Lab 29 can use them all, as groups."
            )
            print("  If they are separate cases: MY_DROP_REPEATS = False")
            return rows[~again].drop(columns=[name], errors="ignore")
    return rows


def _are_cases(cases: pd.Series, classes: pd.Series) -> bool:
    """Tell whether many values recur, and each keeps to one class far more than chance would have it."""
    repeats = cases.count() - cases.nunique()
    if cases.nunique() < max(MIN_CASES, 2 * classes.nunique()) or repeats < len(cases) / 5:
        return False
    by_chance = repeats * (1 - classes.value_counts(normalize=True).max())
    return bool(by_chance >= MIN_ERRORS and _outvoted(cases, classes) <= (1 - TELLING) * by_chance)


def _are_alike(rows: pd.DataFrame, cases: pd.Series, target: str) -> bool:
    """Tell whether a typical measurement varies less than half as much within a case as within a class."""
    numbers = rows.drop(columns=target).select_dtypes("number")
    shares = numbers.groupby(cases).var().mean() / numbers.groupby(rows[target]).var().mean()
    return bool(len(shares) and (shares < 0.5).mean() >= 0.5)
