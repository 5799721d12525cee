"""Telling a bundle's compiled files from its other files."""

from pathlib import Path

ELF = (b"\x7fELF",)
MACH_O = (b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # for one processor, and for several


def binaries_in(folder: Path, signatures: tuple[bytes, ...]) -> list[Path]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and not path.is_symlink())
    return [path for path in files if _signature(path) in signatures]


def _signature(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)
