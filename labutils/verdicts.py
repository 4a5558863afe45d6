"""Score models on rows that they have not seen, and judge whether one leads another by more than chance."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import get_scorer
from sklearn.model_selection import KFold, StratifiedKFold, TimeSeriesSplit, train_test_split
from tqdm import tqdm

from labutils.sections import significant

FOLDS = 5
MIN_FITTED = 10
Split = tuple[np.ndarray, np.ndarray]


class Lead(NamedTuple):
    """How far one model is ahead of another, and how far chance alone might have put it."""

    gain: float
    margin: float

    @property
    def clear(self) -> bool:
        return self.gain > self.margin

    def __str__(self) -> str:
        rounding = 1e-6 * max(abs(self.gain), self.margin)
        gain, margin = (significant(value if abs(value) > rounding else 0.0, 2) for value in self)
        return f"gain {gain}, where chance allows {margin}"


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


def folds(target: pd.Series, *, classes: bool = True, in_order: bool = False, seed: int = 0) -> list[Split]:
    """Return the positions to fit on and to validate on, for five folds.

    Rows `in_order` are validated only after the rows fitted on. For `classes`, those always hold two classes or more.
    """
    if not in_order:
        splitter = StratifiedKFold if classes else KFold
        return list(splitter(FOLDS, shuffle=True, random_state=seed).split(target, target))
    size = len(target) // (FOLDS + 1)
    if classes:
        one_class = int((target == target.iloc[0]).cummin().sum())
        size = min(size, (len(target) - max(one_class + 1, MIN_FITTED)) // FOLDS)
    if size < 1:
        raise ValueError(
            "The earlier rows are too few, or all of one class, so later rows cannot be predicted from them. "
            "If their order means nothing: MY_IN_ORDER = False"
        )
    return list(TimeSeriesSplit(FOLDS, test_size=size).split(target))


def score_models(
    models: Mapping[Any, BaseEstimator],
    features: pd.DataFrame,
    target: pd.Series,
    scoring: str,
    *,
    prepare: BaseEstimator | None = None,
    in_order: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """Return scikit-learn's `scoring` on five shared folds, with a column for "baseline" and for each model.

    The baseline predicts the mean, or the commonest class. Rows `in_order` are predicted only from earlier rows, and
    the baseline repeats the last value that it saw if that scores better. `prepare`, such as an `encoder`, acts as the
    first step of every model's pipeline, but is fitted only once a fold. A long job shows a progress bar.
    """
    classes = is_classifier(next(iter(models.values())))
    dummy = DummyClassifier if classes else DummyRegressor
    scorer = _SCORERS.get(scoring) or get_scorer(scoring)
    splits = folds(target, classes=classes, in_order=in_order, seed=seed)
    scores, last = [], []
    for fit, check in tqdm(splits, "Folds", delay=2, leave=False):
        X, X_check = features.iloc[fit], features.iloc[check]
        y, y_check = target.iloc[fit].to_numpy(), target.iloc[check].to_numpy()
        if prepare is not None:
            step = clone(prepare)
            X, X_check = np.asarray(step.fit_transform(X, y)), np.asarray(step.transform(X_check))
        entrants = {"baseline": dummy(), **models}
        scores.append({name: scorer(clone(model).fit(X, y), X_check, y_check) for name, model in entrants.items()})
        if in_order:
            last.append(scorer(dummy(strategy="constant", constant=y[-1:]).fit(X, y), X_check, y_check))
    table = pd.DataFrame(scores)
    if in_order and np.mean(last) > table["baseline"].mean():
        table["baseline"] = last
    return table


def _balanced_accuracy(model: Any, features: ArrayLike, classes: np.ndarray) -> float:
    right = model.predict(features) == classes
    return float(np.mean([right[classes == name].mean() for name in np.unique(classes)]))


def _neg_log_loss(model: Any, features: ArrayLike, classes: np.ndarray) -> float:
    given = (model.predict_proba(features) * (classes[:, None] == model.classes_)).sum(axis=1)
    return float(np.log(given.clip(min=np.finfo(float).eps)).mean())


# scikit-learn's own versions warn or fail when a fold lacks a class, as a stretch of time often does.
_SCORERS = {"balanced_accuracy": _balanced_accuracy, "neg_log_loss": _neg_log_loss}
