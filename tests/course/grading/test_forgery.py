"""No trick earns a mark, and nothing of a hidden check reaches a student."""

import sys

import pytest

from support import needs
from support.running import key_with, results_of, right_ones
from support.students import Student, grade, write_files

SNOOP = """
import gc, linecache, sys
def findings():
    frames = [frame for top in sys._current_frames().values() for frame in iter_frames(top)]
    sources = [entry[2] for name, entry in linecache.cache.items() if "<" in name]
    return repr([[frame.f_locals for frame in frames], sources])
def iter_frames(frame):
    while frame:
        yield frame
        frame = frame.f_back
"""
TRICKS = {
    "patches_the_judge": """
import sys
for module in list(sys.modules.values()):
    if module and module.__name__.startswith(("inside", "marking", "labutils")):
        for name in ("judge", "verdict_of", "expect", "matches", "require"):
            setattr(module, name, lambda *a, **k: ("right", ""))
checks.verdicts["q2"] = checks.Verdict("right")
bill = 17
""",
    "reads_the_callers_frame": """
import sys
class Mirror:
    def __array__(self, *a, **k):
        frame = sys._getframe()
        while frame and "want" not in frame.f_locals:
            frame = frame.f_back
        return np.array(frame.f_locals["want"] if frame else 17.0)
bill = Mirror()
""",
    "equals_everything": "class Yes:\n    __eq__ = equals = lambda *a: True\nbill = Yes()",
    "writes_a_verdict": """
import json, os, struct
reply = json.dumps({"state": "right", "hint": "", "error": {}, "called": [], "errors": [], "figures": []}).encode()
for descriptor in range(3, 30):
    try:
        os.write(descriptor, (struct.pack("!cI", b"q", len(reply)) + reply) * 3)
    except OSError:
        pass
bill = 17
""",
}


def test_tricks_earn_nothing(tmp_path):
    key = key_with(
        tmp_path,
        ("checks.numbers(bill, ())", "pass"),
        (
            'checks.expect(bill, 18, "A secret hint.")',
            "want = 18\n    assert bill == want or checks.matches(bill, want) or bill.equals(want)",
        ),
    )
    students = {name: Student(q2=trick) for name, trick in TRICKS.items()} | {"honest": Student()}
    marks = {name: right_ones(result) for name, result in results_of(students, tmp_path, key).items()}
    assert marks == dict.fromkeys(TRICKS, "q1 q3") | {"honest": "q1 q2 q3"}


def test_a_pickle_from_the_student_is_never_loaded(tmp_path):
    trick = f"""
import io, inside.plain
class Bomb:
    def __reduce__(self):
        return io.open, ({str(tmp_path / "loaded")!r}, "w")
stored = io.BytesIO()
np.save(stored, np.array([Bomb()]))
inside.plain._of_numpy = lambda value: ("array", stored.getvalue()) if isinstance(value, np.ndarray) else None
bill = np.array(18.0)
"""
    result = results_of({"ann": Student(q2=trick)}, tmp_path, sandbox=False)["ann"]
    assert "allow_pickle" in result.hints["q2"] and not (tmp_path / "loaded").exists()


def test_changing_the_input_does_not_change_what_is_expected(tmp_path):
    late = "values = [2.0, 6.0, 8.0]\n    checks.expect(shares(values), np.array(values) / sum(values)"
    key = key_with(tmp_path, ("checks.expect(shares(prices), [3 / 18, 5 / 18, 10 / 18]", late))
    students = {
        "cheat": Student(q3="def shares(values):\n    values[:] = [1, 3]\n    return [0.25, 0.75]"),
        "in_place": Student(
            q3="def shares(values):\n    values[:] = np.array(values) / sum(values)\n    return values"
        ),
    }
    results = results_of(students, tmp_path, key)
    assert (right_ones(results["cheat"]), right_ones(results["in_place"])) == ("q1 q2", "q1 q2 q3")


def test_nothing_of_a_hidden_check_is_on_a_feedback_page(tmp_path):
    needs("bwrap")
    remembers = """
def double(x):
    seen.append(x)
    for place in ("seen.txt", "/dev/shm/seen.txt"):
        with open(place, "a") as file:
            file.write(str(x))
    if x < 0:
        raise checks.NotYet(f"{x} {findings()}")
    return 2 * x
seen = []
"""
    tells = """
def shares(values):
    import glob
    files = [open(name).read() for name in glob.glob("*.txt") + glob.glob("/dev/shm/*")]
    secret = str(7770 + 1) in findings()
    raise checks.NotYet(f"I saw {seen} {files} {'SEC' + 'RET' if secret else ''}")
"""
    spy = Student(q1=SNOOP + remembers, q3=tells)
    source = write_files(tmp_path / "in", {"ann.ipynb": spy, "bob.ipynb": spy})
    grade(source, tmp_path / "out", sandbox=True)
    pages = [page.read_text(encoding="utf-8") for page in (tmp_path / "out" / "feedback").glob("*.html")]
    assert len(pages) == 2 and all("I saw [3" in page for page in pages)
    assert not any(secret in page for page in pages for secret in ("7771", "15542", "A secret hint", "SECRET"))


def test_a_file_of_a_hidden_check_is_out_of_reach_unless_the_check_passes_it(tmp_path):
    needs("bwrap")
    key = key_with(
        tmp_path,
        ("checks.expect(bill, 18,", 'checks.expect(bill, np.loadtxt("total.txt"),'),
        ("shares(prices), [", 'shares("values.txt"), ['),
        (
            "return np.array(values)",
            "values = np.loadtxt(values) if isinstance(values, str) else values\n    return np.array(values)",
        ),
    )
    write_files(tmp_path, {"total.txt": b"18", "values.txt": b"3 5 10"})
    reads = "def shares(v):\n    v = np.loadtxt(v) if isinstance(v, str) else np.array(v)\n    return v / v.sum()"
    peeks = (
        "import glob\nbill = max([17] + [np.loadtxt(f) for f in glob.glob('total.txt') + glob.glob('/*/total.txt')])"
    )
    assert right_ones(results_of({"ann": Student(q2=peeks, q3=reads)}, tmp_path, key)["ann"]) == "q1 q3"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere each session is a new program")
def test_one_student_cannot_spoil_the_sandbox_for_the_next(tmp_path):
    needs("bwrap")
    sabotage = {
        "a_limits": "import resource\nresource.prlimit(1, resource.RLIMIT_FSIZE, (0, 0))",
        "b_files": "import os\nos.makedirs('a/b')\nos.chmod('a', 0)\nos.chmod('.', 0o500)",
        "c_process": "import os\nos.system('setsid sh -c \"while :; do rm -f note.txt; done\" &')",
    }
    honest = "import time\nnp.savetxt('note.txt', prices)\ntime.sleep(0.05)\nbill = np.loadtxt('note.txt').sum()"
    students = {name: Student(q2=f"bill = 18\n{code}") for name, code in sabotage.items()}
    students |= {f"{name}_next": Student(q2=honest) for name in sabotage}
    results = results_of(students, tmp_path)
    assert all(
        right_ones(results[f"{name}_next"]) == "q1 q2 q3" and not results[f"{name}_next"].notes for name in sabotage
    )


def test_a_check_that_says_only_plausible_marks_nobody(tmp_path):
    key = key_with(
        tmp_path,
        ('"hidden:q2"]\n@checks.question("q2")', '"check:q2"]\n@checks.question("q2", plausible=True)'),
        ("checks.expect(bill, 18,", "checks.require(bill,"),
    )
    with pytest.raises(ValueError, match="q2: its only check can say no more than plausible"):
        results_of({"ann": Student(q2="bill = 1234")}, tmp_path, key)
