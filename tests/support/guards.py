"""What a stored notebook must satisfy beyond nbval's comparison. Each guard yields the faults that it finds."""

import re

from labutils.course.lessons import for_readers
from labutils.paths import course_root
from support.figures import figures

UNSTABLE = "nbval-ignore-output"
NUMBER = re.compile(r"(?<![\w.])(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(e[-+]?\d+)?(\s?\\?%)?")
NOT_RESULTS = re.compile(
    r"```.*?```|`[^`]*`|</?[a-z][^<>\n]*>"  # code, HTML
    r"|\b(?:labs?|chapters?|sections?|tables?)\s\d+(?:\.\d+)*(?:(?:,\s|\s(?:to|and|or)\s|–)\d+)*"  # references
    r"|\*\*Takes\*\*[^.]*|^\*About \d+ minutes|\*\*Your turn \d+"  # test_sittings.py checks these
    r"|(?<![\d.,])\b(?:18|19|20)\d\d\b(?![.,]\d)|^(?:# )?\d+\. ",  # years, titles, list items
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def tags(cell):
    return cell.metadata.get("tags", [])


def start(cell):
    return repr(cell.source[:60])


def texts(cell):
    """A cell's printed results. Displayed source code is not one."""
    for output in cell.outputs:
        data = output.get("data", {})
        if "text/markdown" not in data and not figures([output]):
            yield output.get("text") or data.get("text/plain", "")


def out_of_step(source, notebook):
    def content(cells):
        return [(cell.cell_type, cell.source, dict(cell.metadata)) for cell in cells]

    if content(for_readers(source.cells)) != content(notebook.cells):
        yield "the .py and the .ipynb differ: run `labutils refresh`"


def never_run(notebook):
    for count, cell in enumerate(code_cells(notebook), 1):
        if cell.execution_count != count:
            yield f"{start(cell)} was not run in its turn"


def unexplained_skips(notebook):
    for cell in code_cells(notebook):
        switches = [tag for tag in tags(cell) if re.match("nbval|raises", tag) and tag != UNSTABLE]
        if switches or re.search(r"#\s*(NBVAL_|PYTEST_VALIDATE)", cell.source):
            yield f"{start(cell)} switches nbval off; only the tag {UNSTABLE} may"
        if UNSTABLE in tags(cell) and not cell.metadata.get("reason"):
            yield f'{start(cell)} skips the comparison without reason="..."'


def hidden_results(notebook):
    for cell in code_cells(notebook):
        for text in texts(cell):
            if re.search(r"(^|\s)\.\.\.?,?(\s|$)|\w\.\.\.(\s|$)", text):
                yield f"{start(cell)} elides rows or columns, which are then not compared"
            if re.match(r"\[?<[\w.]+.*>|Text\(", text):
                yield f"{start(cell)} shows an object, not a result: {text[:40]}"
        if any("sk-container" in output.get("data", {}).get("text/html", "") for output in cell.outputs):
            yield f"{start(cell)} shows an estimator's diagram; assign the estimator to a name"


def noise(notebook):
    for cell in code_cells(notebook):
        if any(output.get("name") == "stderr" or output.output_type == "error" for output in cell.outputs):
            yield f"{start(cell)} prints a warning or an error"
        if re.search(r"""(filterwarnings|simplefilter)\(\s*["']ignore""", cell.source):
            yield f"{start(cell)} silences warnings"
        if any(str(course_root()) in text for text in texts(cell)):
            yield f"{start(cell)} prints a path that differs from one machine to the next"


def caption_and_alt(cell):
    options = cell.metadata.get("mystnb", {})
    return options.get("figure", {}).get("caption", ""), options.get("image", {}).get("alt", "")


def undescribed_figures(notebook):
    for cell in code_cells(notebook):
        count = len(figures(cell.outputs))
        if count and not all(caption_and_alt(cell)):
            yield f"{start(cell)} draws a figure without a caption and alt text"
        if count > 1:
            yield f"{start(cell)} draws {count} figures under one caption"


def numbers_in(text):
    """Yield each number as (spelling, value, half a unit of its last digit, whether it is a percentage)."""
    for match in NUMBER.finditer(text.replace("{,}", ",")):
        whole, decimals, exponent, percent = (part or "" for part in match.groups())
        value = float(whole.replace(",", "") + decimals + exponent)
        precision = float(f"5e{int(exponent[1:] or 0) - max(len(decimals), 1)}")
        yield whole + decimals + exponent, value, precision, bool(percent)


def unsupported_numbers(notebook):
    """A number above ten, a decimal or a percentage in the prose must be a compared output, rounded or not.

    It may also be a setting typed in the code, or be declared in its cell's `given` list: a cited fact, or a step of a
    calculation by hand.
    """
    compared = [cell for cell in code_cells(notebook) if UNSTABLE not in tags(cell)]
    shown = {value for cell in compared for text in texts(cell) for _, value, *_ in numbers_in(text)}
    code = "\n".join(re.sub(r"(?<=\d)_(?=\d)|#.*", "", cell.source) for cell in code_cells(notebook))
    typed = {value for _, value, *_ in numbers_in(code)}
    for cell in notebook.cells:
        prose = cell.source if cell.cell_type == "markdown" else " ".join(caption_and_alt(cell))
        prose = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", prose)
        prose = NOT_RESULTS.sub(" ", re.split(r"#+ Further reading", prose)[0])
        for spelling, value, precision, percent in numbers_in(prose):
            if (spelling.isdigit() and value <= 10 and not percent) or spelling in cell.metadata.get("given", []):
                continue
            scales = (1, 100) if percent else (1,)
            if not any(
                any(abs(result * scale - value) <= precision * (1 + 1e-9) for result in shown)
                or any(abs(setting * scale - value) < 1e-12 for setting in typed)
                for scale in scales
            ):
                yield f"no output supports {spelling}{'%' * percent} in {start(cell)}"


STORED_GUARDS = [never_run, unexplained_skips, hidden_results, noise, undescribed_figures]
