"""The book's Sphinx extension."""

import re
from pathlib import Path
from typing import Any

from labutils.course import Refusal
from labutils.course.book.overviews import expand
from labutils.course.written import Written, digests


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
        Written(site.parent, site.name).withdraw()
    if left := sorted(site.glob("labs/solutions/[0-9][0-9]_*.html")):
        raise Refusal(f"{left[0]} would publish worked solutions, and is not ours to delete. Move it.")
    before = digests(site)
    app.connect("build-finished", lambda *_: _record_pages(site, before))


def _record_pages(site: Path, before: dict[str, str]) -> None:
    """Let `labutils book` replace what a plain `jupyter-book build` wrote."""
    written = Written(site.parent, site.name)
    new = {f"{site.name}/{name}": digest for name, digest in digests(site).items() if before.get(name) != digest}
    written.record(written.files | new)
