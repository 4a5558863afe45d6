"""A check cannot tell that the answer lives in another process."""

import datetime
import json
import textwrap
from collections import Counter, OrderedDict, defaultdict, deque
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

from labutils.course.grading.run.inside import plain
from labutils.course.grading.verify import try_key
from support.students import write_files

DAYS = pd.date_range("2024-01-01", periods=3, freq="D", name="day")
TABLE = pd.DataFrame(
    {
        "text": ["a", None, "c"],
        "mixed": pd.Series([1, "b", (2, 3)], dtype=object),
        "count": pd.array([1, None, 3], dtype="Int64"),
        "band": pd.cut([1, 5, 9], 2),
        "when": DAYS.tz_localize("Europe/Warsaw"),
        "month": DAYS.to_period("M"),
        "span": DAYS - DAYS[0],
        "small": np.float32([0.1, np.nan, np.inf]),
    }
)


def there_and_back(value):
    return plain.decode(json.loads(json.dumps(plain.encode(value, lambda _: pytest.fail("not data"), {}))), {})


@pytest.mark.parametrize(
    "value",
    [
        [None, True, 2**70, -0.5, "é\ud800", b"\x00", 1 + 2j, ..., range(1, 9, 2)],
        (
            {1, frozenset([2, 3])},
            {(1, 2): [3]},
            Counter("aab"),
            OrderedDict(b=1, a=2),
            deque([1]),
            defaultdict(list, a=[1]),
        ),
        [
            Fraction(1, 3),
            Decimal("0.10"),
            datetime.date(2024, 2, 29),
            datetime.datetime(2024, 1, 1, 5),
            datetime.timedelta(1, 2),
        ],
        [np.float32(0.1), np.int8(3), np.True_, np.str_("a"), np.datetime64("2024-01")],
        [
            np.eye(2, dtype="uint8").T,
            np.array(["ab"]),
            np.array([[None, {1}]]),
            np.empty((0, 3)),
            np.ma.masked_less([1, 2], 2),
        ],
        [pd.NA, pd.NaT, DAYS[0], TABLE["when"][1], pd.Timedelta("1h"), pd.Period("2024Q1"), pd.Interval(0, 1), DAYS],
        [{"a": 1}.keys(), {"a": 1}.values(), {"a": 1}.items()],
    ],
    ids=["builtin", "containers", "exact", "scalars", "arrays", "pandas", "views"],
)
def test_values_come_back_as_they_were(value):
    assert repr(there_and_back(value)) == repr(value)


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        TABLE.set_index(["text", "band"]),
        TABLE.set_index(DAYS)[["small", "small"]],
        TABLE[:0],
        TABLE[[]],
        TABLE.groupby("text").agg({"small": ["min", "max"]}),
    ],
    ids=["kinds", "levels", "repeated", "no rows", "no columns", "summary"],
)
def test_tables_come_back_as_they_were(table):
    pd.testing.assert_frame_equal(there_and_back(table), table)
    for _, column in table.items():
        pd.testing.assert_series_equal(there_and_back(column), column)


def test_sparse_tables_and_test_results_come_back():
    matrix, result = there_and_back([sparse.csc_matrix(np.eye(2)), stats.ttest_1samp([1, 2, 4], 0)])
    assert isinstance(matrix, sparse.csc_matrix) and (matrix.toarray() == np.eye(2)).all()
    assert result.pvalue == stats.ttest_1samp([1, 2, 4], 0).pvalue


# What an instructor might ask: a model answer, the body of its check, and a wrong answer.
QUESTIONS = {
    "raises": (
        "def f(x):\n    if x < 0:\n        raise KeyError(x)\n    return x",
        "with pytest.raises(KeyError):\n    f(-1)\nassert f(4) == 4",
        "f = abs",
    ),
    "prints": (
        "def f(x):\n    print('got', x)",
        "with contextlib.redirect_stdout(io.StringIO()) as out:\n    assert f(2) is None\n"
        "assert out.getvalue() == 'got 2\\n'",
        "f = lambda x: None",
    ),
    "leaves_its_input": (
        "def f(t):\n    return t.assign(b=1)",
        "t = pd.DataFrame({'a': [1]})\nassert f(t)['b'][0] == 1 and list(t) == ['a']",
        "def f(t):\n    t['b'] = 1\n    return t",
    ),
    "sorts_in_place": (
        "def f(x):\n    x.sort()\n    return x",
        "x = [2, 1]\nassert f(x) is x and x == [1, 2]",
        "f = sorted",
    ),
    "is_lazy": (
        "def f(xs):\n    return (x * x for x in xs)",
        "xs = iter(range(50))\nassert list(itertools.islice(f(xs), 3)) == [0, 1, 4] and next(xs) == 3",
        "f = lambda xs: [x * x for x in xs]",
    ),
    "counts_calls": (
        "def f(g):\n    return g(1) + g(2)",
        "calls = 0\ndef g(x):\n    nonlocal calls\n    calls += 1\n    return x\nassert f(g) == 3 and calls == 2",
        "f = lambda g: g(3)",
    ),
    "global_seed": (
        "def f():\n    return np.random.rand()",
        "np.random.seed(5)\nassert f() == np.random.RandomState(5).rand()",
        "f = lambda: 0.5",
    ),
    "a_class": (
        "class f:\n    def __init__(self, n):\n        self.n = n\n"
        "    def __add__(self, other):\n        return type(self)(self.n + other.n)",
        "assert (f(1) + f(2)).n == 3",
        "class f:\n    def __init__(self, n):\n        self.n = n",
    ),
    "a_pipeline": (
        "f = make_pipeline(StandardScaler(), LinearRegression())",
        "assert isinstance(f, Pipeline) and isinstance(f[0], StandardScaler)\n"
        "X = np.arange(20.0)[:, None]\nassert cross_val_score(f, X, 2 * X[:, 0], cv=2).min() > 0.99",
        "f = make_pipeline(LinearRegression())",
    ),
    "fits_what_it_is_given": (
        "def f(model, X):\n    model.fit(X, X[:, 0])",
        "model = DecisionTreeRegressor()\nf(model, np.eye(2))\nassert list(model.predict(np.eye(2))) == [1, 0]",
        "f = lambda model, X: None",
    ),
    "same_seed_twice": (
        "def f():\n    return np.random.rand()",
        "np.random.seed(0)\na = f()\nnp.random.seed(0)\nassert a == f() == np.random.RandomState(0).rand()",
        "f = lambda: np.random.default_rng().random()",
    ),
    "is_fitted": (
        "f = StandardScaler().fit([[1]])",
        "check_is_fitted(f)\nassert f.fit([[2]]) is f",
        "f = StandardScaler()",
    ),
    "forbids_a_function": (
        "def f(v):\n    return np.sqrt(v @ v)",
        "with mock.patch('numpy.linalg.norm', side_effect=KeyError):\n    assert f(np.array([3, 4])) == 5",
        "f = lambda v: np.linalg.norm(v)",
    ),
    "rows_of_their_own": (
        "def f(n):\n    return [[0] * n for _ in range(n)]",
        "grid = f(2)\ngrid[0][0] = 1\nassert grid == [[1, 0], [0, 0]]",
        "f = lambda n: [[0] * n] * n",
    ),
    "reads_the_source": (
        "def f(x):\n    return 2 * x",
        "assert 'for' not in inspect.getsource(f) and f(1) == 2",
        "def f(x):\n    return sum(x for _ in 'ab')",
    ),
}
GIVEN = """
import contextlib, inspect, io, itertools
import numpy as np, pandas as pd, pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted
from unittest import mock
from sklearn.tree import DecisionTreeRegressor
from labutils import checks
@contextlib.contextmanager
def hinting():
    try:
        yield
    except (Exception, pytest.fail.Exception) as error:
        raise checks.NotYet(f"failed with {error!r}")
"""


def test_the_checks_that_instructors_write_work_from_another_process(tmp_path):
    cells = ["[markdown]\n# # Worksheet", GIVEN]
    for number, (answer, check, wrong) in enumerate(QUESTIONS.values()):
        body = f"with hinting():\n{textwrap.indent(check, '    ')}".replace("\n", "\n    ")
        cells += [
            f'tags=["answer:q{number}"]\n# BEGIN SOLUTION\n{answer}\n# END SOLUTION',
            f'tags=["check:q{number}"]\n@checks.question("q{number}")\ndef _(f):\n    {body}',
            f'tags=["wrong:q{number}"]\n# expect: failed with\n{wrong}',
        ]
    key = write_files(tmp_path, {"key.py": "".join(f"# %% {cell}\n\n" for cell in cells).encode()}) / "key.py"
    proof = try_key(key)
    assert proof.faults == []
    assert proof.terms.beside.keys() == {f"q{list(QUESTIONS).index('reads_the_source')}"}
