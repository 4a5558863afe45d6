"""Find the files that an instructor's key reads, by running it in its own folder."""

import os
import sys
from pathlib import Path
from typing import Any

from .shell import Shell


def files_read(shell: Shell, folder: str, stages: list[list[str]]) -> list[list[str]]:
    """Run each stage's cells in `folder`, where they may write nothing. Return the files that each stage read."""
    opened: set[str] = set()
    scratch = Path.cwd()

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            path = Path(os.fsdecode(arguments[0])).absolute()
            is_read = not arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if path.is_relative_to(scratch):
                return
            if is_read:
                opened.add(str(path))
            elif path.is_relative_to(folder):
                raise PermissionError(path)

    os.chdir(folder)
    sys.path.insert(0, folder)
    sys.dont_write_bytecode = True
    sys.addaudithook(watch)
    found = []
    for sources in stages:
        loaded = set(sys.modules)
        for source in sources:
            shell.run(source, [], True, lambda number: None)
        modules = [vars(sys.modules[name]).get("__file__") for name in set(sys.modules) - loaded if sys.modules[name]]
        found.append(sorted(opened.union(filter(None, modules))))
        opened.clear()
    return found
