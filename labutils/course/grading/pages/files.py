"""Show all that a student handed in: reports, and notebooks with the outputs that they were saved with."""

import base64
import io
import json
import re
import zipfile
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from markupsafe import Markup

from labutils.course.grading.pages import markup
from labutils.course.grading.submissions import REPORTS, Submission, is_notebook

MAX_SHOWN_BYTES = 20 * 2**20
MAX_OUTPUT = 5_000  # characters of one output
PICTURES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}
OUTPUT_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
TEXTS: dict[str, Callable[[str], Markup]] = {
    ".md": markup.markdown,
    ".html": markup.clean,
    ".py": markup.code,
    ".txt": markup.plain,
}
PROSE = Markup('<div class="prose">{}</div>')
OPEN = Markup('<details class="file" open><summary>{}</summary>{}</details>')


def whole_work(submission: Submission) -> Markup:
    """Return a section for each file, reports first."""
    shown = []
    for name, content in sorted(submission.contents(), key=lambda file: is_notebook(file[0])):
        # An LMS puts the student's name in front, and the marker may have chosen to hide it.
        kind = "Notebook" if is_notebook(name) else f"{PurePosixPath(name).suffix.lstrip('.').upper()} file"
        title = Markup('{} <span class="private">{}</span>').format(kind, name)
        shown.append(OPEN.format(title, _file(name, content) if isinstance(content, bytes) else _note(f"{content}.")))
    return Markup().join(shown)


def _file(name: str, content: bytes) -> Markup:
    suffix = PurePosixPath(name).suffix.lower()
    if not (is_notebook(name) or suffix in (*REPORTS, *TEXTS)):
        return _note("Not a notebook or a report. It is in the download.")
    if len(content) > MAX_SHOWN_BYTES:
        return _note(f"Over {MAX_SHOWN_BYTES // 2**20} MB, so too large to show. It is in the download.")
    if content.startswith(b"%PDF"):
        return _download(content, ".pdf")
    if suffix in PICTURES:
        return markup.image(f"data:{PICTURES[suffix]};base64,{base64.b64encode(content).decode()}", "A picture")
    if suffix in (".pdf", ".odt", ".pptx"):
        return _download(content, suffix)
    if suffix == ".docx":
        return _word(content) + _download(content, suffix)
    text = content.decode("utf-8-sig", errors="replace")
    if is_notebook(name):
        return _notebook(text)
    return PROSE.format(TEXTS[suffix](text))


def _note(text: str) -> Markup:
    return Markup('<p class="quiet">{}</p>').format(text[0].upper() + text[1:])


def _download(content: bytes, suffix: str) -> Markup:
    """The marking page's script puts a PDF on show."""
    link = Markup('<p><a download="report{}" href="data:application/octet-stream;base64,{}">Download it</a></p>')
    return link.format(suffix, base64.b64encode(content).decode())


def _word(content: bytes) -> Markup:
    import mammoth

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_SHOWN_BYTES:
            return _note("Too large to show.")
        html = mammoth.convert_to_html(io.BytesIO(content), include_embedded_style_map=False).value
    except Exception:  # a damaged document fails in any of several libraries
        return _note("This document cannot be shown.")
    return PROSE.format(markup.clean(html))


def _notebook(text: str) -> Markup:
    try:
        return Markup().join(map(_cell, json.loads(text)["cells"]))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return _note("This notebook is damaged or cut off.")


def _cell(cell: dict[str, Any]) -> Markup:
    source = _text(cell.get("source"))
    if cell["cell_type"] == "markdown":
        bundles = (cell.get("attachments") or {}).items()
        images = {
            name: f"data:{kind};base64,{_text(data)}" for name, bundle in bundles for kind, data in bundle.items()
        }
        return PROSE.format(markup.markdown(source, images))
    return (markup.code(source) if source.strip() else Markup()) + Markup().join(
        map(_output, cell.get("outputs") or [])
    )


def _output(output: dict[str, Any]) -> Markup:
    data = output.get("data") or {}
    for kind in OUTPUT_PICTURES:
        if kind in data:
            return markup.image(f"data:{kind};base64,{_text(data[kind])}", "A figure")
    if "image/svg+xml" in data:
        drawing = base64.b64encode(_text(data["image/svg+xml"]).encode()).decode()
        return markup.image(f"data:image/svg+xml;base64,{drawing}", "A figure")
    # Other HTML, such as a diagram of a model or a chart, is nothing without its styles and scripts.
    if re.search(r"<table(?! class=\"parameters)", html := _text(data.get("text/html"))):
        return PROSE.format(markup.clean(html))
    if formatted := _text(data.get("text/markdown") or data.get("text/latex")):
        return PROSE.format(markup.markdown(formatted))
    text = (
        _text(output.get("text") or data.get("text/plain")) or f"{output.get('ename', '')}: {output.get('evalue', '')}"
    )
    text = re.sub(r"\x1b\[[\d;]*m", "", text)
    return markup.plain(text if len(text) <= MAX_OUTPUT else f"{text[:MAX_OUTPUT]}\n(cut short)")


def _text(lines: Any) -> str:
    return "".join(lines or "").encode(errors="replace").decode()
