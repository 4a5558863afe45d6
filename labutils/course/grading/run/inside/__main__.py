"""Import a key's libraries once, then serve sessions: on Linux a fork for each, one after another; elsewhere one."""

import contextlib
import ctypes
import gc
import json
import os
import shutil
import signal
import socket
import sys
from pathlib import Path

from labutils.paths import course_root

from .session import Session
from .wire import Wire

PR_SET_DUMPABLE = 4
# What one process can change about another of the same user, or leave behind when it ends.
SHARED = ["self/limits", "self/oom_score_adj", "sysvipc/msg", "sysvipc/sem", "sysvipc/shm"]


def main(home: str, imports: list[str], forks: bool, max_memory: int) -> None:
    incoming, outgoing = os.dup(0), os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    _furnish(home)
    session = Session()
    for statement in imports:
        with contextlib.suppress(Exception):  # the cell that needs it will fail in its turn
            exec(statement, {})
    os.dup2(nothing, 2)
    if forks:
        os.close(outgoing)
        incoming, outgoing = _fork_for_each(socket.socket(fileno=incoming), home)
        _limit_memory(max_memory)
    sys.path.insert(0, os.getcwd())
    session.serve(Wire(open(incoming, "rb"), open(outgoing, "wb")))
    os._exit(0)


def _furnish(home: str) -> None:
    """Make the working folder look like a handout's, with the key's own files and `data`."""
    shutil.copytree(home, ".", dirs_exist_ok=True)
    with contextlib.suppress(OSError):  # the key has a file of that name, or Windows allows no links
        Path("data").mkdir(exist_ok=True)
        for path in (course_root() / "data").iterdir():
            if not Path("data", path.name).exists():
                Path("data", path.name).symlink_to(path)


def _fork_for_each(grader: socket.socket, home: str) -> list[int]:
    """Return, in a new process each time, the pipes that the grader sends. The parent clears up and never returns.

    In the sandbox the parent is process 1, which its sessions cannot kill. It makes itself unreadable to them too, and
    retires rather than serve the next student from a sandbox that the last has altered.
    """
    prctl = ctypes.CDLL(None).prctl
    prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)
    confined = os.getpid() == 1
    gc.freeze()
    condition = _condition()
    while not confined or _condition() == condition:
        grader.send(b"!")
        pipes = socket.recv_fds(grader, 1, 2)[1]
        if not pipes:
            break
        if (child := os.fork()) == 0:
            os.setpgid(0, 0)
            grader.close()
            prctl(PR_SET_DUMPABLE, 1, 0, 0, 0)
            for pipe in pipes:
                os.set_inheritable(pipe, False)
            return pipes
        os.setpgid(child, child)
        for pipe in pipes:
            os.close(pipe)
        with contextlib.suppress(OSError):
            grader.recv(1)  # the session is over, or the grader has died
        _end_processes(-1 if confined else -child)
        for folder in [Path(), Path("/dev/shm")] if confined else [Path()]:
            _empty(folder)
        _furnish(home)
    os._exit(0)


def _condition() -> list[object]:
    files = [path.read_bytes() for name in SHARED if (path := Path("/proc", name)).exists()]
    return [*files, os.nice(0), os.sched_getaffinity(0), os.sched_getscheduler(0), os.stat("/dev/shm").st_mode]


def _end_processes(which: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(which, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()


def _empty(folder: Path) -> None:
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def _limit_memory(max_memory: int) -> None:
    """Refuse one huge allocation at once. The grader watches what is really used, by all processes together."""
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (2 * max_memory, 2 * max_memory))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


main(*json.loads(sys.argv[1]))
