"""Start an IPython kernel for one submission, call it, and stop it when it passes a limit."""

import ast
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty
from typing import Any

import psutil
import zmq
from jupyter_client.blocking.client import BlockingKernelClient

from labutils.course import ONE_THREAD
from labutils.course.grading.run.sandbox import scratch_mounts

MAX_MEMORY = 2 * 2**30
MAX_PROCESSES = 32
MAX_REPLY = 8 * 2**20
START_SECONDS = 120
# The hard limit refuses one huge allocation at once; the watch in `_over_limit` sees what is really used, in all.
LAUNCH = f"""
import os, shutil, sys
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, ({2 * MAX_MEMORY},) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
shutil.copytree(os.path.join(os.environ["PYTHONPATH"], "home"), ".", dirs_exist_ok=True)
from ipykernel.kernelapp import launch_new_instance
launch_new_instance()
"""
OPTIONS = [
    "--HistoryManager.enabled=False",
    "--IPKernelApp.capture_fd_output=False",
    "--InteractiveShell.enable_tip=False",
]


class Stopped(Exception):
    """The kernel passed a limit or died. The message says which, in words for the student."""


@dataclass
class Setting:
    """What every kernel of a run shares."""

    runtime: Path  # labutils and the data, `marking.py`, and in `home` the files to start with
    sandbox: list[str] | None
    timeout: float
    interrupted: threading.Event = field(default_factory=threading.Event)


class Kernel:
    """A kernel that holds a `marking.Session`. Only replies are read, so no flood of output can reach this process."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.folder = Path(tempfile.mkdtemp(prefix="labs"))
        link, scratch = self.folder / "link", self.folder / "scratch"
        link.mkdir()
        scratch.mkdir()
        self.client = BlockingKernelClient(context=zmq.Context(), connection_file=str(link / "kernel.json"))
        self.client.context.setsockopt(zmq.MAXMSGSIZE, MAX_REPLY)
        self.client.context.setsockopt(zmq.RECONNECT_IVL, 10)
        if os.name == "posix":
            self.client.transport, self.client.ip = "ipc", str(link / "kernel")
        self.client.write_connection_file()

        command = [sys.executable, "-c", LAUNCH, "-f", self.client.connection_file, *OPTIONS]
        if setting.sandbox:
            mounts = ["--ro-bind", str(setting.runtime), "/course", "--bind", str(link), str(link), *scratch_mounts()]
            command = [*setting.sandbox, *mounts, *command]
            home, environment = "/scratch", {"PATH": "/usr/bin", "PYTHONPATH": "/course", "LANG": "C.UTF-8"}
            environment["PYTHONUSERBASE"] = os.environ.get("PYTHONUSERBASE", os.path.expanduser("~/.local"))
        else:
            home, environment = str(scratch), {**os.environ, "PYTHONPATH": str(setting.runtime)}
        environment |= dict.fromkeys(["HOME", "TMPDIR", "IPYTHONDIR", "MPLCONFIGDIR"], home)
        environment |= {**ONE_THREAD, "PYTHONHASHSEED": "0", "MPLBACKEND": "module://matplotlib_inline.backend_inline"}
        if not setting.sandbox and os.name == "posix":
            environment["JPY_PARENT_PID"] = str(os.getpid())  # it then exits if this process is killed
        quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        self.process = psutil.Popen(command, cwd=scratch, env=environment, start_new_session=True, **quiet)
        try:
            self._evaluate("import marking; session = marking.Session()", "''", time.monotonic() + START_SECONDS)
        except BaseException:
            self.close()
            raise
        shutil.rmtree(link)  # the open connection stays, and the sandbox loses its one way to write to the disk

    def call(self, deadline: float, *request: object) -> Any:
        """Call a method of the session and return its result. Raises Stopped if that is not done by `deadline`."""
        try:
            return json.loads(self._evaluate("", f"session.handle({json.dumps(request)!r})", deadline))
        except (ValueError, TypeError, KeyError, SyntaxError):
            raise Stopped("it broke the checker") from None

    def require_limits(self) -> None:
        """Raise Stopped if what has run left too many processes behind, or too much memory in use."""
        if reason := self._over_limit(float("inf")):
            raise Stopped(reason)

    def _evaluate(self, code: str, expression: str, deadline: float) -> Any:
        self.client.execute(code, silent=True, user_expressions={"result": expression}, allow_stdin=False)
        while True:
            try:
                reply = self.client.get_shell_msg(timeout=0.2)["content"]
                break
            except Empty:
                if self.setting.interrupted.is_set():
                    raise KeyboardInterrupt from None
                if reason := self._over_limit(deadline):
                    raise Stopped(reason) from None
        result = reply["user_expressions"]["result"] if reply["status"] == "ok" else reply
        if result["status"] != "ok":
            raise Stopped(f"{result['ename']}: {result['evalue']}"[:300])
        return ast.literal_eval(result["data"]["text/plain"])

    def _over_limit(self, deadline: float) -> str:
        if self.process.poll() is not None:
            return "it crashed Python"
        if time.monotonic() > deadline:
            return f"it ran for over {self.setting.timeout:g} seconds"
        family, memory = self._family(), 0
        for process in family:
            with contextlib.suppress(psutil.Error):
                memory += process.memory_info().rss
        if len(family) > MAX_PROCESSES:
            return f"it started over {MAX_PROCESSES} processes"
        return f"it used over {MAX_MEMORY // 2**30} GB of memory" if memory > MAX_MEMORY else ""

    def _family(self) -> list[psutil.Process]:
        try:
            return [self.process, *self.process.children(recursive=True)]
        except psutil.Error:
            return []

    def close(self) -> None:
        """Kill the kernel and all that it started."""
        for process in self._family():
            with contextlib.suppress(psutil.Error):
                process.kill()
        self.process.wait()
        self.client.context.destroy(linger=0)
        shutil.rmtree(self.folder, ignore_errors=True)
