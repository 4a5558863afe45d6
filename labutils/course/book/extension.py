"""The book's Sphinx extension."""

import re
import shutil
from pathlib import Path
from typing import Any

from labutils.course.book.overviews import expand


def setup(app: Any) -> dict[str, bool]:
    """Hook into Sphinx; _config.yml lists this module, so plain `jupyter-book build` does too."""
    app.connect("builder-inited", _forget_solutions)
    app.connect("source-read", _fill_in)
    app.connect("html-page-context", _drop_thebe)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _fill_in(app: Any, name: str, source: list[str]) -> None:
    if name.startswith("docs/"):
        source[0] = expand(source[0])
    if name == app.config.root_doc and app.builder.format == "latex":  # or each section would become a chapter
        source[0] = re.sub(r"(?m)^## (.*)", r"```{rubric} \1\n```", source[0])


def _drop_thebe(app: Any, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Jupyter Book adds the script for live cells twice, which is an error in the browser. The book has none."""
    context["script_files"][:] = [script for script in context["script_files"] if "thebe" not in repr(vars(script))]


def _forget_solutions(app: Any) -> None:
    """Sphinx never removes a page, so those of an earlier `--solutions` build would be published with this one."""
    site = Path(app.outdir)
    if (site / "labs" / "solutions").exists():
        for leftover in ("labs", "_sources", "_images"):
            shutil.rmtree(site / leftover, ignore_errors=True)
        (site / "searchindex.js").unlink(missing_ok=True)
