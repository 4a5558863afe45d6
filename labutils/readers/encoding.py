"""Turn a text file's bytes into UTF-8. chardet names the encoding; where it is in two minds, the user must."""

import io
import re
from contextlib import suppress
from itertools import filterfalse, islice

import pyarrow as pa

# What Excel saves in the world's locales. Among all code pages, most files would have several likely readings.
USUAL = ["utf-16", "utf-16-le", "utf-16-be", "mac_roman", "cp874", "cp932", "cp949", "gb18030", "big5"]
USUAL += [f"cp{page}" for page in range(1250, 1258)]
EVERYDAY = "éÉâäöüÄÖÜß°µ§±©€’“”–".encode("cp1252")  # alone, these are too little for chardet to go on
ADVICE = "Save it as 'CSV UTF-8', or name its encoding, as in encoding='cp1251'."


def to_utf8(data: memoryview, encoding: str | None) -> memoryview:
    """Give `data` as UTF-8, without a byte-order mark."""
    head = bytes(data[:4096])
    if not (encoding or b"\0" in head):
        with suppress(pa.ArrowInvalid):  # UTF-8 needs no guess, and no copy
            ends = pa.array([0, len(data)], pa.int32()).buffers()[1]
            pa.StringArray.from_buffers(1, ends, pa.py_buffer(data)).validate(full=True)
            return data[3:] if head.startswith(b"\xef\xbb\xbf") else data
    encoding = encoding or _detect(head if b"\0" in head else _telling_cells(data))
    try:
        text = str(data, encoding)
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"The file is not text in {encoding} ({error}). {ADVICE}") from None
    if "\0" in text:
        raise ValueError(f"The file is not a workbook, nor text: it holds zero bytes. {ADVICE}")
    return memoryview(text.removeprefix("\ufeff").encode())


def _telling_cells(data: memoryview) -> bytes:
    """Plain cells say nothing about the code page, and would drown the few that do."""
    lines = b"".join(islice((line for line in io.BytesIO(data) if not line.isascii()), 2000))
    return b"\n".join([*dict.fromkeys(filterfalse(bytes.isascii, re.split(rb'[\r\n,;\t"]', lines))), b""])


def _detect(sample: bytes) -> str:
    signs = re.sub("[\0-\x7f]", "", sample.decode(errors="replace"))
    if 2 * signs.count("\ufffd") <= len(signs) > 0:
        return "utf-8"  # damaged, or joined to another file: decoding will say where
    if b"\0" not in sample and sample.translate(None, EVERYDAY).isascii():
        return "cp1252"
    import chardet  # costs 0.1 s, which most files need not pay

    guesses = chardet.detect_all(sample, True, include_encodings=USUAL, no_match_encoding=None, compat_names=False)
    best, likely = guesses[0]["confidence"], dict[str, str]()
    for guess in guesses:
        # Scores below 0.01 come from a letter or two, and rank nothing.
        if (name := guess["encoding"]) and guess["confidence"] >= 0.4 * best - 0.01:
            text = sample.decode(name, "replace")
            # Western text, by far the commonest, wins a near tie; but what reads as Icelandic is more often Turkish.
            near = guess["confidence"] >= 2 / 3 * best - 0.001 and guess["language"] != "is"
            if near and text == sample.decode("cp1252", "replace"):
                return name
            likely.setdefault(text, name)
    if not likely:
        raise ValueError(f"The file is not a workbook, nor text in a usual encoding. {ADVICE}")
    if len(likely) > 1:
        cells = next(row for row in zip(*map(str.splitlines, likely), strict=False) if len(set(row)) > 1)
        ways = [f"encoding={name!r} to read {cell[:40]!r}" for name, cell in zip(likely.values(), cells, strict=True)]
        raise ValueError(f"The letters read several ways. Save it as 'CSV UTF-8', or pass {', or '.join(ways[:6])}.")
    return likely.popitem()[1]
