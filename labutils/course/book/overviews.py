"""Parts of the book's pages that are drawn from the labs as it is built, so that they cannot drift."""

import ast
import base64
import io
import re
from dataclasses import dataclass
from functools import cache

from nbformat import NotebookNode

from labutils.course import Refusal
from labutils.course.catalogue import Lab, all_labs, find_lab
from labutils.course.keys import Question, key_of
from labutils.course.notebooks import read_notebook


@dataclass
class Opening:
    """What a lesson says of itself in its first cell."""

    title: str
    objectives: str
    needs: list[str]
    time: str


@cache
def _cells(lab: Lab) -> list[NotebookNode]:
    return list(read_notebook(lab.lesson.with_suffix(".ipynb")).cells) if lab.lesson else []


def opening(lab: Lab) -> Opening:
    """Read a lesson's title, objectives, the numbers of the labs that it needs, and its study time."""
    pattern = r"# (.*?)\n.*\*\*You will learn to\*\*(.*)\*\*Needs\*\*(.*)\*\*Takes\*\*\s+(.*?)\."
    found = re.match(pattern, _cells(lab)[0].source, re.DOTALL)
    if not found:
        raise Refusal(f"{lab.name} must open with a title, **You will learn to**, **Needs** and **Takes**.")
    needs = re.findall(r"\b\d\d\b", re.sub(r"\]\([^)]*\)", "", found[3]))
    return Opening(found[1], _unlinked(found[2].strip()), needs, " ".join(found[4].split()))


def expand(page: str) -> str:
    """Replace `<!-- gallery 8:2 20:1 -->` (lab:figure), `<!-- map -->` and `<!-- guide -->` in a page of docs."""
    page = re.sub(r"<!-- gallery (.*?) -->", lambda found: _gallery(found[1].split()), page)
    page = re.sub("<!-- map -->", lambda _: _map(), page)
    return re.sub("<!-- guide -->", lambda _: "\n\n".join(map(_guide, _numbered())), page)


def _numbered() -> list[Lab]:
    return [lab for lab in all_labs() if lab.name[:2].isdigit()]


def _unlinked(text: str) -> str:
    return re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", text)


def _gallery(picks: list[str]) -> str:
    tiles = []
    for number, figure in (pick.split(":") for pick in picks):
        lab = find_lab(number)
        outputs = (output.get("data", {}) for cell in _cells(lab) for output in cell.get("outputs", []))
        png = [data["image/png"] for data in outputs if "image/png" in data][int(figure) - 1]
        tiles.append(f"[![Lab {opening(lab).title}](data:image/png;base64,{png})](../labs/{lab.name}.ipynb)")
    return "\n".join(["::::{only} html", ":::{container} gallery", *tiles, ":::", "::::"])


def _map() -> str:
    """An arc leads to each lab from those that it needs, unless another of them already needs the same."""
    from matplotlib.figure import Figure
    from matplotlib.patches import Arc

    from labutils.plots import PALETTE

    labs = {lab.name[:2]: opening(lab) for lab in _numbered()}
    place = {number: index for index, number in enumerate(labs)}
    behind: dict[str, set[str]] = {}
    arcs = []
    for number, lab in labs.items():
        indirect = {earlier for needed in lab.needs for earlier in behind[needed]}
        behind[number] = indirect | set(lab.needs)
        arcs += [(needed, number) for needed in lab.needs if needed not in indirect]
    hubs = sorted(labs, key=lambda number: -sum(needed == number for needed, _ in arcs))
    colours = dict(zip(hubs, PALETTE[:5], strict=False))

    figure = Figure(figsize=(6.4, 0.27 * len(labs) + 0.3), layout="constrained")
    axes = figure.subplots()
    for needed, number in arcs:
        height = place[number] - place[needed]
        style = {"theta1": 90, "theta2": 270, "color": colours.get(needed, "grey")}
        axes.add_patch(Arc((0, place[needed] + height / 2), 2 * (height / len(labs)) ** 0.7, height, **style))  # type: ignore[arg-type]
    for number, lab in labs.items():
        axes.plot(0, place[number], "o", color=colours.get(number, "grey"))
        axes.text(0.06, place[number], lab.title, va="center", fontsize=11)
    axes.set(xlim=(-1, 1.4), ylim=(len(labs) - 0.5, -0.5))
    axes.set_axis_off()
    figure.savefig(png := io.BytesIO(), dpi=120)
    alt = "The labs in order, with an arc to each from those that it needs. The guide to the labs has the same as text."
    return f"![{alt}](data:image/png;base64,{base64.b64encode(png.getvalue()).decode()})"


def _guide(lab: Lab) -> str:
    about = opening(lab)
    needs = ", ".join(f"[{number}](../labs/{find_lab(number).name}.ipynb)" for number in about.needs) or "no other lab"
    facts = f"The [lesson](../labs/{lab.name}.ipynb) takes {about.time}, and needs {needs}."
    lines = [f"## {about.title}", "", facts, "Students learn to", "", about.objectives, ""]
    if lab.key:
        key = key_of(lab)
        written = len(key.questions) - len(key.checked)
        lines += [
            f"The [worksheet](../labs/worksheets/{lab.name}.ipynb) has {len(key.checked)} checked and {written} "
            f"written questions, for {key.points:g} points.",
            "",
            "<details><summary>Mistakes to expect, as the checks put them</summary>",
            "",
            *(f"- **{q.id}. {q.title}** — {' / '.join(_hints(q))}" for q in key.checked),
            "",
            "</details>",
        ]
    return "\n".join(lines)


def _hints(question: Question) -> list[str]:
    """The self-check's hint for each wrong answer of the key."""
    nodes = [node for check in question.cells["check"] for node in ast.walk(ast.parse(check))]
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    parts = [wrong.partition("\n")[0].removeprefix("# expect:").strip() for wrong in question.cells["wrong"]]
    return list(dict.fromkeys(text for part in parts for text in [t for t in texts if part in t][:1]))
