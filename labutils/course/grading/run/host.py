"""Start fresh Pythons in a sandbox, talk to them, and stop one that passes a limit."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from labutils.course import ONE_THREAD, Refusal
from labutils.course.grading.run.inside.wire import REQUEST, STATEMENT, Wire
from labutils.course.grading.run.sandbox import SCRATCH_MOUNTS

MAX_MEMORY = 2 * 2**30
MAX_PROCESSES = 32
MAX_SCRATCH = 256 * 2**20
MAX_REPLY = 8 * 2**20
# The time limit counts the processor's seconds, so a busy machine costs no marks. Code that only waits gets this much.
PATIENCE = 3
FORKS = sys.platform == "linux"


class Stopped(Exception):
    """A session passed a limit or died. The message says which, in words for the student."""


class Stalled(Stopped):
    """The clock ran out although the processor's time had not, which may be the machine's fault."""


@dataclass
class Setting:
    """What every session of a run shares."""

    runtime: Path  # labutils, the data and the package `inside`
    imports: list[str]
    sandbox: list[str] | None
    timeout: float
    interrupted: threading.Event = field(default_factory=threading.Event)


class Host:
    """A sandbox that runs one session at a time. Each starts in a folder with a copy of the files in `home`."""

    def __init__(self, setting: Setting, home: Path) -> None:
        self.setting, self.home = setting, home
        self.process: psutil.Popen | None = None

    def start(self) -> None:
        """Begin the imports, without waiting for them."""
        if self.process:
            return
        self.scratch = Path(tempfile.mkdtemp(prefix="labs")).resolve()
        self.complaints = tempfile.TemporaryFile()
        command, environment = self._command()
        options = {"cwd": self.scratch, "env": environment, "stderr": self.complaints, "start_new_session": True}
        if FORKS:
            self.control, theirs = socket.socketpair()
            with theirs:
                self.process = psutil.Popen(command, stdin=theirs, stdout=subprocess.DEVNULL, **options)
        else:
            self.process = psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options)

    def _command(self) -> tuple[list[str], dict[str, str]]:
        setting = self.setting
        if setting.sandbox:
            mounts = ["--ro-bind", str(setting.runtime), "/course", "--ro-bind", str(self.home), "/files"]
            start, home, scratch = [*setting.sandbox, *mounts, *SCRATCH_MOUNTS], "/files", "/scratch"
            environment = {"PATH": "/usr/bin:/bin", "PYTHONPATH": "/course", "LANG": "C.UTF-8"}
        else:
            start, home, scratch = [], str(self.home), str(self.scratch)
            environment = {**os.environ, "PYTHONPATH": str(setting.runtime)}
        environment["PYTHONUSERBASE"] = os.environ.get("PYTHONUSERBASE", os.path.expanduser("~/.local"))
        environment |= dict.fromkeys(["HOME", "TMPDIR", "IPYTHONDIR", "MPLCONFIGDIR"], scratch)
        environment |= {**ONE_THREAD, "LOKY_MAX_CPU_COUNT": "1", "PYTHONHASHSEED": "0"}
        environment["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
        arguments = json.dumps([home, setting.imports, FORKS, MAX_MEMORY])
        return [*start, sys.executable, "-P", "-m", "inside", arguments], environment

    def connect(self) -> Wire:
        """Start a session."""
        if not FORKS:
            self.start()
            assert self.process
            return Wire(self.process.stdout, self.process.stdin)
        if self.process and not self._is_ready():  # it has retired
            self.close()
        if not self.process:
            self.start()
            if not self._is_ready():
                self.complaints.seek(0)
                raise Refusal(f"Python did not start: {self.complaints.read(2000).decode(errors='replace').strip()}")
        (their_reader, writer), (reader, their_writer) = os.pipe(), os.pipe()
        socket.send_fds(self.control, [b"+"], [their_reader, their_writer])
        os.close(their_reader)
        os.close(their_writer)
        return Wire(open(reader, "rb"), open(writer, "wb"))

    def _is_ready(self) -> bool:
        try:
            return bool(self.control.recv(1))
        except OSError:
            return False

    def family(self) -> list[psutil.Process]:
        """Return the processes of the session."""
        try:
            everyone = [self.process, *self.process.children(recursive=True)] if self.process else []
        except psutil.Error:
            return []
        return everyone[bool(self.setting.sandbox) + FORKS :]  # past bubblewrap, and the Python that forks

    def end_session(self) -> None:
        """Kill the session and all that it started."""
        if not self.setting.sandbox:  # where there is one, its process 1 sees to this
            for process in self.family():
                with contextlib.suppress(psutil.Error):
                    process.kill()
        if FORKS:
            with contextlib.suppress(OSError):
                self.control.send(b"-")
        else:
            self.close()

    def close(self) -> None:
        if self.process:
            with contextlib.suppress(psutil.Error):
                self.process.kill()
            self.process.wait()
            self.process = None
            self.complaints.close()
            if FORKS:
                self.control.close()
            shutil.rmtree(self.scratch, ignore_errors=True)


class Session:
    """A fresh Python. Nothing that it sends is trusted, and no more is read than a reply may hold."""

    def __init__(self, host: Host) -> None:
        self.host, self.wire = host, host.connect()
        self.statement = 0  # of the cell that is running, counted from 1
        self.stop: Stopped | None = None
        self._task: _Task | None = None
        self._over = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    @contextlib.contextmanager
    def limited(self, seconds: float) -> Iterator[None]:
        """Allow so much time for what is asked within."""
        self._task = _Task(seconds)
        try:
            yield
        finally:
            self._task = None

    def send(self, kind: bytes, content: bytes = b"") -> None:
        with self._explained():
            self.wire.send(kind, content)

    def receive(self) -> tuple[bytes, bytes]:
        with self._explained():
            return self.wire.receive()

    def call(self, seconds: float, *request: object) -> Any:
        """Call a method of `inside.session.Session`, and return its result. Raises Stopped."""
        self.statement = 0
        with self.limited(seconds), self._explained():
            self.wire.send(REQUEST, json.dumps(request).encode())
            while True:
                kind, content = self.wire.receive()
                if len(content) > MAX_REPLY:
                    raise EOFError
                if kind != STATEMENT:
                    return json.loads(content)
                self.statement = int(content)

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, ValueError, RecursionError):
            if self.host.setting.interrupted.is_set():
                raise KeyboardInterrupt from None
            raise self.stop or Stopped("it crashed Python") from None

    def _watch(self) -> None:
        while not self._over.wait(0.2):
            if task := self._task:
                self.stop = self._limit_passed(task)
            if self.stop or self.host.setting.interrupted.is_set():
                break
        self.host.end_session()

    def _limit_passed(self, task: "_Task") -> Stopped | None:
        family, memory, seconds, scratch = self.host.family(), 0, 0.0, 0
        for process in family:
            with contextlib.suppress(psutil.Error):
                memory += process.memory_info().rss
                seconds += sum(process.cpu_times()[:4])
        if family and self.host.setting.sandbox:
            with contextlib.suppress(OSError, psutil.Error):
                root = Path("/proc", str(family[0].ppid()), "root")
                scratch = sum(shutil.disk_usage(root / folder).used for folder in ("scratch", "dev/shm"))
        if len(family) > MAX_PROCESSES:
            return Stopped(f"it started over {MAX_PROCESSES} processes")
        if memory > MAX_MEMORY:
            return Stopped(f"it used over {MAX_MEMORY // 2**30} GB of memory")
        if scratch > MAX_SCRATCH:
            return Stopped(f"it wrote over {MAX_SCRATCH // 2**20} MB of files")
        return task.overdue(seconds)

    def close(self) -> None:
        self._over.set()
        self._watcher.join()
        for stream in (self.wire.reader, self.wire.writer):
            with contextlib.suppress(OSError):
                stream.close()


class _Task:
    """The time that one cell or check has left."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.start = seconds, time.monotonic()
        self.used_before: float | None = None

    def overdue(self, used: float) -> Stopped | None:
        if self.used_before is None:
            self.used_before = used
        if used - self.used_before > self.seconds:
            return Stopped(f"it ran for over {self.seconds:g} seconds")
        if time.monotonic() - self.start > PATIENCE * self.seconds:
            return Stalled(f"it had not finished after {PATIENCE * self.seconds:g} seconds")
        return None
