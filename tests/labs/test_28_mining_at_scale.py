"""Lab 28: each partitioned method against one machine, real clusters on 127.0.0.1, and the own-data section."""

import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans

import labutils
from support import claims
from support.lessons import awkward_table, cells_of, code_of, own_data, run, saved
from support.published import HAN

LAB = "28_mining_at_scale"


def one_machine(baskets, min_support, max_len=None):
    found = labutils.frequent_itemsets(baskets, min_support, max_len)
    return dict(zip(found["itemsets"], found["support"], strict=True))


@pytest.mark.parametrize("cut", range(10))
def test_son_gives_the_textbook_counts_wherever_the_cut_falls(lesson, cut):
    """Han, Kamber and Pei, section 6.2, at a count of 2. The first and last cuts leave a partition empty."""
    found = lesson.son([HAN[:cut], HAN[cut:]], 2 / 9)
    singles = {"1": 6, "2": 7, "3": 6, "4": 2, "5": 2}
    larger = {"12": 4, "13": 4, "15": 2, "23": 4, "24": 2, "25": 2, "123": 2, "125": 2}
    assert found == {frozenset(items): count / 9 for items, count in (singles | larger).items()}


def test_son_on_the_two_shops_worked_in_the_lesson(lesson):
    north = [["bread", "jam"], ["bread", "jam"], ["bread"], ["tea"]]
    south = [["bread", "jam"], ["bread", "tea"], ["tea"], ["tea"]]
    assert lesson.son([north, south], 0.5) == {frozenset(["bread"]): 5 / 8, frozenset(["tea"]): 4 / 8}


@pytest.mark.parametrize("percent", [7, 14, 28, 55, 56])
def test_son_keeps_what_is_exactly_on_the_threshold_in_every_partition(lesson, percent):
    assert percent / 100 * 100 > percent
    part = [["x", "y"]] * percent + [[]] * (100 - percent)
    assert lesson.son([part, part * 3, part * 7], percent / 100)[frozenset("xy")] == percent / 100


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(st.lists(st.sampled_from("abcd"), max_size=5), max_size=8), max_size=4), st.integers(1, 10))
def test_son_equals_one_machine(lesson, parts, tenths):
    parts = [*parts, [["a"]]]
    baskets = [basket for part in parts for basket in part]
    everything = one_machine(baskets, 1 / len(baskets))
    assert lesson.son(parts, tenths / 10) == {items: s for items, s in everything.items() if s >= tenths / 10}


def test_minhashes_agree_as_often_as_jaccard_says(lesson):
    signatures = lesson.minhash([set("pqr"), set("qrs"), set("xy")], 4000, np.random.default_rng(0))
    assert (signatures[1:] == signatures[0]).mean(axis=1) == pytest.approx([0.5, 0], abs=0.03)


def test_lsh_nominates_as_often_as_the_curve_says(lesson):
    sets, rng = [set("pqr"), set("qrs")], np.random.default_rng(0)
    found = [len(lesson.lsh_candidates(lesson.minhash(sets, 6, rng), 2)) for _ in range(1500)]
    assert lesson.candidate_chance(0.5, 2, 3) == 15 / 64 == pytest.approx(np.mean(found), abs=0.04)


def test_lsh_keeps_the_bands_apart(lesson):
    assert lesson.lsh_candidates(np.array([[1, 2, 3, 4], [3, 4, 1, 2], [1, 2, 0, 0]]), 2) == {(0, 2)}


def test_k_means_is_the_same_however_the_rows_are_cut(lesson):
    rng = np.random.default_rng(0)
    X, start = rng.integers(100, size=(500, 3)).astype(float), rng.uniform(20, 80, (4, 3))
    found = lesson.k_means(np.split(X, [0, 1, 90]), start, 6)
    assert np.array_equal(found, lesson.k_means([X], start, 6))
    assert found == pytest.approx(KMeans(4, init=start, max_iter=6, tol=0).fit(X).cluster_centers_)


def test_k_means_leaves_a_centre_with_no_rows(lesson):
    assert lesson.k_means([np.array([[1.0], [3.0]])], np.array([[0.0], [90.0]]), 2).tolist() == [[2], [90]]


def test_query_counts_departures_and_leaves_no_file(lesson, tmp_path):
    flights = pd.DataFrame({"day": [1, 1, 2, 1, 1, 1], "tailnum": [*"AAABB", None], "dep_delay": [0, 5, 0, 0, None, 0]})
    lesson.write_years(flights.assign(year=2013, month=1), tmp_path, 2)
    assert lesson.with_duckdb(tmp_path) == lesson.with_pandas(tmp_path) == {1: 4, 2: 2}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["2013.parquet", "2014.parquet"]


def listening(pids):
    sockets = [socket for pid in pids for socket in psutil.Process(pid).net_connections()]
    return {socket.laddr for socket in sockets if socket.status == psutil.CONN_LISTEN}


@pytest.mark.slow
def test_local_cluster_stays_on_this_computer_and_leaves_nothing(lesson, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before = listening([os.getpid()])
    with lesson.connect(None) as client:
        workers = set(client.run(os.getpid).values())
        assert len(workers - {os.getpid()}) == 2
        assert {address.ip for address in listening([os.getpid(), *workers]) - before} == {"127.0.0.1"}
        parts = client.map(lambda cut: HAN[cut::2], range(2))
        assert lesson.son(parts, 2 / 9, partial(lesson.run_on, client)) == one_machine(HAN, 2 / 9)
    assert not any(map(psutil.pid_exists, workers))
    assert not list(tmp_path.iterdir()) and not capfd.readouterr().err


@contextlib.contextmanager
def dask_process(folder, *arguments):
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [Path(sys.executable).with_name("dask"), *arguments, *local]
    process = subprocess.Popen(command, cwd=folder, env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(folder)})
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def address_in(file, scheduler):
    deadline = time.monotonic() + 120
    while scheduler.poll() is None and time.monotonic() < deadline:
        with contextlib.suppress(FileNotFoundError, json.JSONDecodeError):  # not yet written
            return json.loads(file.read_text())["address"]
        time.sleep(0.1)
    pytest.fail("the scheduler did not start")


@pytest.mark.slow
def test_lesson_runs_on_a_separate_cluster_given_its_address(lesson, tmp_path):
    file = tmp_path / "scheduler.json"
    with contextlib.ExitStack() as stack:
        scheduler = stack.enter_context(dask_process(tmp_path, "scheduler", "--port", "0", "--scheduler-file", file))
        address = address_in(file, scheduler)
        worker = ["worker", address, "--nthreads", "1", "--no-nanny"]
        workers = [stack.enter_context(dask_process(tmp_path, *worker)) for _ in range(2)]
        with lesson.connect(address) as client:
            client.wait_for_workers(2, timeout=120)
        assert {found.ip for found in listening([p.pid for p in [scheduler, *workers]])} == {"127.0.0.1"}

        cells = [re.subn(r"(?m)^SCHEDULER = None", f"SCHEDULER = {address!r}", c) for c in code_of(cells_of(LAB))]
        assert sum(count for _, count in cells) == 1
        result = run([source for source, _ in cells])
        assert result.on_cluster == one_machine(result.pooled, 0.01)
        assert np.array_equal(result.centres, result.alone)

        # The lesson left this cluster running, and both of its workers did some of the work.
        with lesson.connect(result.SCHEDULER) as client:
            tasks = dict(client.run(lambda dask_worker: (os.getpid(), dask_worker.state.executed_count)).values())
        assert set(tasks) == {worker.pid for worker in workers} and min(tasks.values()) > 0
    assert all(process.poll() is not None for process in [scheduler, *workers])


def write_baskets(folder, *parts):
    files = [folder / f"shop{number}.csv" for number in range(len(parts))]
    for file, part in zip(files, parts, strict=True):
        file.write_text("".join(",".join(basket) + "\n" for basket in part))
    return files


def test_own_files_are_weighed_by_size_and_counted_where_they_did_not_nominate(tmp_path):
    north = [["bread", "jam"]] * 8 + [["ale", "nuts"]] * 2
    south = [["bread", "jam"]] * 2 + [["tea", "milk"]] * 18
    result = own_data(LAB, MY_FILES=write_baskets(tmp_path, north, south), MY_SUPPORT=0.2)
    assert result.my_supports == one_machine(north + south, 0.2)
    assert list(result.my_report.index[:2]) == ["milk, tea", "bread, jam"]
    assert result.my_report.loc["bread, jam"].tolist() == pytest.approx([10 / 30, 3, 0.1, 0.8])
    assert "30 baskets in 2 file(s)" in result.printed


@pytest.mark.parametrize("rows", [30, pytest.param(100_000, marks=pytest.mark.slow)])
def test_own_order_rows_among_other_columns(tmp_path, rows):
    file = awkward_table(tmp_path, rows, classes=2)
    result = own_data(LAB, MY_FILES=[file], MY_OPTIONS={"order": "Sample ID", "item": "Kind"})
    assert result.my_report["support"].to_dict() == {"ash": 0.5, "birch": 0.5}


@pytest.mark.parametrize("n", [30, pytest.param(100_020, marks=pytest.mark.slow)])
def test_own_files_with_gaps_and_an_item_in_every_basket(tmp_path, n):
    north = [["bag", "", "gin", "tonic"], ["bag", "tea", "NA"], []] * (n // 3)
    south = [["bag", "tea", ""]] * (n // 3)
    result = own_data(LAB, MY_FILES=write_baskets(tmp_path, north, south), MY_MAX_LEN=2)
    thirds = {"bag": 3, "tea": 2, "gin": 1, "tonic": 1, "bag tea": 2, "bag gin": 1, "bag tonic": 1, "gin tonic": 1}
    assert result.my_supports == {frozenset(items.split()): count / 3 for items, count in thirds.items()}
    assert result.my_report.loc["gin, tonic"].tolist() == pytest.approx([1 / 3, 3, 0, 0.5])
    assert f"{n:,} baskets in 2 file(s)" in result.printed


def test_own_order_rows_skip_a_missing_item_and_refuse_a_missing_order(tmp_path):
    rows = pd.DataFrame({"Order": np.arange(30) // 3, "Item": ["gin", None, "tonic"] * 10})
    layout = {"order": "Order", "item": "Item"}
    result = own_data(LAB, MY_FILES=[saved(tmp_path, rows)], MY_OPTIONS=layout)
    assert result.my_report["support"].to_dict() == {"gin, tonic": 1, "gin": 1, "tonic": 1}
    rows["Order"] = rows["Order"].mask(rows.index == 3)
    with pytest.raises(ValueError, match="'gin' has no 'Order'"):
        own_data(LAB, MY_FILES=[saved(tmp_path, rows)], MY_OPTIONS=layout)


def test_own_table_without_a_layout_is_refused(tmp_path):
    with pytest.raises(ValueError, match="looks like a table"):
        own_data(LAB, MY_FILES=[awkward_table(tmp_path)])


@pytest.mark.parametrize(
    "setting, message",
    [
        ({"MY_SUPPORT": 0.9}, "Nothing is frequent"),
        ({"MY_SUPPORT": 0}, "share of the baskets"),
        ({"MY_FILES": "north.csv"}, "no file.*north.csv"),
        ({"MY_FILES": []}, "list of one file or more"),
    ],
)
def test_own_settings_that_cannot_work_are_refused(setting, message):
    with pytest.raises(ValueError, match=message):
        own_data(LAB, **setting)


@pytest.mark.slow
@pytest.mark.parametrize("habit, least, most", [(0, 0, 0.1), (0.25, 0.8, 1)])
def test_own_data_verdict(tmp_path, habit, least, most):
    """Shops of unequal size sell alike, unless a share `habit` of the first one's baskets also hold gin and tonic."""
    claimed = []
    for noise, seed in product(claims.NOISE.values(), range(claims.SEEDS)):
        rng = np.random.default_rng(seed)
        popularity = np.nan_to_num(np.abs(noise(rng, 8))) + 0.2
        items = np.array(["bun", "egg", "fig", "ham", "jam", "oil", "gin", "tonic"])
        shops = [
            rng.random((size, 8)) < popularity / (popularity + 3 * np.median(popularity)) for size in (300, 40, 200)
        ]
        shops[0][rng.random(300) < habit, 6:] = True
        files = write_baskets(tmp_path, *([items[row] for row in shop] for shop in shops))
        claimed.append("The files differ" in own_data(LAB, MY_FILES=files, MY_OPTIONS={"header": False}).printed)
    print(f"{LAB}: claimed in {np.mean(claimed):.0%} of runs")
    assert least <= np.mean(claimed) <= most
