"""Plain data: all that comes back from a student's side. It is JSON, and reading it runs nothing of theirs.

A value is a JSON number, text, boolean or null, or else a list of a tag and the parts that rebuild it.
"""

import base64
import datetime
import io
import sys
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, MappingView
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

Parts = tuple[Any, ...]
SIMPLE = {type(None), bool, int, float, str}
BASES: dict[Any, Any] = {str: str.__str__, int: int.__int__, float: float.__float__}
COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, set, frozenset, deque)}
MAPPINGS: dict[str, Any] = {kind.__name__: kind for kind in (Counter, OrderedDict, dict)}
FACTORIES = {kind.__name__: kind for kind in (int, float, list, set, dict, Counter)}
SPELT: dict[str, Any] = {kind.__name__: kind for kind in (complex, Fraction, Decimal)}
TIMES: dict[str, Any] = {kind.__name__: kind for kind in (datetime.datetime, datetime.date, datetime.time)}


def encode(value: Any, refer: Callable[[Any], list[Any]], known: dict[int, int]) -> Any:
    """Return `value` as JSON. `refer` stands in for what is not data, and `known` numbers the check's own objects."""
    if type(value) in SIMPLE:
        return value
    if id(value) in known:
        return ["yours", known[id(value)]]
    if isinstance(value, bytes) and not isinstance(value, np.generic):
        return ["bytes", base64.b64encode(value).decode()]
    parts = _of_pandas(value) or _of_numpy(value) or _of_container(value) or _of_scalar(value)
    if parts is None:
        return refer(value)
    return [parts[0], *(encode(part, refer, known) for part in parts[1:])]


def decode(data: Any, special: dict[str, Callable[..., Any]]) -> Any:
    """Rebuild a value. `special` has the builders for "yours" and for what `refer` returned."""
    if type(data) in SIMPLE:
        return data
    tag, *parts = data
    build = special.get(tag) or BUILDERS[tag]
    return build(*(decode(part, special) for part in parts))


def _of_scalar(value: Any) -> Parts | None:
    if value is ...:
        return ("dots",)
    if isinstance(value, range):
        return "range", value.start, value.stop, value.step
    if isinstance(value, datetime.timedelta):
        return "timedelta", value.days, value.seconds, value.microseconds
    for name, kind in SPELT.items():
        if isinstance(value, kind):
            return name, str(value)
    for name, kind in TIMES.items():
        if isinstance(value, kind):
            return name, value.isoformat()
    for kind, convert in BASES.items():
        if isinstance(value, kind):
            return "same", convert(value)
    return None


def _of_container(value: Any) -> Parts | None:
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return "namedtuple", list(value._fields), *value
    if isinstance(value, defaultdict):
        return "defaultdict", getattr(value.default_factory, "__name__", ""), dict(value)
    if isinstance(value, MappingView):
        return "view", type(value).__name__, list(value)  # type: ignore[call-overload]
    for name, kind in MAPPINGS.items():
        if isinstance(value, kind):
            return name, list(value.keys()), list(value.values())
    for name, kind in COLLECTIONS.items():
        if isinstance(value, kind):
            return name, *value
    return None


def _of_numpy(value: Any) -> Parts | None:
    sparse = sys.modules.get("scipy.sparse")
    if sparse and sparse.issparse(value):
        cells = value.tocoo()
        return "sparse", value.format, sparse.isspmatrix(value), cells.data, cells.coords, cells.shape
    if isinstance(value, np.generic):
        return "scalar", np.asarray(value)
    if not isinstance(value, np.ndarray):
        return None
    if isinstance(value, np.ma.MaskedArray):
        return "masked", np.asarray(value.data), np.ma.getmaskarray(value)
    if value.dtype.hasobject:
        return "objects", value.shape, *np.asarray(value).ravel().tolist()
    stored = io.BytesIO()
    np.save(stored, value, allow_pickle=False)
    return "matrix" if isinstance(value, np.matrix) else "array", stored.getvalue()


def _of_pandas(value: Any) -> Parts | None:
    pd = sys.modules.get("pandas")
    if pd is None or type(value) in (list, tuple, dict):
        return None
    if isinstance(value, pd.DataFrame):
        return "table", value.index, value.columns, value.attrs, *(_values(column) for _, column in value.items())
    if isinstance(value, pd.Series):
        return "series", _values(value), value.index, value.name
    if isinstance(value, pd.MultiIndex):
        return "levels", *(value.get_level_values(level) for level in range(value.nlevels))
    if isinstance(value, pd.Index):
        return "index", _values(value), value.name, value.freqstr if isinstance(value, pd.DatetimeIndex) else None
    if isinstance(value, pd.Categorical):
        return "categories", value.codes, value.categories, bool(value.ordered)
    if isinstance(value, pd.api.extensions.ExtensionArray):
        return "column", str(value.dtype), *value.tolist()
    return _of_pandas_scalar(pd, value)


def _of_pandas_scalar(pd: Any, value: Any) -> Parts | None:
    if value is pd.NA or value is pd.NaT:
        return "gap", value is pd.NaT
    if isinstance(value, pd.Timestamp):
        return "timestamp", value.to_datetime64(), str(value.tz) if value.tz else None
    if isinstance(value, pd.Timedelta):
        return "duration", value.to_timedelta64()
    if isinstance(value, pd.Period):
        return "period", value.ordinal, value.freqstr
    if isinstance(value, pd.Interval):
        return "interval", value.left, value.right, value.closed
    return None


def _values(column: Any) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _pandas() -> Any:
    import pandas

    return pandas


def _array(stored: bytes) -> Any:
    return np.lib.format.read_array(io.BytesIO(stored), allow_pickle=False)


def _sparse(layout: str, is_matrix: bool, data: Any, places: Any, shape: Any) -> Any:
    from scipy import sparse

    kind = sparse.coo_matrix if is_matrix else sparse.coo_array
    return kind((data, places), shape=shape).asformat(layout if layout in ("csc", "coo", "lil", "dok") else "csr")


def _series(values: Any, index: Any = None, name: Any = None) -> Any:
    return _pandas().Series(values, index=index, name=name, dtype=values.dtype)


def _table(index: Any, names: Any, attrs: Any, *columns: Any) -> Any:
    table = _pandas().DataFrame(dict(enumerate(map(_series, columns))), index=range(len(index)))
    table.attrs = attrs
    return table.set_axis(index).set_axis(names, axis="columns")


def _index(values: Any, name: Any, step: str | None) -> Any:
    index = _pandas().Index(values, name=name, dtype=values.dtype, tupleize_cols=False)
    return _pandas().DatetimeIndex(index, freq=step) if step else index


def _timestamp(moment: Any, zone: str | None) -> Any:
    stamp = _pandas().Timestamp(moment)
    return stamp.tz_localize("UTC").tz_convert(zone) if zone else stamp


def _view(kind: str, items: list[Any]) -> Any:
    if kind.endswith("keys"):
        return dict.fromkeys(items).keys()
    return dict(items).items() if kind.endswith("items") else dict(enumerate(items)).values()


def _collection(kind: Any) -> Callable[..., Any]:
    return lambda *items: kind(items)


def _mapping(kind: Any) -> Callable[..., Any]:
    return lambda keys, values: kind(dict(zip(keys, values, strict=True)))


BUILDERS: dict[str, Callable[..., Any]] = {
    **{name: _collection(kind) for name, kind in COLLECTIONS.items()},
    **{name: _mapping(kind) for name, kind in MAPPINGS.items()},
    **SPELT,
    **{name: kind.fromisoformat for name, kind in TIMES.items()},
    "same": lambda value: value,
    "dots": lambda: ...,
    "bytes": base64.b64decode,
    "range": range,
    "timedelta": datetime.timedelta,
    "namedtuple": lambda fields, *items: namedtuple("Result", fields, rename=True)(*items),
    "defaultdict": lambda factory, items: defaultdict(FACTORIES.get(factory), items),
    "view": _view,
    "array": _array,
    "matrix": lambda stored: _array(stored).view(np.matrix),
    "scalar": lambda array: array[()],
    "masked": lambda values, mask: np.ma.array(values, mask=mask),
    "objects": lambda shape, *items: np.fromiter(items, object, len(items)).reshape(shape),
    "sparse": _sparse,
    "table": _table,
    "series": _series,
    "index": _index,
    "levels": lambda *levels: _pandas().MultiIndex.from_arrays(levels),
    "categories": lambda codes, names, ordered: _pandas().Categorical.from_codes(codes, names, ordered),
    "column": lambda dtype, *items: _pandas().array(list(items), dtype=str(dtype)),
    "gap": lambda is_time: _pandas().NaT if is_time else _pandas().NA,
    "timestamp": _timestamp,
    "duration": lambda span: _pandas().Timedelta(span),
    "period": lambda ordinal, step: _pandas().Period(ordinal=ordinal, freq=step),
    "interval": lambda left, right, closed: _pandas().Interval(left, right, closed),
}
