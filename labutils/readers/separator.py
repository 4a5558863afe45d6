"""Find what separates the cells of a text file."""

import csv
import re

from labutils.readers.advice import setting

SEPARATORS = [",", ";", "\t", "|", "::"]
SAMPLE = 65_536  # characters
# Two numbers with only spaces between them, unless that is one number with its thousands set off.
ALIGNED = re.compile(r"(?:^|\s)[-+]?[\d.]+(?: {2,}| (?!\d{3}\b))[-+]?[\d.]+(?:\s|$)")


def find_separator(text: str) -> str:
    """Give the separator that is on most lines, or a space for columns of numbers. Python's sniffer settles a tie."""
    lines = [line for line in re.sub('"[^"]*"', "_", text[:SAMPLE]).split("\n") if line.strip()]
    # Beside another candidate, a comma between digits is a decimal mark.
    lines = [re.sub(r"(?<=\d),(?=\d)", "_", line) if re.search("[;\t|]|::", line) else line for line in lines]
    counts = {sep: sum(sep in line for line in lines) for sep in SEPARATORS}
    most = max(counts.values())
    if 2 * sum(map(_is_aligned, lines)) > len(lines):
        return " "
    likely = [sep for sep in SEPARATORS if counts[sep] == most]
    if not most:
        return ","
    if len(likely) == 1 or "::" in likely:
        return likely[-1]
    try:
        return csv.Sniffer().sniff("\n".join(lines), "".join(likely)).delimiter
    except csv.Error:
        raise ValueError(
            f"The separator could be any of {likely}. Name it by adding an option like {setting(sep=likely[0])}."
        ) from None


def _is_aligned(line: str) -> bool:
    """Tell whether a line is mostly numbers, with only spaces between some, and no separator but perhaps a tab."""
    if re.search("[,;|]|::", line) or not ALIGNED.search(line):
        return False
    words = [word for word in line.split() if word != "_"]  # which stands for quoted text
    return 2 * sum(word[-1].isdigit() for word in words) > len(words)
