"""The book's data page, written from the manifest."""

from typing import Any

from labutils.datasets import manifest

_INTRODUCTION = """\
<!-- Written by data/rebuild.py from data/manifest.toml. Edit the manifest, not this page. -->

# The data

Every data set here is real, and is one file in the course's `data` folder, so no lab needs the network.

```python
from labutils import load

wines = load("red_wine")  # a table comes as a DataFrame
baskets = load("groceries")  # a list of baskets, each a list of item names
photo = load("coffee")  # a PIL image
```

Each data set keeps its own licence. **MovieLens may not be used commercially.** A licence marked "second-hand" was seen
quoted, not on the publisher's own page: confirm it there before you republish the data.
"""

_REBUILDING = """\
## Rebuilding the files

`data/manifest.toml` holds all of the above and each file's SHA-256 checksum. To copy the data afresh from the packages
named, and to update the checksums and this page, run this in a checkout on Debian, with npm and micromamba installed:

```sh
pip install -e ".[data]"
python data/rebuild.py            # everything
python data/rebuild.py red_wine   # or only the data sets named
```
"""


def data_page() -> str:
    """Return the page as Markdown: an overview, then a section for each data set."""
    entries = dict(sorted(manifest().items()))
    overview = "| Name | Size | Licence |\n| --- | --- | --- |\n" + "".join(
        f"| [`{name}`](#{_anchor(name)}) | {_size(entry)} | {entry['licence']} |\n" for name, entry in entries.items()
    )
    return "\n".join([_INTRODUCTION, overview, *(_section(*item) for item in entries.items()), _REBUILDING])


def _anchor(name: str) -> str:
    return "data-" + name.replace("_", "-")


def _size(entry: dict[str, Any]) -> str:
    return "1 photograph" if entry["file"].endswith(".png") else f"{entry['rows']:,} {entry.get('row_name', 'rows')}"


def _section(name: str, entry: dict[str, Any]) -> str:
    source = entry["source"]
    package = f"`{source['package']}` {source.get('version', '')}".strip()
    full_text = f" Its text is in `data/{entry['licence_file']}`." if "licence_file" in entry else ""
    facts = {
        "Load": f'`load("{name}")` reads `data/{entry["file"]}`, {_size(entry)}.',
        "Creators": entry["creators"],
        "Cite": entry["citation"],
        "Licence": f"{entry['licence']}. {entry['licence_note']}{full_text}",
        "Copied from": f"the {source['registry']} package {package}.",
        "Changes": entry["changes"],
    }
    blocks = [
        f"({_anchor(name)})=\n## {entry['title']}",
        entry["description"],
        "\n".join(f"- **{label}:** {fact}" for label, fact in facts.items()),
    ]
    if "columns" in entry:
        # A list, because a table of long names cannot wrap on a phone.
        blocks += ["Columns:", "\n".join(f"- `{column}`: {meaning}" for column, meaning in entry["columns"].items())]
    if "notice" in entry:
        blocks += ["Terms of use:", "\n".join(f"> {line}".rstrip() for line in entry["notice"].splitlines())]
    return "\n\n".join(blocks) + "\n"
