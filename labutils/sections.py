"""What every "On your own data" section does: start from nothing, name its file, and print digits that count."""

from pathlib import Path
from typing import Any

import pandas as pd


def start_afresh(names: dict[str, Any], *files: str | Path) -> None:
    """Delete every variable in `names` that starts with ``my_``, and print the name of each file.

    A section calls this with ``globals()`` before it reads. If the reading then fails, its later cells have no results
    of an earlier file to report.
    """
    for name in [name for name in names if name.startswith("my_")]:
        del names[name]
    for file in files:
        print(f"File: {Path(file).name}")


def significant(values: Any, digits: int = 3) -> Any:
    """Spell a number, or the numbers in a Series or DataFrame, with `digits` significant digits.

    0.002 is not shown as 0.0, and no digit before the point is lost. Whole numbers and text are left as they are.
    """
    if isinstance(values, pd.Series | pd.DataFrame):
        return values.astype(object).map(significant, digits=digits)
    if not pd.api.types.is_float(values):
        return values
    if pd.isna(values):
        return "NaN"
    if 10**digits - 0.5 <= abs(values) < 1e15:
        return f"{values:.0f}"
    return f"{values:z.{digits}g}"
