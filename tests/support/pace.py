"""How long a lesson takes a student who works through it, from its stored notebook."""

import re
from collections import Counter

from labutils.course.lessons import FOLDED, SITTING, has_tag
from support.figures import figures
from support.guards import caption_and_alt

WORDS_A_MINUTE = 100
MINUTES_A_LINE = 25 / 60
MINUTES_A_FIGURE = 2
MINUTES_A_TASK = 4
OPTIONAL = ("## Going further", "## On your own data", "## Further reading")


def sections(cells, levels="##"):
    """Yield (heading, its prose, its code cells). What comes before the first heading has the heading ""."""
    heading, prose, code = "", "", []
    for cell in cells:
        if cell.cell_type == "code":
            code.append(cell)
            continue
        first, *rest = re.split(rf"(?m)^({levels} .*)$", cell.source)
        prose += f"\n{first}"
        for next_heading, next_prose in zip(rest[::2], rest[1::2], strict=True):
            yield heading, prose, code
            heading, prose, code = next_heading, next_prose, []
    yield heading, prose, code


def _minutes(prose, code):
    captions = " ".join(caption_and_alt(cell)[0] for cell in code)
    words = re.findall(r"\S*\w\S*", f"{prose} {captions}")
    lines = [line for cell in code if not has_tag(cell, FOLDED) for line in cell.source.splitlines() if line.strip()]
    drawn = sum(len(figures(cell.outputs)) for cell in code)
    tasks = prose.count("<details>")  # every task and closing question has one folded answer
    return len(words) / WORDS_A_MINUTE + len(lines) * MINUTES_A_LINE + drawn * MINUTES_A_FIGURE + tasks * MINUTES_A_TASK


def times(cells):
    """Return the minutes, to the nearest five, of each sitting and each optional section, by its heading.

    The opening belongs to the first sitting, and any other section to the sitting before it.
    """
    parts = list(sections(cells))
    sitting = next(heading for heading, *_ in parts if SITTING.match(heading))
    minutes = Counter()
    for heading, prose, code in parts:
        if SITTING.match(heading):
            sitting = heading
        minutes[heading if heading in OPTIONAL else sitting] += _minutes(prose, code)
    return {heading: 5 * round(total / 5) for heading, total in minutes.items()}


def takes(cells):
    """Return the sentence in which a lesson's opening states its time."""
    *earlier, last = [str(minutes) for heading, minutes in times(cells).items() if SITTING.match(heading)]
    if not earlier:
        return f"**Takes** one sitting of about {last} minutes."
    return f"**Takes** {len(earlier) + 1} sittings, of about {', '.join(earlier)} and {last} minutes."
