"""An unsound key is refused, with the question and the cause, by every command that would pass it on."""

import pytest

from labutils.course.cli import main
from support.running import key_with
from support.students import SAMPLE_KEY

FAULTS = {
    "q1: the model answer fails its check: You squared it": [("2 * x  # model", "x * x  # model")],
    "q2: the model answer fails: NameError": [("np.sum(prices)", "double(9)")],
    "q1: wrong answer 1 passes": [("return x * x", "return x * 2")],
    "q1: wrong answer 1 should get a hint with 'cubed'": [("expect: squared", "expect: cubed")],
    "q1: alt answer 1 fails: A secret hint": [("return x + x", "return abs(x + x)")],
    "q2: a changed value of `bill` passes too": [('bill, 18, "A secret hint."', 'bill, 18, "No.", tolerance=100')],
    "q3: a changed value of `shares` passes too": [
        ("checks.expect(shares([1, 3]), [0.25, 0.75],", "checks.require(len(shares([1, 3])) == 2,"),
        ("checks.expect(shares(prices), [3 / 18, 5 / 18, 10 / 18],", "checks.require(len(shares(prices)) == 3,"),
    ],
    "q1: the blank worksheet passes": [("def double(x):\n", "def double(x):\n    return x * 2\n")],
    "q2: the model answer can be read in the worksheet": [("sum of `prices`.", "sum: `bill = np.sum(prices)`.")],
    "q4: the model answer can be read in the worksheet": [
        ("than amounts?", "than amounts? They do not depend on the size of the whole.")
    ],
    "q1: its hidden cell only defines a function": [
        ('"hidden:q1"]\n@checks.question("q1")\ndef _(double)', '"hidden:q1"]\ndef check(double)')
    ],
    "q1: its hidden cell ignores the result": [
        ('checks.expect(double(-7771), -15542, "A secret hint.")', "return double(1) == 2")
    ],
    "The given cell 'import numpy as np' failed: FileNotFoundError": [("[3.0, 5.0, 10.0]", "open('lost.csv')")],
}


def test_a_sound_key_is_said_to_be(capsys):
    assert main(["verify", str(SAMPLE_KEY)]) == 0
    assert "sample_key is sound" in capsys.readouterr().out


def test_a_question_may_have_several_right_values(tmp_path):
    key = key_with(
        tmp_path, ('checks.expect(bill, 18, "A secret hint.")', "# several values are right\n    assert bill > 10")
    )
    assert main(["verify", str(key)]) == 0


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(tmp_path, capsys, message):
    assert main(["verify", str(key_with(tmp_path, *FAULTS[message]))]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("command", ["refresh", "handout", "export --to nbgrader", "export --to gradescope"])
def test_no_command_passes_on_an_unsound_key(tmp_path, capsys, command):
    key = key_with(tmp_path, ("return x * x", "return x * 2"))
    out = [] if command == "refresh" else ["--out", str(tmp_path / "out")]
    assert main([*command.split(), str(key), *out]) == 1
    assert "q1: wrong answer 1 passes" in capsys.readouterr().err and list(tmp_path.iterdir()) == [key]
