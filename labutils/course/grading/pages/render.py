"""Fill in the pages' templates."""

from functools import lru_cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from labutils.course.grading.pages import markup

_TEMPLATES = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, auto_reload=False, trim_blocks=True
)
_TEMPLATES.filters["g"] = lambda number: f"{round(number, 2):g}"
_TEMPLATES.filters["sentence"] = lambda text: text[:1].upper() + text[1:]
_TEMPLATES.filters["markdown"] = lru_cache(maxsize=1024)(markup.markdown)  # a key's text is on every student's page
_TEMPLATES.filters["code"] = markup.code
_TEMPLATES.filters["hint"] = markup.hint


def render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode(errors="replace")
