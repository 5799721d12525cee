"""Running Windows programs on Linux, each time in a Wine prefix of the project's own."""

import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from environment import CONSTRAINTS, PIP_INSTALL
from project import BUILD, ROOT, run

TOOLS = {"wine": "Debian's wine, wine64 and fonts-wine", "wineserver": "Debian's wine"}
PYTHON_TOOLS = TOOLS | {"micromamba": "conda-forge", "x86_64-w64-mingw32-ld": "Debian's binutils-mingw-w64-x86-64"}

_PYTHON = "python=3.11.16"  # PyInstaller aborts on 3.12 under Wine 8
# The last releases that run on Wine 8: later Qt needs Windows' own ICU, and later numpy a fuller C runtime.
_OLDER = {"PySide6_Essentials": "6.9.3", "shiboken6": "6.9.3", "numpy": "2.2.1"}
# For each extra. pip judges platform markers by the machine that it runs on, so it would leave these out.
_ONLY_ON_WINDOWS = {"bundle": ["pefile", "pywin32-ctypes"], "test": ["colorama", "tzdata"]}


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


@contextmanager
def session(prefix: Path) -> Iterator[dict[str, str]]:
    """Yield the variables under which `wine` uses this prefix, and end its programs afterwards."""
    variables = {
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=;winemenubuilder.exe=",
        "LC_ALL": "C.UTF-8",
    }

    def quietly(*command: str) -> None:
        # Wine's services outlive the command that starts them, and would hold a pipe open.
        null = subprocess.DEVNULL
        subprocess.run(command, env=os.environ | variables, stdin=null, stdout=null, stderr=null, timeout=600)

    prefix.mkdir(parents=True, exist_ok=True)
    try:
        quietly("wineserver", "--persistent")
        quietly("wine", "winecfg", "-v", "win10")
        yield variables
    finally:
        quietly("wineserver", "--kill")
        quietly("wineserver", "--wait")


def write_stand_ins(folder: Path) -> None:
    """Wheels written in Rust get random bytes from a part of Windows 10 that Wine 8 lacks. Forward that one call."""
    folder.mkdir(exist_ok=True)
    exports = BUILD / "bcryptprimitives.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", encoding="ascii")
    run("x86_64-w64-mingw32-ld", "--shared", "--entry=0", "--strip-all", "-o", folder / "bcryptprimitives.dll", exports)


def run_python(host_python: Path, extra: str, *arguments: str | Path) -> None:
    """Run Windows Python in the checkout, with gdstudio's libraries and those of an optional extra installed in it."""
    home = _windows_python(host_python, extra)
    words = [windows_path(word) if isinstance(word, Path) else word for word in arguments]
    prefix = BUILD / f"wine-for-{extra}"
    with session(prefix) as variables:
        write_stand_ins(prefix / "drive_c" / "windows" / "system32")
        variables["WINEPATH"] = windows_path(home / "Library" / "bin")
        if extra == "test":  # some compute with complex numbers, which need Microsoft's C runtime, beside this Python
            variables["WINEDLLOVERRIDES"] += ";ucrtbase=n,b"
        # Under Wine, Python starts only if its three streams are pipes.
        with subprocess.Popen(
            ["wine", str(home / "python.exe"), *words],
            cwd=ROOT,
            env=os.environ | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as python:
            assert python.stdout
            while printed := os.read(python.stdout.fileno(), 4096):
                sys.stdout.buffer.write(printed)
                sys.stdout.flush()
    if python.returncode:
        sys.exit(f"Windows Python failed with status {python.returncode}.")


def _windows_python(host_python: Path, extra: str) -> Path:
    home = BUILD / f"windows-python-{extra}"
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = project["dependencies"] + project["optional-dependencies"][extra] + _ONLY_ON_WINDOWS[extra]
    pins = [pin for pin in CONSTRAINTS.read_text(encoding="utf-8").splitlines() if pin.split("==")[0] not in _OLDER]
    recipe = "\n".join([f"# {_PYTHON} {needed}", *pins, *(f"{name}=={version}" for name, version in _OLDER.items())])
    libraries = home / "Lib" / "site-packages"
    stamp = home / "constraints.txt"
    if not (stamp.exists() and stamp.read_text(encoding="utf-8") == recipe):
        shutil.rmtree(home, ignore_errors=True)
        run("micromamba", "create", "-yq", "-p", home, "--platform", "win-64", "-c", "conda-forge", _PYTHON)
        shutil.rmtree(home / "lib")  # pip and setuptools in a Linux layout, which Wine would confuse with Lib
        draft = stamp.with_suffix(".draft")
        draft.write_text(recipe, encoding="utf-8")
        for_windows = ("--platform", "win_amd64", "--python-version", "3.11", "--only-binary=:all:", "--no-compile")
        run(host_python, *PIP_INSTALL, *for_windows, "--target", libraries, "-c", draft, *needed)
        draft.rename(stamp)
    (libraries / "gdstudio.pth").write_text(windows_path(ROOT), encoding="utf-8")
    return home
