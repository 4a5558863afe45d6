"""Fetch a file's bytes, unpack them, and turn them into text."""

import codecs
import gzip
import io
import os
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from labutils.readers.advice import setting

MAX_BYTES = 1_000_000_000
FilePath = str | os.PathLike[str]
ZIP, GZIP = b"PK\x03\x04", b"\x1f\x8b"
WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}  # xlsx and ods files are zips too
NOT_TEXT = (
    "The file is not a workbook, nor text: it holds zero bytes. "
    f"Save it as 'CSV UTF-8', or if it is UTF-16, add the option {setting(encoding='utf-16-le')}."
)


def read_bytes(path: FilePath, member: str | None) -> bytes:
    """Give a file's content, or what a gzip or zip holds."""
    if "://" in str(path):
        raise ValueError(f"{path} is a web address. Download the file and give its path.")
    file = Path(os.path.expanduser(path)).absolute()
    if not os.path.isfile(file):
        raise ValueError(f"There is no file at {file}. Check the name, or give the full path.")
    check_size(file.stat().st_size, MAX_BYTES, "bytes")
    data = file.read_bytes()
    try:
        if data.startswith(GZIP):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
            check_size(len(data), MAX_BYTES, "bytes or more when unpacked")
        return _unzip(data, member) if data.startswith(ZIP) else data
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(f"{file.name} cannot be unpacked ({error}). Download or save it again.") from None


def _unzip(data: bytes, member: str | None) -> bytes:
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_size(sum(part.file_size for part in archive.infolist()), MAX_BYTES, "bytes when unpacked")
    if WORKBOOK_PARTS & set(archive.namelist()):
        return data
    # macOS adds a hidden twin of each file.
    names = [name for name in archive.namelist() if name[-1:] != "/" and not PurePosixPath(name).name.startswith(".")]
    if member is None and len(names) == 1:
        member = names[0]
    if member not in names:
        largest = max(names, key=lambda name: archive.getinfo(name).file_size, default="")
        raise ValueError(f"The zip holds {names[:20]}. Choose one by adding an option like {setting(member=largest)}.")
    data = archive.read(member)
    return _unzip(data, None) if data.startswith(ZIP) and member.lower().endswith((".xlsx", ".ods")) else data


def check_size(size: int, limit: int, unit: str) -> None:
    """Refuse a file that is over a limit."""
    if size > limit:
        raise ValueError(f"The file holds {size:,} {unit} and the limit is {limit:,}. Save a part of it and read that.")


def decode(data: bytes, encoding: str | None) -> str:
    """Give the text in UTF-8, or in what a byte-order mark or `encoding` names, with one kind of line end."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif data.startswith(codecs.BOM_UTF8) or not encoding:
        encoding = "utf-8-sig"
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding).read()
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}. Excel's usual is {setting(encoding='cp1252')}.") from None
    except UnicodeDecodeError as error:
        if b"\0" in data:
            raise ValueError(NOT_TEXT) from None
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"Line {line} is not text in {encoding.removesuffix('-sig')}. Save the file as 'CSV UTF-8', or add the "
            f"option {setting(encoding='cp1252')}, which Excel writes in Western Europe and the Americas, and check "
            "the accents. Elsewhere it writes cp1250 (Central Europe), cp1251 (Cyrillic), cp1254 (Turkish), cp932 "
            "(Japanese) or gb18030 (Chinese)."
        ) from None
    if "\0" in text:
        raise ValueError(NOT_TEXT)
    return normalize("NFC", text)  # macOS may store an accent apart from its letter
