"""The Debian package."""

import gzip
import os
import re
import shutil
import subprocess
import sys
from email.utils import formatdate
from pathlib import Path

from binaries import ELF, binaries_in
from freezing import freeze
from project import BUILD, ICON, NAME, PACKAGING, SUMMARY, artefact, empty_folder, run

from gdstudio import __version__
from gdstudio.ui.window.system_libraries import EVERY_LIBRARY, XCB_HELPERS

TOOLS = {"dpkg": "dpkg", "dpkg-deb": "dpkg"}

# The project has no mailbox. Whoever hands out the package can give their own, in Debian's usual variables.
_MAINTAINER = f"{os.environ.get('DEBFULLNAME', NAME)} <{os.environ.get('DEBEMAIL', 'no-reply@gdstudio.invalid')}>"
# These come with libc6.
_C_RUNTIME = re.compile(r"ld-linux|lib(c|dl|gcc_s|m|mvec|pthread|rt|util)\.so")


def build() -> list[Path]:
    frozen = freeze("linux")
    tree = empty_folder(BUILD / "deb")
    from_debian = shutil.ignore_patterns(*(library.file for library in XCB_HELPERS))
    program = shutil.copytree(frozen / "gdstudio", tree / "usr/lib/gdstudio", ignore=from_debian)
    for source, place in (
        (PACKAGING / "gdstudio.desktop", "applications/gdstudio.desktop"),
        (PACKAGING / "gdstudio-mime.xml", "mime/packages/gdstudio.xml"),
        (ICON, "icons/hicolor/scalable/apps/gdstudio.svg"),
        (frozen / "app.png", "icons/hicolor/256x256/apps/gdstudio.png"),
        (PACKAGING / "copyright", "doc/gdstudio/copyright"),
        (PACKAGING / "lintian-overrides", "lintian/overrides/gdstudio"),
    ):
        target = tree / "usr/share" / place
        target.parent.mkdir(parents=True)
        shutil.copy(source, target)
    _write_compressed(tree / "usr/share/doc/gdstudio/changelog.gz", _changelog())
    _write_compressed(tree / "usr/share/man/man1/gdstudio.1.gz", _manual_page(program / "gdstudio"))
    empty_folder(tree / "usr/bin").joinpath("gdstudio").symlink_to("../lib/gdstudio/gdstudio")

    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    kibibytes = sum(path.lstat().st_size for path in tree.rglob("*")) // 1024
    empty_folder(tree / "DEBIAN").joinpath("control").write_text(
        f"Package: gdstudio\nVersion: {__version__}\nArchitecture: {architecture}\nMaintainer: {_MAINTAINER}\n"
        f"Section: education\nPriority: optional\nInstalled-Size: {kibibytes}\n"
        f"Depends: {', '.join(dependencies(program))}\nSuggests: ffmpeg\n"
        f"Description: {SUMMARY}\n {NAME} teaches gradient descent on a classroom projector.\n",
        encoding="utf-8",
    )
    run("chmod", "-R", "u=rwX,go=rX", tree)
    run("find", program / "_internal", "-type", "f", "-exec", "chmod", "644", "{}", "+")
    package = artefact(f"{architecture}.deb")
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", tree, package)
    return [package]


def dependencies(program: Path) -> list[str]:
    """The packages that hold what the program's binaries link to. A library that no list knows stops the build."""
    binaries = binaries_in(program, ELF)
    headers = subprocess.check_output(["objdump", "--private-headers", *binaries], text=True)
    linked = set(re.findall(r"NEEDED\s+(\S+)", headers)) - {path.name for path in binaries}
    outside = {name for name in linked if not _C_RUNTIME.match(name)}
    packages = {library.file: library.debian for library in EVERY_LIBRARY}
    if unknown := outside - packages.keys():
        sys.exit(f"The bundle links to {', '.join(sorted(unknown))}, which system_libraries.py does not list.")
    glibc = max(map(int, re.findall(r"GLIBC_2\.(\d+)", headers)))
    return [f"libc6 (>= 2.{glibc})", *sorted({packages[name] for name in outside})]


def _changelog() -> str:
    return (
        f"gdstudio ({__version__}) unstable; urgency=medium\n\n"
        f"  * Version {__version__}. CHANGELOG.md in the source lists what is new.\n\n"
        f" -- {_MAINTAINER}  {formatdate(localtime=True)}\n"
    )


def _manual_page(program: Path) -> str:
    """The program's own help, so that the two never differ."""
    narrow = os.environ | {"COLUMNS": "72"}
    usage = subprocess.check_output([program, "--help", "--lang", "en"], env=narrow, encoding="utf-8")
    usage = usage.replace("\\", r"\e").replace("-", r"\-")
    return (
        f'.TH GDSTUDIO 1 "" "{NAME} {__version__}"\n'
        f".SH NAME\ngdstudio \\- {SUMMARY}\n"
        f".SH DESCRIPTION\n.nf\n{usage}.fi\n"
        '.SH "SEE ALSO"\nEach command takes \\-\\-help. The manual is in the Help menu of the window.\n'
    )


def _write_compressed(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(text.encode(), mtime=0))
