"""Find the documents in a learner's table, and their classes."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from labutils.features.choose import MIN_ROWS, treatments_of
from labutils.features.notes import counted
from labutils.features.repairs import as_text, is_text, repaired
from labutils.features.rows import MAX_CLASSES
from labutils.readers.names import find_column

# Every pair of documents is compared, at a cost that grows with their number and with their length.
MAX_DOCUMENTS = 5000
MAX_WORDS = 500_000
WORD = r"[^\W\d_]+"


def usable_texts(
    table: pd.DataFrame,
    text: str | None = None,
    target: str | None = None,
    *,
    treat_as: Mapping[str, str] | None = None,
    seed: int = 0,
) -> tuple[pd.Series, pd.Series | None]:
    """Return the documents and their classes, and print all that was mended or left out.

    Without `text`, the column with most words is taken. A document with no class is kept, with a gap for its class.
    More than 5,000 documents, or 500,000 words, are sampled. `treat_as` is as for `usable`.
    """
    treatments = treatments_of(table, treat_as or {})
    target = None if target is None else find_column(table.columns, target)
    text = _wordiest(table) if text is None else find_column(table.columns, text)
    if text == target:
        raise ValueError(f"MY_TARGET is the column of text, {text!r}. Name another, or None.")
    if not _words_per_cell(table[text]):
        raise ValueError(f"Found no text in {text!r}. Set MY_TEXT to a column of words, such as messages or reviews.")

    texts = table[text].dropna().astype(str).astype(object)  # for Python's own rules on what a letter is
    texts = texts[texts.str.contains(r"\w")]
    if len(texts) < len(table):
        print(f"Left out {counted(len(table) - len(texts), 'row')} with no text.")
    if len(texts) < MIN_ROWS:
        raise ValueError(f"Only {len(texts)} rows have text, and the method needs {MIN_ROWS}.")
    texts = _sample(texts, seed)
    classes = None if target is None else _classes(table.loc[texts.index, target], treatments.get(target))
    print(f"Using {len(texts):,} documents from the column {text}.")
    return texts, classes


def _words_per_cell(column: pd.Series) -> float:
    """Average over the rows, so that a column of rare remarks does not pass for the text."""
    if not is_text(column):
        return 0
    cells = column.iloc[:: len(column) // 1000 + 1].fillna("").astype(str).astype(object)
    return float(cells.str.count(WORD).mean())


def _wordiest(table: pd.DataFrame) -> str:
    # A question or a notice that stands in every row may be longer than the answers.
    words = {str(name): _words_per_cell(column) for name, column in table.items() if column.nunique() >= 5}
    if max(words.values(), default=0) < 2:
        raise ValueError(f"Found no text. Set MY_TEXT to a column of words, from {list(table.columns)}.")
    return max(words, key=words.__getitem__)


def _sample(texts: pd.Series, seed: int) -> pd.Series:
    drawn = texts.sample(min(len(texts), MAX_DOCUMENTS), random_state=seed)
    fitting = np.count_nonzero(drawn.str.count(r"\S+").cumsum() <= MAX_WORDS)
    drawn = drawn.iloc[: max(fitting, MIN_ROWS)]
    if len(drawn) < len(texts):
        print(f"Took a random sample of {len(drawn):,} of {len(texts):,} documents.")
    return drawn.sort_index()


def _classes(column: pd.Series, treatment: str | None) -> pd.Series:
    classes = as_text(repaired(column, treatment))
    if not 2 <= classes.nunique() <= MAX_CLASSES:
        raise ValueError(
            f"MY_TARGET needs 2 to {MAX_CLASSES} classes, and {column.name!r} has {classes.nunique():,}. "
            "Name another column, or None."
        )
    if classes.hasnans:
        print(f"The classifier will do without {counted(classes.isna().sum(), 'row')} with no class.")
    return classes
