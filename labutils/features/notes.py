"""The wording that the notes on a table share."""

from collections.abc import Iterable

MAX_NAMED = 12


def listed(names: Iterable[object]) -> str:
    """Join names with commas, and count those that would make the line too long to read."""
    words = [str(name) for name in names]
    if len(words) > MAX_NAMED:
        return f"{', '.join(words[:MAX_NAMED])} and {len(words) - MAX_NAMED:,} more"
    return ", ".join(words)


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def advise(wish: str, name: str, treatment: str) -> None:
    """Print the setting that overrides the note above it, ready to be pasted."""
    print(f"  To {wish}: MY_TREAT_AS = { ({name: treatment})!r}")
