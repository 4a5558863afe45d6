"""Brightspace's download: `<id>-<folder id> - <name> - <date>/<file>`, with a folder for each attempt."""

import re
from collections import Counter

from dateutil import parser

from labutils.course import Refusal
from labutils.course.grading.lms import Origin, person

NAME = "Brightspace"
FILE = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<date>(?:(?! - )[^/])*\d{4}[^/]*?)(?:/| - ).+")
INDEX = "index.html"  # Brightspace's own list of the files


def origins(names: list[str]) -> dict[str, Origin]:
    """Return the origin of each file that is named as Brightspace names them."""
    matches = [match for name in names if (match := FILE.fullmatch(name))]
    attempts = Counter(id for id, _ in {(match["id"], match["date"]) for match in matches})
    found = {}
    for match in matches:
        time = _time(match["date"])
        if not time and attempts[match["id"]] > 1:
            raise Refusal(
                f"{match['name']} has several attempts, and the date {match['date']!r} cannot be read. "
                "Download again with Brightspace set to English, or unpack the zip and delete the earlier attempts."
            )
        found[match.string] = Origin(person(NAME, match["name"], match["id"]), time)
    return found


def _time(date: str) -> str:
    """Read a date such as `Sep 24, 2024 926 PM`, whose colon a file name cannot hold."""
    if not re.search(r"[A-Za-z]{3}|^\d{4}-", date):  # 01-02-2027 may be either of two days
        return ""
    try:
        return parser.parse(re.sub(r" (\d\d?)[_.]?(\d\d)(?=\s*([AP]M)?$)", r" \1:\2", date, flags=re.I)).isoformat()
    except (ValueError, OverflowError):
        return ""
