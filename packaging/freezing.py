"""Running PyInstaller, natively or under Wine."""

import shutil
import sys
from functools import cache
from pathlib import Path

import wine
from environment import provide_libraries, set_up
from project import BUILD, PACKAGING, empty_folder, run

from gdstudio.ui.window.system_libraries import EVERY_LIBRARY


def tools_to_freeze(system: str) -> dict[str, str]:
    if system != sys.platform:
        return wine.PYTHON_TOOLS
    return {"objdump": "binutils", "strip": "binutils", "patchelf": "patchelf"} if system == "linux" else {}


@cache
def freeze(system: str) -> Path:
    """Freeze for a value of sys.platform. The folder returned holds gdstudio/, the icons and NOTICES.txt."""
    # A venv of its own, because PyInstaller takes along whatever optional library it finds.
    python = set_up("bundle", BUILD / "venv")
    out = empty_folder(BUILD / f"frozen-{system}")
    inside = out / "gdstudio" / "_internal"
    arguments: list[str | Path] = ["-m", "PyInstaller", "--noconfirm", "--log-level", "WARN", "--distpath", out]
    arguments += ["--workpath", empty_folder(BUILD / f"analysis-{system}"), PACKAGING / "gdstudio.spec"]
    print(f"Freezing for {system}.", flush=True)
    if system == sys.platform:
        provide_libraries(EVERY_LIBRARY)
        run(python, *arguments)
    else:
        wine.run_python(python, "bundle", *arguments)
        wine.write_stand_ins(inside / "for-wine")  # launch.py looks there only under Wine
    if system == "linux":
        # Python's own libraries only: strip damages those that wheels have patched.
        pythons_own = [*inside.glob("libpython*"), *inside.glob("**/lib-dynload/*.so")]
        run("strip", "--strip-unneeded", *pythons_own)
        run("patchelf", "--remove-rpath", *pythons_own)  # it names a folder of the machine that built Python
    shutil.copy(out / "NOTICES.txt", out / "gdstudio")
    return out
