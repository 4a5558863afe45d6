"""The book builds without a warning, holds every lab and no secret, and needs nothing from outside."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest
import yaml

from labutils.course.book.build import build_book, stage
from labutils.course.book.overviews import opening
from labutils.course.catalogue import all_labs
from labutils.course.notebooks import read_notebook
from labutils.paths import course_root
from support import needs
from support.secrets import leaks, secrets


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build_book(tmp_path_factory.mktemp("book")).parent


def pages(site):
    return [page for page in site.rglob("*.html") if "_static" not in page.parts]


def test_contents_hold_every_lab_with_its_worksheet_and_every_page_of_the_manual():
    contents = yaml.safe_load((course_root() / "_toc.yml").read_text(encoding="utf-8"))
    chapters = {entry["file"]: entry.get("sections") for part in contents["parts"] for entry in part["chapters"]}
    for lab in all_labs():
        assert chapters[f"labs/{lab.name}"] == ([{"file": f"labs/worksheets/{lab.name}"}] if lab.key else None)
    manual = {page.relative_to(course_root()).with_suffix("").as_posix() for page in course_root().glob("docs/**/*.md")}
    assert manual <= {contents["root"], *chapters}


def test_a_lab_needs_only_earlier_ones():
    for lab in all_labs():
        assert all(needed < lab.name[:2] for needed in opening(lab).needs), lab.name


def test_site_holds_no_secret(site):
    assert len(secrets()) > 10 * len(all_labs()) and not leaks(site)


def test_site_loads_nothing_from_outside(site):
    for path in [*pages(site), *site.rglob("*.css")]:
        outside = r"""<(?:script|link|img|iframe)\b[^>]*(?:src|href)=["'](?:https?:)?//|url\(["']?https?://"""
        assert not re.search(outside, path.read_text(encoding="utf-8")), path


def test_links_and_downloads_lead_somewhere(site):
    for page in pages(site):
        for link in set(re.findall(r'(?:href|src)="(?!\w+:|#)([^"#?]+)', page.read_text(encoding="utf-8"))):
            assert (page.parent / unquote(link)).exists(), f"{link} in {page}"
    for lab in (lab for lab in all_labs() if lab.key):
        page = (site / "labs" / "worksheets" / f"{lab.name}.html").read_text(encoding="utf-8")
        assert f"_sources/labs/worksheets/{lab.name}.ipynb" in page


@pytest.mark.slow
def test_solutions_are_gone_after_a_plain_build_in_the_same_place(tmp_path):
    site = build_book(tmp_path, solutions=True).parent
    assert leaks(site / "labs" / "solutions") and "labs/solutions" in (site / "searchindex.js").read_text("utf-8")
    command = [Path(sys.executable).with_name("jupyter-book"), "build", course_root(), "--path-output", tmp_path, "-W"]
    subprocess.run(command, check=True, capture_output=True)
    assert not leaks(site) and (site / "labs" / "08_pca_and_lda.html").exists()
    texts = (path.read_text("utf-8") for path in [*pages(site), site / "searchindex.js"])
    assert not any(re.search(r"solutions/\d\d_", text) for text in texts)


def test_an_answer_that_opens_with_code_is_printed_as_code(tmp_path):
    stage(tmp_path, solutions=False, pdf=True)
    cells = read_notebook(tmp_path / "labs" / "18_support_vector_machines.ipynb").cells
    fences = [line for cell in cells for line in cell.source.splitlines() if "```python" in line]
    assert set(fences) == {"```python"}


def test_without_latex_the_pdf_names_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ValueError, match="apt install latexmk"):
        build_book(tmp_path, pdf=True)


@pytest.mark.slow
def test_pdf_has_every_lab_and_loses_no_character(tmp_path):
    needs("xelatex")
    pdf = build_book(tmp_path, pdf=True)
    text = subprocess.run([needs("pdftotext"), "-l", "4", pdf, "-"], capture_output=True, text=True, check=True).stdout
    assert all(opening(lab).title[:20] in text for lab in all_labs())
    log = pdf.with_name("latex.log").read_text(errors="replace")
    assert not set(re.findall(r"Missing character: There is no (\S+)", log))
    assert not [width for width in re.findall(r"Overfull \\hbox \((\d+)", log) if int(width) > 60]  # the margin is 72
