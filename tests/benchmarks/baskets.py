"""From a file of baskets to its itemsets, beside `csv.reader` and pyfim."""

import csv
import tempfile
from pathlib import Path

import labutils
from benchmarks.case import Case
from benchmarks.mining import digest, pyfim, resampled

FOLDER = tempfile.TemporaryDirectory()
SUPPORT = 0.001


def write():
    path = Path(FOLDER.name, "baskets.csv")
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(resampled(1_000_000))
    return path


def ours(path):
    return labutils.frequent_itemsets(labutils.read_baskets(path), SUPPORT)


def csv_and_pyfim(path):
    with open(path, encoding="utf-8", newline="") as file:
        return pyfim(list(csv.reader(file)), SUPPORT)


CASES = [
    Case(
        f"a file of a million baskets to itemsets at {SUPPORT}",
        write,
        {"labutils": ours, "csv.reader and pyfim (C)": csv_and_pyfim},
        lambda found: digest("itemsets", found["itemsets"]),
        ("labutils.readers.baskets", "labutils.mining.itemsets"),
    )
]
