"""Virtual environments with pinned versions, and the system libraries that Qt needs. Standard library only."""

import hashlib
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from project import OLDEST_MACOS, PACKAGING, ROOT, run

from gdstudio.ui.window import system_libraries

CONSTRAINTS = PACKAGING / "constraints.txt"
PIP_INSTALL = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")


def set_up(extra: str = "", venv: Path = ROOT / ".venv") -> Path:
    """Install gdstudio with an optional extra, unless that was done from the same files. Return the venv's Python."""
    python = venv / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    # A venv holds absolute paths, so it is made anew when the checkout has moved.
    home = venv / "made-for.txt"
    if not (python.exists() and _holds(home, str(ROOT))):
        # Debian and Ubuntu ship this part of Python apart.
        if not importlib.util.find_spec("ensurepip") and shutil.which("apt-get"):
            command = ["apt-get", "install", "-y", f"python3.{sys.version_info.minor}-venv"]
            _install(command, f"A part of Python is missing. This line installs it:\nsudo {' '.join(command)}")
        run(sys.executable, "-m", "venv", "--clear", venv)
        home.write_text(str(ROOT), encoding="utf-8")

    stamp = venv / f"installed-{extra or 'program'}.txt"
    recipe = hashlib.sha256(CONSTRAINTS.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if not _holds(stamp, recipe):
        print(f"Installing libraries into {venv}. This happens once.", file=sys.stderr)
        target = f".[{extra}]" if extra else "."
        run(python, *PIP_INSTALL, "-c", CONSTRAINTS, "-e", target, cwd=ROOT)
        if extra and sys.platform == "darwin":
            _install_numpy_for_oldest_macos(python)
        stamp.write_text(recipe, encoding="utf-8")
    return python


def _install_numpy_for_oldest_macos(python: Path) -> None:
    """It has two wheels, and pip takes the one for macOS 14 where it can. Tests and bundles need the other."""
    tag = f"macosx_{OLDEST_MACOS}_0_{platform.machine()}"
    with tempfile.TemporaryDirectory() as folder:
        download = ("-m", "pip", "download", "--quiet", "--no-deps", "--dest", folder)
        run(python, *download, "--platform", tag, "-c", CONSTRAINTS, "numpy")
        run(python, *PIP_INSTALL, "--force-reinstall", "--no-deps", *Path(folder).glob("*.whl"))


def provide_libraries(libraries: tuple[system_libraries.Library, ...]) -> None:
    """On Linux, install those that are missing when the user is root, or else stop with the line that does."""
    if sys.platform == "linux" and (absent := system_libraries.missing(libraries)):
        _install(system_libraries.install_command(absent), system_libraries.advice(absent))


def _install(command: list[str] | None, advice: str) -> None:
    if command is None or os.geteuid() != 0:
        sys.exit(advice)
    if command[0] == "apt-get":
        subprocess.call(["apt-get", "update"])  # one unreachable source need not stop the installation
    run(*command, env={"DEBIAN_FRONTEND": "noninteractive"})


def _holds(path: Path, text: str) -> bool:
    return path.exists() and path.read_text(encoding="utf-8") == text
