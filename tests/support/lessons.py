"""Run a lesson, or a part of it, in this process."""

import ast
import contextlib
import io
import re
import warnings
from functools import cache
from types import SimpleNamespace
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from labutils.course.catalogue import find_lab
from labutils.course.lessons import CLAIM, YOUR_TURN, has_tag
from labutils.course.notebooks import read_notebook

plt.switch_backend("agg")

# The rows and classes of the tables on which an own-data section is tried.
SIZES = [(300, 3), (300, 2), (30, 3), (30, 2), pytest.param(100_000, 3, marks=pytest.mark.slow)]


def run(sources, namespace=None):
    """Run cells of code, with warnings as errors. Return their names, and what they printed as `printed`."""
    namespace = {"__name__": "__main__"} if namespace is None else namespace
    with (
        mock.patch.object(plt, "show", lambda: plt.close("all")),
        contextlib.redirect_stdout(io.StringIO()) as printed,
        warnings.catch_warnings(action="error"),
    ):
        for category in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
            warnings.filterwarnings("ignore", category=category, module="(?!__main__)")  # as Python itself does
        try:
            for source in sources:
                exec(compile(source, f"<{source[:50]!r}>", "exec"), namespace)
        finally:
            plt.close("all")
    return SimpleNamespace(**{**namespace, "printed": printed.getvalue()})


@cache
def cells_of(lab):
    return read_notebook(find_lab(lab).lesson).cells


def code_of(cells):
    return [cell.source for cell in cells if cell.cell_type == "code"]


def _main_line(lab):
    """Claims are about the shipped data, and nothing depends on a task."""
    return [cell for cell in cells_of(lab) if not has_tag(cell, CLAIM) and not has_tag(cell, YOUR_TURN)]


def _is_definition(node):
    if isinstance(node, ast.Assign):
        return all(isinstance(target, ast.Name) and target.id.isupper() for target in node.targets)
    return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


def _definitions(cells):
    return [ast.unparse(node) for source in code_of(cells) for node in ast.parse(source).body if _is_definition(node)]


def definitions(lab):
    """Return a lesson's imports, functions, classes and CONSTANTS, without running the rest."""
    return run(_definitions(_main_line(lab)))


@cache
def own_data_code(lab):
    """Return the definitions before a lesson's own-data section, its settings cell, and its other code cells."""
    cells = _main_line(lab)
    (first,) = [index for index, cell in enumerate(cells) if "own-data" in cell.metadata.get("tags", [])]
    end = next(
        i for i in range(first, len(cells)) if cells[i].cell_type == "markdown" and "\n## " in "\n" + cells[i].source
    )
    return _definitions(cells[:first]), cells[first].source, code_of(cells[first + 1 : end])


def own_data(lab, draw=True, **settings):
    """Run a lesson's "On your own data" section with some of its MY_ settings changed, and its figures if `draw`."""
    earlier, defaults, cells = own_data_code(lab)
    namespace = {"__name__": "__main__"}
    run([*earlier, defaults], namespace)
    assert set(settings) <= set(namespace), "the section has no such setting"
    return run([cell for cell in cells if draw or "plt.show()" not in cell], namespace | settings)


def advice_in(found):
    """Return the settings that a section's notes offered, in the form that `own_data` takes."""
    return {name: ast.literal_eval(value) for name, value in re.findall(r"(?m): (MY_\w+) = (.*)$", found.printed)}


def with_seed(lab, seed):
    """Run a whole lesson under another SEED."""
    changed = [re.subn(r"(?m)^SEED = \d+", f"SEED = {seed}", source) for source in code_of(cells_of(lab))]
    assert sum(count for _, count in changed) == 1, "a lesson sets SEED once"
    return run([source for source, _ in changed])


def awkward_table(folder, rows=300, classes=3):
    """Write a table unlike the shipped ones, and return its path.

    `Kind` is a class, which `Length` and `Weight` tell apart in units far from each other; `Noise` has gaps and says
    nothing. `Price` is 3 × `Length` + 10 and a little noise. The rest is an id, two text columns and a constant.
    """
    rng = np.random.default_rng(0)
    kind = np.arange(rows) % classes
    length = 5 + 6 * kind + rng.normal(size=rows)
    table = pd.DataFrame(
        {
            "Sample ID": 1000 + np.arange(rows),
            "Comment": [f"note {row}" for row in range(rows)],
            "Site": rng.choice(["north", "south"], rows),
            "Length": length.round(2),
            "Weight": (9000 + 3000 * kind + rng.normal(scale=500, size=rows)).round(),
            "Noise": np.where(np.arange(rows) % 14 == 5, np.nan, rng.normal(size=rows).round(2)),
            "Batch": 7,
            "Price": (3 * length + 10 + rng.normal(size=rows)).round(2),
            "Kind": np.array(["ash", "birch", "cedar", "elm", "fir"])[kind],
        }
    )
    path = folder / "mine.csv"
    table.to_csv(path, index=False, sep=";", decimal=",")
    return path


def read_awkward(path):
    """Read an awkward table back with pandas, so that what a test expects owes nothing to labutils."""
    return pd.read_csv(path, sep=";", decimal=",")


def gaps_in(rows):
    """Count the gaps in an awkward table of this length."""
    return len(range(5, rows, 14))


def saved(folder, table):
    """Write a table, or a dict of columns, as a plain CSV file, and return its path."""
    path = folder / "table.csv"
    pd.DataFrame(table).to_csv(path, index=False)
    return path


def columns_left_out(found):
    """Return the columns that a section said it left out. A mention elsewhere in its output does not count."""
    return {
        name for names in re.findall(r"(?m)^Left out \(.*?\): (.*)\.$", found.printed) for name in names.split(", ")
    }


def rows_left_out(found):
    """Return the number of rows that a section said it left out for their gaps."""
    counts = re.findall(r"(?m)^Left out ([\d,]+) of [\d,]+ rows, for missing values", found.printed)
    return sum(int(count.replace(",", "")) for count in counts)
