"""Blackboard's download: `<title>_<username>_attempt_<time>_<file>`, and a receipt for each attempt."""

import os
import re
from collections.abc import Callable

from labutils.course.grading.lms import Origin, Person, person

NAME = "Blackboard"
FILE = re.compile(r"(?P<start>[^/]+_[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:(?P<receipt>\.txt)|_.+)")
RECEIPT = re.compile(r"[^:\n]*: *(?P<name>.*?) *\((?P<username>[^()\n]+)\)")  # Name: Ann Lee (alee)


def origins(names: list[str], read: Callable[[str], bytes]) -> dict[str, Origin]:
    """Return the origin of each file that is named as Blackboard names them."""
    matches = [match for name in names if (match := FILE.fullmatch(name))]
    # Both the title and a username may hold underscores. The title is what all names start with.
    title = os.path.commonprefix([match["start"] for match in matches]).rpartition("_")[0]
    people: dict[str, Person] = {}
    for match in matches:
        username = match["start"].removeprefix(f"{title}_")
        people.setdefault(match["start"], person(NAME, username, username))
        receipt = match["receipt"] and RECEIPT.match(read(match.string).decode(errors="replace"))
        if receipt and match["start"].endswith(f"_{receipt['username']}"):
            people[match["start"]] = person(NAME, receipt["name"], receipt["username"])
    return {match.string: Origin(people[match["start"]], match["time"]) for match in matches}
