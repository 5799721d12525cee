"""The macOS disk image."""

import platform
import re
import subprocess
import sys
import time
from pathlib import Path

from binaries import MACH_O, binaries_in
from freezing import freeze
from project import BUILD, NAME, OLDEST_MACOS, artefact, empty_folder, run

TOOLS = {"hdiutil": "macOS", "ditto": "macOS", "codesign": "macOS", "otool": "Xcode's command-line tools"}

_ATTEMPTS = 5


def build() -> list[Path]:
    frozen = freeze("darwin")
    for binary in binaries_in(frozen / f"{NAME}.app", MACH_O):
        if needs_newer_macos(subprocess.check_output(["otool", "-l", binary], text=True, errors="replace")):
            sys.exit(f"{binary} needs a macOS newer than {OLDEST_MACOS}. Build with the Python from python.org.")
    volume = empty_folder(BUILD / "dmg")
    for name in (f"{NAME}.app", "NOTICES.txt"):
        run("ditto", frozen / name, volume / name)  # keeps the links and the ad-hoc signature
    (volume / "Applications").symlink_to("/Applications")
    image = artefact(f"macos-{platform.machine()}.dmg")
    _write_image(volume, image)
    return [image]


def needs_newer_macos(load_commands: str) -> bool:
    """Judged by what `otool -l` prints, since a wheel's tag can promise more than its libraries do."""
    minimums = re.findall(r"^\s*minos (\d+)\.(\d+)", load_commands, re.MULTILINE)
    return any((int(major), int(minor)) > (OLDEST_MACOS, 0) for major, minor in minimums)


def _write_image(volume: Path, image: Path) -> None:
    """hdiutil fails with "Resource busy" while the system's malware scanner reads the new files."""
    options = ["-ov", "-volname", NAME, "-srcfolder", str(volume), "-fs", "HFS+", "-format", "UDZO"]
    for _ in range(_ATTEMPTS):
        if subprocess.call(["hdiutil", "create", *options, str(image)]) == 0:
            return
        time.sleep(10)
    sys.exit("hdiutil could not write the disk image.")
