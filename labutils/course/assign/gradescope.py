"""Export a key as an otter autograder, for Gradescope."""

import json
import platform
import shutil
import tempfile
from pathlib import Path

from labutils.course.assign import otter_checks
from labutils.course.assign.handout import notebooks_to_hand_out, texts_of
from labutils.course.bundle import copy_files, copy_helpers, requirements
from labutils.course.catalogue import Lab
from labutils.course.grading.run.inside import judging
from labutils.course.grading.verify import verified
from labutils.course.keys import Key, as_python, given_code, key_path
from labutils.course.written import Written

# otter quotes the lines around a failure to the student, so this holds nothing of the checks.
TEST = """import os
import sys

from otter.test_files import test_case

sys.path.append(os.path.abspath("../source"))
import otter_checks

OK_FORMAT = False
name = {id!r}
points = {points!r}


# Hidden, or the mark for each attempt would tell a student when they had guessed a value.
@test_case(hidden=True)
def answer(env):
    otter_checks.require_right({id!r}, env)
"""
# With no public tests, otter's summary of them would tell a blank worksheet that all had passed.
CONFIG = {"lang": "python", "show_hidden": True, "force_public_test_summary": False}
SETUP = """#!/usr/bin/env bash
set -e
apt-get update
apt-get install -y python3-venv
python3 -m venv /opt/uv
/opt/uv/bin/pip install uv
/opt/uv/bin/uv venv --python {python} /opt/labs
/opt/uv/bin/uv pip install --python /opt/labs/bin/python -r /autograder/source/requirements.txt
"""
RUN = """#!/usr/bin/env bash
export PATH=/opt/labs/bin:$PATH
python -c 'from otter.run.run_autograder import main; main("/autograder")'
"""


def to_gradescope(lab: Lab, out: Path) -> Path:
    """Write an otter autograder zip that marks the handout's worksheet, and return it."""
    proof, name = verified(key_path(lab)), f"{lab.name}_autograder"
    texts = [cell.source for cell in proof.key.cells] + texts_of(notebooks_to_hand_out(lab, proof.key))
    with tempfile.TemporaryDirectory() as scratch:
        folder, draft = Path(scratch, "source"), Path(scratch, "draft")
        copy_helpers(folder / "files", texts, proof.needs.data)
        copy_files(key_path(lab).parent, proof.needs.all_files, folder / "files")
        needs = requirements(texts, folder / "files", "ipykernel", "otter-grader>=7,<8")
        for module in (otter_checks, judging):
            shutil.copy(str(module.__file__), folder)
        (folder / "tests").mkdir()
        for file, text in {**_files(proof.key), "requirements.txt": needs}.items():
            (folder / file).write_text(text, encoding="utf-8", newline="\n")
            (folder / file).chmod(0o755 if text.startswith("#!") else 0o644)
        shutil.make_archive(str(draft / name), "zip", folder)
        Written(out, name).replace_with(draft)
    return out / f"{name}.zip"


def _files(key: Key) -> dict[str, str]:
    questions = {
        question.id: {
            "given": len(given_code(key, question)),
            "checks": [as_python(source) for source in question.cells["check"] + question.cells["hidden"]],
            "names": question.names,
        }
        for question in key.checked
    }
    return {
        "checks.json": json.dumps({"given": [as_python(source) for source in given_code(key)], "questions": questions}),
        "otter_config.json": json.dumps(CONFIG),
        "setup.sh": SETUP.format(python=".".join(platform.python_version_tuple()[:2])),
        "run_autograder": RUN,
        **{f"tests/{q.id}.py": TEST.format(id=q.id, points=q.points) for q in key.checked},
    }
