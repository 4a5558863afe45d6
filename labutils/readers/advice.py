"""Spell a reader's advice, so that it can be pasted between the braces of a lesson's `MY_OPTIONS = {}`."""

import json


def setting(**options: object) -> str:
    """Spell keyword arguments as the entries of a dictionary: `"header": 1, "sep": ";"`."""
    return ", ".join(f'"{name}": {_literal(value)}' for name, value in options.items())


def _literal(value: object) -> str:
    return repr(value) if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)
