"""A class of 300: merging a marker's sheet, and opening each page in Chromium."""

import base64
import io
import tempfile
import time
from itertools import count
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.commands import LABUTILS
from benchmarks.measure import command, heading, repeated, row
from labutils.course.catalogue import find_lab
from labutils.course.keys import key_of
from support.browser import chromium
from support.independent import independent_result
from support.marking import canvas_book, edit
from support.students import Student, read_rows, write_files

LAB, SIZE = "01", 300


def a_student(key, number):
    """Everyone has their own code and words, and has pasted a figure of their own."""
    answers = independent_result(key, number)
    student = Student(key, **answers.code, **answers.written)
    figure, png = Figure(figsize=(5, 3)), io.BytesIO()
    figure.subplots().scatter(*np.random.default_rng(number).normal(size=(2, 100)))
    figure.savefig(png, format="png")
    cell = student.cell(min(answers.written))
    cell.source += "\n\nSo $\\bar{x} = \\frac{1}{n} \\sum_i x_i$.\n\n![](attachment:plot.png)"
    cell["attachments"] = {"plot.png": {"image/png": base64.b64encode(png.getvalue()).decode()}}
    return student


def merges(key, folder):
    files = {f"s{n}_{n}_{n + 1000}_w.ipynb": a_student(key, n) for n in range(1, SIZE + 1)}
    (folder / "book.csv").write_bytes(canvas_book({n: f"S{n}" for n in range(1, SIZE + 1)}, "Lab 1"))
    grade = [LABUTILS, "grade", LAB, write_files(folder / "in.zip", files), "--out", folder / "out"]
    grade += ["--gradebook", folder / "book.csv"]
    command(*grade)
    sheet, rounds = folder / "out" / "marks.csv", count(1)

    def merge():
        mark = next(rounds) / 10
        cells = {name: mark for name, question in key.questions.items() if question.written}
        copy = edit(sheet, dict.fromkeys(read_rows(sheet), cells | {"comment": f"Given {mark}."}), folder / "copy.csv")
        return command(*grade, "--marks", copy)

    seconds, _, memory = repeated(merge)
    row("Merge a sheet that changes every student", f"{seconds:.2f}", f"{memory:.0f}")


def opening(browser, path):
    page = browser.new_page(offline=True)
    start = time.perf_counter()
    page.goto(path.as_uri())
    page.evaluate("new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)))")
    seconds = time.perf_counter() - start
    page.close()
    return (seconds,)


def report():
    heading(f"With {SIZE} students", "Seconds", "MB of memory or file")
    with tempfile.TemporaryDirectory() as scratch:
        merges(key_of(find_lab(LAB)), Path(scratch))
        with chromium() as browser:
            for name in ("marking.html", "report.html", "students/s1_1.html"):
                path = Path(scratch, "out", name)
                (seconds,) = repeated(lambda path=path: opening(browser, path))
                row(f"Open `{name}`", f"{seconds:.2f}", f"{path.stat().st_size / 2**20:.1f}")
