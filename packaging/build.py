"""Build installers into dist/. `windows` gives the installer and the Windows portable archive."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import deb
import macos
import portable
import windows
from freezing import tools_to_freeze
from project import DIST, require_tools


class Target(NamedTuple):
    system: str
    built_on: tuple[str, ...]
    tools: dict[str, str]
    build: Callable[[], list[Path]]


TARGETS = {
    "deb": Target("linux", ("linux",), deb.TOOLS, deb.build),
    "portable": Target(sys.platform, ("linux", "win32"), {}, portable.build),
    "windows": Target("win32", ("linux", "win32"), windows.TOOLS, windows.build),
    "macos": Target("darwin", ("darwin",), macos.TOOLS, macos.build),
}
SYSTEM_NAMES = {"linux": "Linux", "win32": "Windows", "darwin": "macOS"}
MEGABYTE_LIMITS = {".deb": 75, ".exe": 60}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+", choices=TARGETS)
    chosen = {name: TARGETS[name] for name in parser.parse_args().targets}
    for name, target in chosen.items():
        if sys.platform not in target.built_on:
            sys.exit(f"{name} can be built only on {' or '.join(SYSTEM_NAMES[host] for host in target.built_on)}.")
        require_tools(target.tools | tools_to_freeze(target.system))
    DIST.mkdir(exist_ok=True)
    for target in chosen.values():
        for path in target.build():
            megabytes = path.stat().st_size / 1e6
            print(f"Built {path} ({megabytes:.1f} MB)", flush=True)
            if megabytes > MEGABYTE_LIMITS.get(path.suffix, megabytes):
                sys.exit(f"That is over the limit of {MEGABYTE_LIMITS[path.suffix]} MB.")


if __name__ == "__main__":
    main()
