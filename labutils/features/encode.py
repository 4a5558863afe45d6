"""Turn the features that `usable` returns into columns of numbers."""

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from labutils.features.notes import listed
from labutils.features.repairs import MISSING

MAX_WEIGHTS = 120


def encoder(features: pd.DataFrame, *, scale: bool = True) -> ColumnTransformer:
    """Return an unfitted first step for a pipeline, which gives a table of numbers with no gaps.

    A missing number becomes the median, and numbers are standardised if `scale` is true. Each category, a gap
    included, gets a column of zeros and ones named like ``sex = female``. An unseen category gets all zeros.
    """
    fill = SimpleImputer(strategy="median", keep_empty_features=True)
    return make_column_transformer(
        (make_pipeline(fill, StandardScaler()) if scale else fill, list(features.select_dtypes("number"))),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False, feature_name_combiner=_flag_name),
        verbose_feature_names_out=False,
    ).set_output(transform="pandas")


def _flag_name(column: str, category: object) -> str:
    return f"{column} = {MISSING if pd.isna(category) else category}"


def dummies(features: pd.DataFrame) -> pd.DataFrame:
    """Return columns that can each have a weight of their own in a linear model, from features with no gaps.

    Categories become dummies, with the commonest as the reference. A column that is a weighted sum of
    earlier ones is left out. More than 120 columns, or than one for every two rows, are refused.
    """
    categories = features.select_dtypes(exclude="number")
    # Every weight is a difference from the reference, so a rare one would make them all uncertain.
    references = {name: column.mode()[0] for name, column in categories.items()}
    for name, reference in references.items():
        print(f"The reference for {name} is {reference}.")
    table = pd.get_dummies(features, prefix_sep=" = ", dtype=float)
    table = table.drop(columns=[f"{name} = {reference}" for name, reference in references.items()])
    limit = min(MAX_WEIGHTS, len(table) // 2)
    if table.shape[1] > limit:
        costly = categories.nunique().nlargest(3).index if categories.shape[1] else features.columns[-3:]
        raise ValueError(
            f"With dummies there are {table.shape[1]:,} columns, and the limit for these rows is {limit}. "
            f"Leave some out, as in MY_LEAVE_OUT = {list(costly)!r}."
        )
    # R has the dependences of the table itself, in far fewer rows.
    R = np.linalg.qr((table - table.mean()) / table.std(), mode="r") / np.sqrt(len(table))
    kept: list[int] = []
    for place in range(table.shape[1]):
        if np.linalg.matrix_rank(R[:, [*kept, place]], tol=1e-6) > len(kept):
            kept.append(place)
    if len(kept) < table.shape[1]:
        print(f"Left out (a weighted sum of earlier columns): {listed(table.columns.delete(kept))}.")
    return table.iloc[:, kept]
