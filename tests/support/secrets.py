"""Look for the keys' secrets in files meant for students."""

import html
import json
import re
from functools import cache

from labutils.course.catalogue import all_labs
from labutils.course.keys import key_of, role_of
from labutils.course.worksheets import worksheet


def letters(text):
    """Text reduced to what survives JSON, HTML and syntax highlighting."""
    return re.sub(r"[\W_]+", "", text)


@cache
def secrets():
    """The longest line of each model answer, hidden check and rubric that no lesson or worksheet has as well."""
    keys = [key_of(lab) for lab in all_labs() if lab.key]
    public = "".join(cell.source for key in keys for cell in worksheet(key).cells)
    public = letters(public + "".join(lab.lesson.read_text(encoding="utf-8") for lab in all_labs()))
    cells = [cell for key in keys for cell in key.cells if role_of(cell)[0] in ("answer", "hidden", "written")]
    lines = ([letters(line) for line in cell.source.splitlines()] for cell in cells)
    longest = (max((line for line in cell if line not in public), key=len, default="") for cell in lines)
    return {line for line in longest if len(line) >= 30}


def leaks(folder):
    """Return the secrets found in the pages, notebooks and scripts under `folder`."""
    texts = []
    for path in (path for path in folder.rglob("*") if "_static" not in path.parts):
        if path.suffix == ".ipynb":
            texts += ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
        elif path.suffix in (".html", ".js", ".py", ".md", ".txt"):
            text = path.read_text(encoding="utf-8")
            texts.append(html.unescape(re.sub(r"<[^>]*>", "", text)) if path.suffix == ".html" else text)
    everything = letters("".join(texts))
    return {secret for secret in secrets() if secret in everything}
