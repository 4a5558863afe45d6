"""Self-checks accept every form of a right answer, and explain a wrong one in a line or two."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labutils import checks
from support.lessons import run

CHECK = """
from labutils import checks
@checks.question("q1")
def _(half):
    checks.expect(half([2, 6]), [1, 3], "Try [2, 6] by hand.", mistakes={"You doubled.": [4, 12]})
"""


@pytest.mark.parametrize(
    "answer, message",
    [
        ("half = lambda x: tuple(v / 2 for v in x)", "right."),
        ("", "not attempted."),
        ("half = ...", "not attempted."),
        ("def half(x): raise NotImplementedError", "not attempted."),
        ("half = lambda x: [4, 12]", "not yet. You doubled."),
        ("half = lambda x: [0, 0]", "not yet. Try [2, 6] by hand."),
        ("half = lambda x: None", "not yet. Your answer is None. If it is a function, is its `return` missing?"),
        ("half = lambda x: 1", "not yet. The question asks for shape (2,), but your answer is one number."),
        ("half = lambda x: 'one'", "not yet. The answer should be made of numbers, but yours is 'one'."),
        ("half = lambda x: x[5]", "not yet. Trying your answer raised IndexError: list index out of range"),
    ],
)
def test_verdicts(answer, message):
    assert run([answer, CHECK]).printed == f"q1: {message}\n"


def test_a_check_that_cannot_tell_says_plausible_and_progress_counts_it():
    checks.verdicts.clear()
    check = "@checks.question('q2', plausible=True)\ndef _(x): checks.numbers(x, ())"
    printed = run(["half = len\nx = 1", CHECK, check, "checks.progress(['q1', 'q2', 'q3'])"]).printed
    assert printed.endswith("1 of 3 checks pass.\nplausible: q2\nnot yet: q1\nnot attempted: q3\n")


@pytest.mark.parametrize(
    "got, want, same",
    [
        (pd.Series([1, 2], index=["b", "a"]), [1.0, 2.0], True),
        (pd.Series([1, 2], index=["b", "a"]), {"a": 2, "b": 1}, True),
        (pd.Index(["A ", "b"]), ["a", "b"], True),
        ([{"x"}, {"y", "z"}], {frozenset("yz"), frozenset("x")}, True),
        ((np.eye(2), 3), ([[1, 0], [0, 1]], 3), True),
        ([[1, "a"]], {(1, "a")}, True),
        ([np.nan], [np.nan], True),
        (np.True_, True, True),
        (pd.DataFrame({"a": ["x"], "b": [1]}), pd.DataFrame({"a": ["x"], "b": [1.0]}), True),
        ([("x", 1)], pd.DataFrame({"a": ["x"], "b": [1]}), True),
        (pd.Timestamp("2024-01-31"), pd.Timestamp("2024-01-31"), True),
        ([None, 1], [None, 1], True),
        (pd.DataFrame({"a": ["x"], "b": [2]}), pd.DataFrame({"a": ["x"], "b": [1]}), False),
        (pd.Timestamp("2024-01-30"), pd.Timestamp("2024-01-31"), False),
        (2_000_001, 2_000_000, False),
        ([1], 1, False),
        (1, [1, 1], False),
        (None, np.nan, False),
        (["b", "a"], ["a", "b"], False),
        (["a", "a"], {"a", "b"}, False),
        ("ab", ["a", "b"], False),
        ({"a": 1, "b": 2}, {"a": 1}, False),
    ],
)
def test_matches(got, want, same):
    assert checks.matches(got, want) is same


def test_no_tolerance_means_none():
    assert checks.matches(2e6 + 1, 2e6) and not checks.matches(2e6 + 1, 2e6, tolerance=0)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.integers(0, 3), min_size=2), st.permutations(range(4)))
def test_clusters_may_be_renumbered_but_not_merged(labels, numbering):
    assert checks.same_groups([numbering[label] for label in labels], labels)
    assert checks.same_groups([0] * len(labels), labels) == (len(set(labels)) == 1)


def test_each_row_may_have_either_sign():
    want = np.array([[1.0, 2.0], [3.0, -4.0]])
    assert (checks.align_signs(want * [[-1], [1]], want) == want).all()
