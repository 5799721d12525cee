"""Make dist/ ready to publish under a version tag: write its checksums, and the notes in build/notes.md."""

import argparse
import hashlib
import re
import sys
from pathlib import Path

from project import BUILD, DIST, ROOT, artefact

from gdstudio import __version__

INSTALLERS = (
    "amd64.deb",
    "linux-x86_64-portable.tar.gz",
    "macos-arm64.dmg",
    "macos-x86_64.dmg",
    "windows-installer.exe",
    "windows-portable.zip",
)
_ADVICE = "Nothing is signed. `docs/install.md` says how to install, and what is untested."


def checksums(files: list[Path]) -> str:
    """In the form that `sha256sum --check` reads."""
    return "".join(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in files)


def notes(changelog: str, version: str) -> str:
    section = re.search(rf"^## {re.escape(version)}(?: .*?)?$(.*?)(?=^## |\Z)", changelog, re.MULTILINE | re.DOTALL)
    if not section:
        sys.exit(f"CHANGELOG.md has no section for {version}.")
    return f"{_ADVICE}\n\n{section[1].strip()}\n"


def prepare(tag: str) -> None:
    if tag != f"v{__version__}":
        sys.exit(f"The tag is {tag}, but the program's version is {__version__}.")
    files = [artefact(suffix) for suffix in INSTALLERS]
    if absent := [path.name for path in files if not path.exists()]:
        sys.exit(f"Missing: {', '.join(absent)}.")
    (DIST / "SHA256SUMS").write_text(checksums(files), encoding="utf-8", newline="\n")
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    BUILD.mkdir(exist_ok=True)
    (BUILD / "notes.md").write_text(notes(changelog, __version__), encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tag", help="such as v1.2.0")
    prepare(parser.parse_args().tag)
