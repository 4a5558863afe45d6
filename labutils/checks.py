"""Self-checks for worksheets: judge an answer and say which mistake was made."""

import inspect
import reprlib
import traceback
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from types import TracebackType
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class NotYet(Exception):
    """An answer is wrong. The message is the hint."""


class Verdict(NamedTuple):
    """What a check found."""

    state: Literal["right", "plausible", "not attempted", "not yet"]
    hint: str = ""

    @property
    def passed(self) -> bool:
        return self.state in ("right", "plausible")


# The latest verdict on each question, for `progress`.
verdicts: dict[str, Verdict] = {}


def question(name: str, plausible: bool = False) -> Callable[[Callable[..., None]], None]:
    """Run the decorated function at once as the check of question `name`, and print the verdict.

    The function's parameters are the names that the student must define, and receive their answers. Set `plausible`
    where passing does not prove the answer right.
    """

    def run(test: Callable[..., None]) -> None:
        answers = [test.__globals__.get(needed, ...) for needed in inspect.signature(test).parameters]
        try:
            if any(answer is ... for answer in answers):
                raise NotImplementedError
            test(*answers)
            verdict = Verdict("right")
            if plausible:
                verdict = Verdict("plausible", "The form is right, and it is none of the usual mistakes.")
        except Exception as error:
            verdict = explain(error)
        verdicts[name] = verdict
        print(f"{name}: {verdict.state}. {verdict.hint}".strip())

    return run


def explain(error: BaseException) -> Verdict:
    """Turn whatever a check raised into a verdict of a line or two."""
    if isinstance(error, NotImplementedError):
        return Verdict("not attempted")
    if isinstance(error, NotYet):
        return Verdict("not yet", str(error))
    message = str(error).strip().partition("\n")[0][:200]
    hint = f"Trying your answer raised {type(error).__name__}: {message}".rstrip(": ")
    below_the_check = error.__traceback__ and error.__traceback__.tb_next
    if line := getattr(error, "student_line", "") or line_of(below_the_check):  # the grader supplies the first
        hint += f"\n    at: {line}"
    elif isinstance(error, AssertionError):
        hint = f"Your answer fails the check, with AssertionError: {message}".rstrip(": ")
    return Verdict("not yet", hint)


def line_of(trace: TracebackType | None) -> str:
    """Return the last line in a traceback that stands in a notebook, in another cell than the one it starts in."""
    frames = list(traceback.walk_tb(trace))
    own = [
        (frame, line)
        for frame, line in frames
        if frame.f_globals.get("__name__") == "__main__" and frame.f_code.co_filename != frames[0][0].f_code.co_filename
    ]
    return (traceback.StackSummary.extract(own)[-1].line or "") if own else ""


def progress(questions: Sequence[str]) -> None:
    """Print where each of `questions` stands."""
    states = {name: verdicts.get(name, Verdict("not attempted")).state for name in questions}
    print(f"{sum(name in verdicts and verdicts[name].passed for name in questions)} of {len(questions)} checks pass.")
    for state in ("right", "plausible", "not yet", "not attempted"):
        if names := [name for name in questions if states[name] == state]:
            print(f"{state}: {', '.join(names)}")


def require(condition: object, hint: str) -> None:
    """Fail with `hint` unless `condition` holds."""
    if not condition:
        raise NotYet(hint)


def numbers(got: Any, shape: tuple[int, ...] | None = None) -> NDArray[np.float64]:
    """Return a number, list, array, Series or DataFrame as an array of floats, or fail with a hint on its form."""
    require(got is not None, "Your answer is None. If it is a function, is its `return` missing?")
    try:
        values = np.asarray(got, dtype=float)
    except (TypeError, ValueError):
        raise NotYet(f"The answer should be made of numbers, but yours is {reprlib.repr(got)}.") from None
    if shape is not None and values.shape != shape:
        wanted = "one number" if shape == () else f"shape {shape}"
        found = "is one number" if values.shape == () else f"has shape {values.shape}"
        raise NotYet(f"The question asks for {wanted}, but your answer {found}.")
    return values


def matches(got: Any, want: Any, tolerance: float = 1e-6) -> bool:
    """Tell whether `got` is `want`, in whatever container.

    Numbers may differ by `tolerance`, and text by letter case and outer spaces. Order is ignored where `want` is a set
    or a dict.
    """
    try:
        if isinstance(want, str):
            return isinstance(got, str) and got.strip().casefold() == want.strip().casefold()
        if isinstance(want, Mapping):
            got = dict(got)
            return got.keys() == want.keys() and all(matches(got[key], want[key], tolerance) for key in want)
        if isinstance(want, set | frozenset):
            return _same_members(list(got), want, tolerance)
        if _is_numeric(want):
            # Floating point keeps about 16 digits of a large number, and float32 7. Counts and ids are exact.
            relative = 0 if np.asarray(want).dtype.kind != "f" else min(tolerance, 1e-6)
            return bool(np.allclose(numbers(got, np.shape(want)), want, rtol=relative, atol=tolerance, equal_nan=True))
        if isinstance(want, Iterable):
            pairs = zip(_rows(got), _rows(want), strict=True)
            return not isinstance(got, str) and all(matches(a, b, tolerance) for a, b in pairs)
        return got is want or bool(got == want)
    except (NotYet, TypeError, ValueError):
        return False


def _same_members(got: list[Any], want: set[Any] | frozenset[Any], tolerance: float) -> bool:
    equal = {frozenset(item) if isinstance(item, set) else item for item in got if isinstance(item, set | Hashable)}
    return len(got) == len(want) and all(
        wanted in equal or any(matches(item, wanted, tolerance) for item in got) for wanted in want
    )


def _rows(value: Any) -> Any:
    """Looping over a DataFrame would give its headings."""
    return value.itertuples(index=False, name=None) if hasattr(value, "itertuples") else value


def _is_numeric(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_numeric, value)) and len({np.shape(item) for item in value}) <= 1
    return np.asarray(value).dtype.kind in "biuf"


def rule_out(got: Any, mistakes: Mapping[str, Any], tolerance: float = 1e-6) -> None:
    """Fail if `got` is a known wrong value. `mistakes` maps each hint to the value that earns it."""
    for hint, wrong in mistakes.items():
        require(not matches(got, wrong, tolerance), hint)


def expect(got: Any, want: Any, hint: str, mistakes: Mapping[str, Any] | None = None, tolerance: float = 1e-6) -> None:
    """Fail unless `got` matches `want`: with the hint of a known mistake, else one on its form, else `hint`."""
    if matches(got, want, tolerance):
        return
    rule_out(got, mistakes or {}, tolerance)
    if got is None or _is_numeric(want):
        numbers(got, None if got is None else np.shape(want))
    raise NotYet(hint)


def same_groups(got: ArrayLike, want: ArrayLike) -> bool:
    """Tell whether two lists of cluster labels group the rows alike, however the clusters are numbered."""
    a, b = np.asarray(got), np.asarray(want)
    return a.shape == b.shape and len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))


def align_signs(got: Any, want: ArrayLike) -> NDArray[np.float64]:
    """Return the vector `got`, or each of its rows, flipped where that brings it nearer to `want`."""
    values = numbers(got, np.shape(want))
    return np.where((values * np.asarray(want)).sum(axis=-1, keepdims=True) < 0, -values, values)
