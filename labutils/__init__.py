"""What the labs import: data, readers for your own files, a few algorithms, figures and answer checks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from labutils.datasets import data_path as data_path
    from labutils.datasets import load as load
    from labutils.features.choose import usable as usable
    from labutils.features.encode import dummies as dummies
    from labutils.features.encode import encoder as encoder
    from labutils.features.facts import facts_of as facts_of
    from labutils.features.order import in_sequence as in_sequence
    from labutils.features.project import project_roles as project_roles
    from labutils.features.ratings import usable_ratings as usable_ratings
    from labutils.features.roles import marked as marked
    from labutils.features.roles import positions as positions
    from labutils.features.series import usable_series as usable_series
    from labutils.features.texts import usable_texts as usable_texts
    from labutils.mining.itemsets import frequent_itemsets as frequent_itemsets
    from labutils.mining.quantize import quantize as quantize
    from labutils.mining.rules import extract_rules as extract_rules
    from labutils.readers.baskets import read_baskets as read_baskets
    from labutils.readers.images import read_image as read_image
    from labutils.readers.tables import read_table as read_table
    from labutils.sections import significant as significant
    from labutils.sections import start_afresh as start_afresh
    from labutils.sliders import slider as slider
    from labutils.source import show_source as show_source
    from labutils.verdicts import folds as folds
    from labutils.verdicts import hold_out as hold_out
    from labutils.verdicts import lead as lead
    from labutils.verdicts import score_models as score_models

# Each name is imported on first use, so that `import labutils` and the command line need not wait for pandas.
_MODULE_OF = {
    "data_path": "datasets",
    "dummies": "features.encode",
    "encoder": "features.encode",
    "extract_rules": "mining.rules",
    "facts_of": "features.facts",
    "folds": "verdicts",
    "frequent_itemsets": "mining.itemsets",
    "hold_out": "verdicts",
    "in_sequence": "features.order",
    "lead": "verdicts",
    "load": "datasets",
    "marked": "features.roles",
    "positions": "features.roles",
    "project_roles": "features.project",
    "quantize": "mining.quantize",
    "read_baskets": "readers.baskets",
    "read_image": "readers.images",
    "read_table": "readers.tables",
    "score_models": "verdicts",
    "show_source": "source",
    "significant": "sections",
    "slider": "sliders",
    "start_afresh": "sections",
    "usable": "features.choose",
    "usable_ratings": "features.ratings",
    "usable_series": "features.series",
    "usable_texts": "features.texts",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'labutils' has no attribute {name!r}")
    return getattr(import_module(f"labutils.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
