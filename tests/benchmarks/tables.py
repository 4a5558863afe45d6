"""`read_table`, which must work out the format, beside `pandas.read_csv` told what it is."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import labutils
from benchmarks.case import Case

FOLDER = tempfile.TemporaryDirectory()
IMPORTS = ("labutils.readers.tables",)


def summary(table):
    return f"{len(table):,} rows, sum {table.select_dtypes('number').sum().sum():.6g}"


def decimals(rng, rows):
    return pd.DataFrame(rng.normal(50, 20, (rows, 10)).round(4)).add_prefix("x")


def integers(rng, rows):
    return pd.DataFrame(rng.integers(100_000, size=(rows, 10))).add_prefix("n")


def mixed(rng, rows):
    days = pd.date_range("2020-01-01", periods=2000)
    towns = ["Leeds", "São Paulo", "Washington, DC", None]
    table = decimals(rng, rows).iloc[:, :3].join(integers(rng, rows).iloc[:, :2])
    return table.assign(day=rng.choice(days, rows), town=rng.choice(towns, rows))


def coded(rng, rows):
    return mixed(rng, rows).assign(postcode=[f"{code:05}" for code in rng.integers(100_000, size=rows)])


def write(make, megabytes, **options):
    """Write a file of that size by repeating 1 MB of rows, and return its path."""
    header, *lines = make(np.random.default_rng(0), 25_000).to_csv(index=False, **options).encode().splitlines(True)
    block = b"".join(lines[: int(min(megabytes, 1) * 1e6 * len(lines) / sum(map(len, lines)))])
    path = Path(FOLDER.name, "table.csv")
    path.write_bytes(header + block * max(1, megabytes))
    return path


def case(name, make, megabytes, dates=None, dtype=None, **options):
    contenders = {
        "labutils": lambda path: labutils.read_table(path),
        "pandas, told the format": partial(pd.read_csv, parse_dates=dates, dtype=dtype, **options),
    }

    return Case(
        f"{megabytes} MB, {name}",
        partial(write, make, megabytes, **options),
        contenders,
        summary,
        IMPORTS,
    )


def wide_case(name, headings):
    def write_wide():
        path = Path(FOLDER.name, "wide.csv")
        pd.DataFrame(np.random.default_rng(0).normal(size=(50, len(headings))).round(4)).to_csv(
            path, index=False, header=headings
        )
        return path

    contenders = {"labutils": lambda path: labutils.read_table(path), "pandas": pd.read_csv}
    return Case(f"50 rows of {len(headings):,} {name}", write_wide, contenders, summary, IMPORTS)


CASES = [
    case("text, dates and numbers", mixed, 0.1, ["day"]),
    case("text, dates and numbers", mixed, 10, ["day"]),
    case("text, dates and numbers", mixed, 100, ["day"]),
    case("the same with postcodes", coded, 100, ["day"], {"postcode": str}),
    case("decimals", decimals, 100),
    case("decimal commas", decimals, 100, sep=";", decimal=","),
    case("integers", integers, 100),
    wide_case("columns", [f"gene {i}" for i in range(20_000)]),
    wide_case("columns with one heading", ["gene"] * 5_000),
    wide_case("columns with one heading", ["gene"] * 20_000),
]
