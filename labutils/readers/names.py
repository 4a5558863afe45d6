"""Match the names of columns and sheets as people type them."""

from collections.abc import Iterable
from unicodedata import normalize


def tidy_name(name: str) -> str:
    """Spell spaces and accents one way, so that names which look alike are equal."""
    return " ".join(normalize("NFC", name).split())


def find_column(columns: Iterable[str], name: str, what: str = "column") -> str:
    """Return the one of `columns` that `name` means, whatever its letter case and spaces."""
    names = list(columns)
    if name in names:
        return name
    wanted, *keys = (tidy_name(str(text)).replace(" ", "").casefold() for text in [name, *names])
    if keys.count(wanted) != 1:
        raise ValueError(f"There is no {what} {name!r}, or more than one. Choose from {names}.")
    return names[keys.index(wanted)]


def distinct_names(headings: list[str]) -> list[str]:
    """Name an absent heading `column_3`, and a second `a`, `a_2`."""
    stems = [tidy_name(heading) or f"column_{number}" for number, heading in enumerate(headings, 1)]
    taken, names = set(stems), []
    copies: dict[str, int] = {}
    for stem in stems:
        name, copy = stem, copies.get(stem, 1)
        while stem in copies and name in taken:
            copy += 1
            name = f"{stem}_{copy}"
        copies[stem] = copy
        taken.add(name)
        names.append(name)
    return names


def as_list(option: object) -> list[str]:
    """Take an option that holds nothing, one name or several as a list of names."""
    if option is None:
        return []
    if isinstance(option, str) or not isinstance(option, Iterable):
        return [str(option)]
    return [str(name) for name in option]
