"""Decide what a learner's table can be used for, say what was done to it, and name the setting that overrides it."""

from labutils.readers.cells import find_column as find_column
