"""Time labutils beside its peers, and print Markdown tables: python -m benchmarks [GROUP ...]."""

import platform
import sys
from importlib import import_module

import psutil

from benchmarks.measure import compare

GROUPS = ["lessons", "commands", "mining", "baskets", "photos", "tables", "grading", "marking", "scale"]

if unknown := set(sys.argv[1:]) - set(GROUPS):
    sys.exit(f"There is no group {min(unknown)}. Choose from {', '.join(GROUPS)}.")
print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {psutil.cpu_count()} cores")
for group in sys.argv[1:] or GROUPS:
    print(f"\n## {group}\n", flush=True)
    module = import_module(f"benchmarks.{group}")
    compare(module.CASES) if hasattr(module, "CASES") else module.report()
