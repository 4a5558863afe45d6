"""Turn Markdown, maths, code and a notebook's outputs into HTML that can run nothing and load nothing."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

MAX_FORMULA = 5_000
MAX_FORMATTED = 50_000  # longer text is shown as it is
TEXT_TAGS = "a b blockquote br code dd del details div dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd li mark ol p pre s small"
MORE_TEXT_TAGS = "span strong sub summary sup table tbody td tfoot th thead tr u ul"
MATH_TAGS = "math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup msup"
MORE_MATH_TAGS = "mtable mtd mtext mtr munder munderover"
MATH_ATTRIBUTES = "accent columnalign display displaystyle fence form linethickness mathvariant movablelimits stretchy"
TAGS = {*TEXT_TAGS.split(), *MORE_TEXT_TAGS.split(), *MATH_TAGS.split(), *MORE_MATH_TAGS.split()}
IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml);base64,[\w+/=\s]*")  # in an <img>, an SVG runs nothing
# In "a<b and b>c" there is no tag: those that we keep have no attribute without a value.
OTHER_TAG = re.compile(rf"<(?!/?({'|'.join(TAGS)})(\s*/?>|\s+[\w-]+\s*=|\s+open>))", re.IGNORECASE)
LEXER, FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True, classprefix="hl-")


def markdown(text: str, images: Mapping[str, str] | None = None) -> Markup:
    """Render Markdown as Jupyter does. `images` are the data URLs of its attachments."""
    if len(text) > MAX_FORMATTED and "data:image" not in text:
        return plain(text)
    return clean(_MARKDOWN.render(text), images or {})


def clean(html: str, images: Mapping[str, str] | None = None) -> Markup:
    """Keep only the tags and attributes that present text."""

    def attribute(tag: str, name: str, value: str) -> str | None:
        if name == "src":
            source = (images or {}).get(unquote(value.removeprefix("attachment:")), value)
            return source if IMAGE.fullmatch(source) else None
        if name == "href":
            return value if value.startswith(("http://", "https://")) else None
        if name == "width":
            return value if re.fullmatch(r"[0-4](\.\d+)?em", value) else None
        if name == "class":
            return value if re.fullmatch(r"hl-\w+", value) else None
        return value

    attributes = {"a": {"href"}, "img": {"src", "alt"}, "span": {"class"}, "ol": {"start"}}
    attributes |= {tag: {"colspan", "rowspan"} for tag in ("td", "th")}
    attributes |= {tag: set(MATH_ATTRIBUTES.split()) for tag in TAGS if tag.startswith("m")}
    attributes["mspace"] = {"width"}
    safe = nh3.clean(
        html,
        tags=TAGS,
        attributes=attributes,
        attribute_filter=attribute,
        url_schemes={"http", "https", "data", "attachment"},
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )
    return Markup(safe)


@lru_cache(maxsize=1024)
def code(source: str) -> Markup:
    coloured = highlight(source, LEXER, FORMATTER) if len(source) <= MAX_FORMATTED else escape(source)
    return Markup(f'<pre class="code">{coloured.rstrip()}</pre>')


def plain(text: str) -> Markup:
    return Markup('<pre class="output">{}</pre>').format(text)


def hint(text: str) -> Markup:
    """Show what a check said. Its backticks mark code, and nothing else in it is Markdown."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def image(url: str, alt: str) -> Markup:
    return Markup('<img src="{}" alt="{}">').format(url, alt) if IMAGE.fullmatch(url) else Markup()


def _formula(tex: str, display: bool) -> str:
    """MathML needs no script and no fonts. A formula that cannot be converted is shown as it was typed."""
    if len(tex) <= MAX_FORMULA:
        tex = re.sub(r"(\\(?:begin|end))\{(?:aligned|align|eqnarray\*?)\}", r"\1{align*}", tex)
        try:
            return str(
                convert(re.sub(r"\\(begin|end)\{equation\*?\}", "", tex), display="block" if display else "inline")
            )
        except Exception:  # the converter has no class of error of its own
            pass
    return f"<code>{escape(tex)}</code>"


def _as_typed(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """A tag that would be removed is shown as text, so that the marker sees all that was written."""
    return OTHER_TAG.sub("&lt;", tokens[index].content)


_MARKDOWN = MarkdownIt("commonmark", {"highlight": lambda source, *_: str(code(source))})
_MARKDOWN.enable(["table", "strikethrough"])
_MARKDOWN.use(amsmath_plugin, renderer=lambda tex: _formula(tex, display=True))
_MARKDOWN.use(
    dollarmath_plugin,
    allow_labels=False,
    allow_digits=False,  # so that "$5 or $10" stays as it is
    double_inline=True,
    renderer=lambda tex, options: _formula(tex, options["display_mode"]),
)
_MARKDOWN.add_render_rule("html_inline", _as_typed)
_MARKDOWN.add_render_rule("html_block", _as_typed)
