"""The Windows installer."""

import sys
from pathlib import Path

import portable
from freezing import freeze
from project import NAME, PACKAGING, artefact, run

from gdstudio import __version__

TOOLS = {"makensis": "NSIS; Debian's package is nsis"}


def build() -> list[Path]:
    installer = artefact("windows-installer.exe")
    settings = {
        "NAME": NAME,
        "VERSION": __version__,
        "FROZEN": freeze("win32"),
        "OUT": installer,
        # NSIS for Windows comes with 32-bit stubs only, and 64-bit Wine runs none of those.
        "TARGET": "x86-unicode" if sys.platform == "win32" else "amd64-unicode",
    }
    defines = (f"-D{name}={value}" for name, value in settings.items())
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, PACKAGING / "installer.nsi")
    return [installer, *portable.build("win32")]
