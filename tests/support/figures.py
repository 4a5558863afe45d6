"""A pytest plugin that compares the figures nbval has just drawn with the stored ones, which nbval skips."""

import base64
import io
import re

import pytest
from PIL import Image, ImageChops, ImageFilter, ImageStat

# Another CPU shifts the anti-aliasing of some edges. Blurring evens that out, and leaves a moved point or a new label.
VISIBLE_STEP = 24
MAX_VISIBLE_PIXELS = 30
MAX_MEAN_STEP = 0.5
FRAME = r"data:image/webp;base64,([\w+/=]+)"


def figures(outputs):
    data = [output.get("data", {}) for output in outputs]
    return [bundle[kind] for bundle in data for kind in ("image/png", "image/jpeg") if kind in bundle]


def frames(outputs):
    """The pictures behind sliders."""
    return [frame for output in outputs for frame in re.findall(FRAME, output.get("data", {}).get("text/html", ""))]


def difference(stored, drawn):
    """Say how two base64 pictures differ, or return None if they look the same."""
    a, b = (Image.open(io.BytesIO(base64.b64decode(picture))).convert("RGB") for picture in (stored, drawn))
    if a.size != b.size:
        return f"its size went from {a.size} to {b.size}"
    steps = ImageChops.difference(*(picture.filter(ImageFilter.BoxBlur(1)) for picture in (a, b)))
    visible = max(sum(band.histogram()[VISIBLE_STEP:]) for band in steps.split())
    mean = max(ImageStat.Stat(steps).mean)
    if visible > MAX_VISIBLE_PIXELS or mean > MAX_MEAN_STEP:
        return f"{visible} pixels differ visibly, and the mean difference is {mean:.2f} of 255"
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    if hasattr(item.parent, "sanitize_patterns"):
        item.parent.sanitize_patterns[FRAME] = "FRAME"  # or nbval would compare a slider's frames byte by byte
    result = yield
    if getattr(item, "test_outputs", None) is not None and item.options["check"]:
        before, after = (figures(outputs) + frames(outputs) for outputs in (item.cell.outputs, item.test_outputs))
        for stored, drawn in zip(before, after, strict=True):
            if change := difference(stored, drawn):
                item.raise_cell_error(f"The figure changed: {change}")
    return result
