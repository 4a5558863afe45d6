"""A figure with a slider. Every frame is drawn beforehand, so it moves without a kernel or a network."""

import base64
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from html import escape
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

SHOW_FRAME = (
    "const frames = this.closest('.lab-slider').querySelectorAll('img');"
    "frames.forEach((frame, index) => frame.hidden = index != this.value);"
    "this.setAttribute('aria-valuetext', frames[this.value].alt);"
)
# Without data-lm-suppress-shortcuts, JupyterLab keeps the arrow keys for itself.
HTML = """<div class="lab-slider" style="max-width: {width}px">
{frames}
<label style="display: flex; align-items: center; gap: 0.8em">{label}
<input type="range" min="0" max="{last}" value="{start}" aria-valuetext="{title}" autocomplete="off"
 data-lm-suppress-shortcuts="true" style="flex: 1; min-width: 0; height: 2.75em" oninput="{script}">
</label>
</div>"""


@dataclass
class Slider:
    """What a notebook shows: every frame as HTML, and one as a PNG for print."""

    html: str = field(repr=False)
    png: str = field(repr=False)
    title: str

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/html": self.html, "image/png": self.png, "text/plain": self.title}


def slider(
    draw: Callable[[Any, Any], str],
    values: Iterable[Any],
    label: str,
    start: Any = None,
    figsize: tuple[float, float] = (5.2, 3.8),
    **subplots: Any,
) -> Slider:
    """Draw a frame for each value, with a slider to choose among them. Make this the last line of a cell.

    Parameters
    ----------
    draw
        ``draw(ax, value)`` draws one frame and returns its title, which is also what a screen reader says.
    values
        The slider's stops, from left to right. Each adds a picture to the notebook, so a dozen is plenty.
    label
        The name of the setting, shown beside the slider.
    start
        The value that is shown first, and in print. By default, the first.
    figsize, **subplots
        As for ``plt.subplots``. With ``ncols=2``, `draw` gets two axes.
    """
    values = list(values)
    if len(values) < 2:
        raise ValueError("A slider needs at least two values.")
    if start is not None and start not in values:
        raise ValueError(f"start={start!r} is not among the slider's values. Choose one of them, or leave start out.")
    first = 0 if start is None else values.index(start)

    titles, pictures = zip(*(_frame(draw, value, figsize, subplots) for value in values), strict=True)
    frames = []
    for index, (title, picture) in enumerate(zip(titles, pictures, strict=True)):
        hidden = "" if index == first else ' hidden="hidden"'  # an untrusted notebook loses a bare `hidden`
        webp = _encoded(picture, "WEBP", lossless=True)
        frames.append(f'<img alt="{escape(title)}"{hidden} src="data:image/webp;base64,{webp}">')
    html = HTML.format(
        width=pictures[first].width,
        frames="\n".join(frames),
        label=escape(label),
        last=len(values) - 1,
        start=first,
        title=escape(titles[first]),
        script=escape(SHOW_FRAME),
    )
    return Slider(html, _encoded(pictures[first], "PNG"), titles[first])


def _frame(
    draw: Callable[[Any, Any], str], value: Any, figsize: tuple[float, float], subplots: dict[str, Any]
) -> tuple[str, Image.Image]:
    figure = Figure(figsize=figsize, layout="constrained")
    title = draw(figure.subplots(**subplots), value)
    if not isinstance(title, str):
        raise ValueError('The function that draws a frame must return its title, such as f"k = {k}".')
    figure.suptitle(title, fontsize="medium")
    figure.savefig(png := io.BytesIO(), format="png")
    return title, Image.open(png).convert("RGB")


def _encoded(picture: Image.Image, kind: str, **options: Any) -> str:
    picture.save(packed := io.BytesIO(), kind, **options)
    return base64.b64encode(packed.getvalue()).decode()
