"""Confine students' code with bubblewrap: it sees Python and the lab's data, and nothing else."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from labutils.course import Refusal
from labutils.paths import course_root

SYSTEM = ["/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share/fonts", "/usr/share/zoneinfo"]
SYSTEM += ["/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime"]
# These come last, and leave two folders in memory as the only places to write.
SCRATCH_MOUNTS = ["--tmpfs", "/scratch", "--tmpfs", "/dev/shm", "--remount-ro", "/dev", "--remount-ro", "/"]
SCRATCH_MOUNTS += ["--chdir", "/scratch"]
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")

ADVICE = (
    "Students' code is run in a sandbox, which needs Linux (WSL 2 or a virtual machine will do) and bubblewrap: "
    "`sudo apt install bubblewrap`. With --no-sandbox it runs with all your rights and can read your files."
)
APPARMOR_ADVICE = """AppArmor forbids it the user namespace that it needs, as Ubuntu does from 23.10 on. To allow it:
  echo 'abi <abi/4.0>, profile bwrap {bwrap} flags=(unconfined) {{ userns, }}' | sudo tee /etc/apparmor.d/bwrap
  sudo apparmor_parser -r /etc/apparmor.d/bwrap"""


def sandbox_command(private: Iterable[Path]) -> list[str]:
    """Return the start of a command line that runs in the sandbox, where the `private` paths cannot be seen.

    Raises Refusal, with advice, if this machine has no working sandbox.
    """
    bwrap = shutil.which("bwrap")
    if not bwrap:
        raise Refusal(f"bubblewrap is not installed. {ADVICE}")
    visible = _outermost([*map(Path, SYSTEM), *_python_folders()])
    command = [bwrap, "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session", "--as-pid-1"]
    for path in visible:
        command += ["--ro-bind", str(path), str(path)]
    for link in _links_to_python():
        if not any(link.is_relative_to(path) for path in visible):
            command += ["--symlink", str(link.resolve()), str(link)]
    command += [*_covers(visible, private), "--proc", "/proc", "--dev", "/dev"]

    trial = subprocess.run([*command, *SCRATCH_MOUNTS, sys.executable, "-Sc", ""], capture_output=True, text=True)
    if trial.returncode:
        advice = APPARMOR_ADVICE.format(bwrap=Path(bwrap).resolve()) if _is_apparmor(trial.stderr) else ADVICE
        raise Refusal(f"bubblewrap does not work here ({trial.stderr.strip()}). {advice}")
    return command


def _is_apparmor(complaint: str) -> bool:
    is_on = APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1"
    return is_on or "setting up uid map: Permission denied" in complaint or "Failed RTM_NEWADDR" in complaint


def _python_folders() -> list[Path]:
    """Only the parts of an installation that Python needs: a virtual environment may share its folder with anything."""
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), Path(sys.executable).resolve().parents[1]}
    folders = [prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")]
    folders += map(Path, site.getsitepackages())
    if site.ENABLE_USER_SITE:
        folders.append(Path(site.getusersitepackages()))
    return folders


def _links_to_python() -> Iterator[Path]:
    """Yield each step from the command that was typed to the program, such as ~/.local/bin/python3.11."""
    path = Path(sys.executable)
    yield path
    while path.is_symlink():
        path = Path(os.path.normpath(path.parent / path.readlink()))
        yield path


def _covers(visible: list[Path], private: Iterable[Path]) -> list[str]:
    """Return the options that hide whatever is private within the visible folders."""
    installed = [copy for path in visible for copy in [*path.glob("python*/*-packages/labutils"), path / "labutils"]]
    secrets = [path.resolve() for path in [*private, *installed, course_root() / "labs"]]
    options = []
    for path in visible:
        for secret in _outermost(secret for secret in secrets if secret.is_relative_to(path.resolve())):
            inside = str(path / secret.relative_to(path.resolve()))
            if secret.is_dir():
                options += ["--tmpfs", inside, "--remount-ro", inside]
            else:
                options += ["--ro-bind", "/dev/null", inside]
    return options


def _outermost(paths: Iterable[Path]) -> list[Path]:
    existing = {path for path in paths if path.exists()}
    return sorted(path for path in existing if not existing.intersection(path.parents))
