"""Score models on rows that they have not seen, and judge whether one leads another by more than chance."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.base import BaseEstimator, is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.model_selection import KFold, StratifiedKFold, TimeSeriesSplit, cross_val_score, train_test_split

from labutils.sections import significant

FOLDS = 5
Split = tuple[np.ndarray, np.ndarray]


class Lead(NamedTuple):
    """How far one model is ahead of another, and how far chance alone might have put it."""

    gain: float
    margin: float

    @property
    def clear(self) -> bool:
        return self.gain > self.margin

    def __str__(self) -> str:
        return f"gain {significant(self.gain, 2)}, where chance allows {significant(self.margin, 2)}"


def lead(scores: ArrayLike, rival: ArrayLike, *, folds: bool = True, tried: int = 1) -> Lead:
    """Judge paired scores, of which higher is better, by a one-sided t-test at the 5% level.

    The result has the mean `gain` over the rival, the `margin` that chance allows, and `clear`, which says that the
    gain is the larger. Errors go in with a minus sign.

    Parameters
    ----------
    scores, rival
        The two models' scores on the same folds, rows or users.
    folds
        Whether these are the folds of one cross-validation. Folds share training rows, so their scores agree more than
        separate experiments would, and the margin is widened (Nadeau and Bengio's correction).
    tried
        The number of candidates of which this one was the best on these same scores (Bonferroni's correction).
    """
    ours, theirs = np.asarray(scores, dtype=float), np.asarray(rival, dtype=float)
    if ours.ndim != 1 or ours.shape != theirs.shape or len(ours) < 2 or not np.isfinite([ours, theirs]).all():
        raise ValueError("A lead needs two or more pairs of finite scores, from the same folds or rows.")
    gains, n = ours - theirs, len(ours)
    shared_training = 1 / (n - 1) if folds else 0
    error = gains.std(ddof=1) * np.sqrt(1 / n + shared_training)
    rounding = 1e-9 * np.abs(theirs).mean()
    return Lead(float(gains.mean()), float(max(stats.t.isf(0.05 / tried, n - 1) * error, rounding)))


def hold_out(features: pd.DataFrame, classes: pd.Series, *, in_order: bool = False, seed: int = 0) -> list[Any]:
    """Set aside a quarter of each class or, of rows in order, the last quarter. Return as ``train_test_split`` does."""
    if in_order:
        return list(train_test_split(features, classes, shuffle=False))
    return list(train_test_split(features, classes, stratify=classes, random_state=seed))


def score_models(
    models: Mapping[Any, BaseEstimator],
    features: pd.DataFrame,
    target: pd.Series,
    scoring: str,
    *,
    in_order: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """Return scikit-learn's `scoring` on five shared folds, with a column for "baseline" and for each model.

    The baseline predicts the mean, or the commonest class. Rows `in_order` are predicted only from earlier rows, and
    the baseline repeats the last value that it saw if that scores better.
    """
    classes = is_classifier(next(iter(models.values())))
    splits = _splits(target, classes, in_order, seed)

    def score(model: BaseEstimator, splits: list[Split]) -> Any:
        return cross_val_score(model, features, target, scoring=scoring, cv=splits, error_score="raise")

    dummy = DummyClassifier if classes else DummyRegressor
    baseline = score(dummy(), splits)
    if in_order:
        values = target.to_numpy()
        last = [score(dummy(strategy="constant", constant=values[a[-1:]]), [(a, b)])[0] for a, b in splits]
        baseline = max(baseline, last, key=np.mean)
    return pd.DataFrame({"baseline": baseline} | {name: score(model, splits) for name, model in models.items()})


def _splits(target: pd.Series, classes: bool, in_order: bool, seed: int) -> list[Split]:
    if in_order:
        return list(TimeSeriesSplit(FOLDS).split(target))
    splitter = StratifiedKFold if classes else KFold
    return list(splitter(FOLDS, shuffle=True, random_state=seed).split(target, target))
