"""A slider's frames, how nbval compares them, and its control in a browser."""

import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect, sync_playwright

import labutils
from labutils.course.book.refresh import run_source
from labutils.course.notebooks import new_notebook, write_notebook
from labutils.paths import course_root
from support import needs
from support.figures import difference, frames


def draw(ax, height):
    ax.bar([0], [height])
    ax.set(ylim=(0, 4))
    return f'height <{height}> "high"'


def shown(**options):
    return labutils.slider(draw, [1, 2, 3], "<height>", figsize=(2, 2), **options)._repr_mimebundle_()


def test_each_value_has_a_frame_and_the_start_is_printed():
    bundle = shown(start=2)
    assert [difference(bundle["image/png"], frame) is None for frame in frames([{"data": bundle}])] == [
        False,
        True,
        False,
    ]
    assert bundle["text/html"].count('hidden="hidden"') == 2
    assert "<height>" not in bundle["text/html"] and "<2>" not in bundle["text/html"]


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ((draw, [1], "k"), "two values"),
        ((draw, [1, 2], "k", 3), "not among"),
        ((lambda ax, value: None, [1, 2], "k"), "return its title"),
    ],
)
def test_refusals_name_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        labutils.slider(*arguments)


@pytest.mark.slow
def test_nbval_allows_a_faint_change_in_a_hidden_frame_and_no_more(tmp_path):
    code = """import labutils
def draw(ax, k):
    ax.bar([0], [1], color="#808080" if k == 1 else "#404040", width=0.1)
    ax.set(xlim=(-1, 1))
    return str(k)
labutils.slider(draw, [1, 2], "k")"""
    (tmp_path / "bar.py").write_text(f"# %%\n{code}\n")
    (stored,) = run_source(tmp_path / "bar.py").cells
    changed = [
        new_code_cell(code.replace("#404040", colour), outputs=stored.outputs, execution_count=1)
        for colour in ("#414141", "#c04040")
    ]
    write_notebook(new_notebook(changed), tmp_path / "bar.ipynb")
    command = [sys.executable, "-m", "pytest", "-p", "support.figures", "--nbval", "--nbval-current-env"]
    command += ["-c", course_root() / "pyproject.toml", "--rootdir", tmp_path, tmp_path / "bar.ipynb"]
    printed = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path).stdout
    assert "1 failed, 1 passed" in printed and "The figure changed" in printed


@pytest.mark.slow
def test_keys_and_touch_choose_the_frame_offline():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=needs("chromium"))
        page = browser.new_page(offline=True, has_touch=True)
        page.set_content(shown(start=2)["text/html"] + shown()["text/html"])
        control, visible = page.get_by_role("slider", name="<height>").first, page.locator("img:visible")
        control.press("ArrowRight")
        expect(visible).to_have_count(2)
        expect(visible.first).to_have_attribute("alt", 'height <3> "high"')
        expect(visible.last).to_have_attribute("alt", 'height <1> "high"')
        control.tap(position={"x": 2, "y": 15})
        expect(visible.first).to_have_attribute("alt", 'height <1> "high"')
        expect(control).to_have_attribute("aria-valuetext", 'height <1> "high"')
