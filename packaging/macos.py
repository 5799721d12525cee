"""The macOS disk image."""

import platform
from pathlib import Path

from freezing import freeze
from project import BUILD, NAME, artefact, empty_folder, run

TOOLS = {"hdiutil": "macOS", "ditto": "macOS", "codesign": "macOS", "lipo": "Xcode's command-line tools"}


def build() -> list[Path]:
    frozen = freeze("darwin")
    volume = empty_folder(BUILD / "dmg")
    for name in (f"{NAME}.app", "NOTICES.txt"):
        run("ditto", frozen / name, volume / name)  # keeps the links and the ad-hoc signature
    (volume / "Applications").symlink_to("/Applications")
    image = artefact(f"macos-{platform.machine()}.dmg")
    run("hdiutil", "create", "-ov", "-volname", NAME, "-srcfolder", volume, "-fs", "HFS+", "-format", "UDZO", image)
    return [image]
