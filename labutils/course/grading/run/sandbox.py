"""Confine students' code with bubblewrap: it sees Python and the lab's data, and nothing else."""

import shutil
import site
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from labutils.course import Refusal
from labutils.paths import course_root

SCRATCH_BYTES = 256 * 2**20
SYSTEM = ["/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share/fonts", "/usr/share/zoneinfo"]
SYSTEM += ["/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime"]
ADVICE = (
    "Students' code is run in a sandbox, which needs Linux (WSL 2 or a virtual machine will do) and bubblewrap 0.7 or "
    "later: `sudo apt install bubblewrap`. With --no-sandbox it runs with all your rights and can read your files."
)


def sandbox_command(private: Iterable[Path]) -> list[str]:
    """Return the start of a command line that runs in the sandbox, where the `private` paths cannot be seen.

    Raises Refusal, with advice, if this machine has no working sandbox.
    """
    bwrap = shutil.which("bwrap")
    if not bwrap:
        raise Refusal(f"bubblewrap is not installed. {ADVICE}")
    # Only the parts of an installation that Python needs: a virtual environment may share its folder with anything.
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), Path(sys.executable).resolve().parents[1]}
    python = [prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    python += map(Path, [*site.getsitepackages(), *[site.getusersitepackages()] * bool(site.ENABLE_USER_SITE)])
    visible = _outermost([*map(Path, SYSTEM), *python])

    command = [bwrap, "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"]
    for path in visible:
        command += ["--ro-bind", str(path), str(path)]
    installed = [copy for path in visible for copy in [*path.glob("python*/*-packages/labutils"), path / "labutils"]]
    secrets = [path.resolve() for path in [*private, *installed, course_root() / "labs"]]
    for path in visible:
        for secret in _outermost(secret for secret in secrets if secret.is_relative_to(path.resolve())):
            inside = str(path / secret.relative_to(path.resolve()))
            command += (
                ["--tmpfs", inside, "--remount-ro", inside] if secret.is_dir() else ["--ro-bind", "/dev/null", inside]
            )
    command += ["--proc", "/proc", "--dev", "/dev"]

    trial = subprocess.run([*command, *scratch_mounts(), sys.executable, "-Sc", ""], capture_output=True, text=True)
    if trial.returncode:
        raise Refusal(f"bubblewrap does not work here ({trial.stderr.strip()}). {ADVICE}")
    return command


def _outermost(paths: Iterable[Path]) -> list[Path]:
    existing = {path for path in paths if path.exists()}
    return sorted(path for path in existing if not existing.intersection(path.parents))


def scratch_mounts() -> list[str]:
    """Return the options that leave two small folders in memory as the only places to write. They come last."""
    size = ["--size", str(SCRATCH_BYTES), "--tmpfs"]
    return [*size, "/scratch", *size, "/dev/shm", "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/scratch"]
