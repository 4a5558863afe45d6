"""What the labs import: data, readers for your own files, a few algorithms, figures and answer checks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from labutils.datasets import data_path as data_path
    from labutils.datasets import load as load
    from labutils.features import usable as usable
    from labutils.mining.itemsets import frequent_itemsets as frequent_itemsets
    from labutils.mining.quantize import quantize as quantize
    from labutils.mining.rules import extract_rules as extract_rules
    from labutils.readers.baskets import read_baskets as read_baskets
    from labutils.readers.images import read_image as read_image
    from labutils.readers.tables import read_table as read_table
    from labutils.source import show_source as show_source

# Each name is imported on first use, so that `import labutils` and the command line need not wait for pandas.
_MODULE_OF = {
    "data_path": "datasets",
    "extract_rules": "mining.rules",
    "frequent_itemsets": "mining.itemsets",
    "load": "datasets",
    "quantize": "mining.quantize",
    "read_baskets": "readers.baskets",
    "read_image": "readers.images",
    "read_table": "readers.tables",
    "show_source": "source",
    "usable": "features",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'labutils' has no attribute {name!r}")
    return getattr(import_module(f"labutils.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
