"""Archives of the frozen folder, which runs from wherever it is unpacked."""

import platform
import sys
import tarfile
import zipfile
from pathlib import Path

from freezing import freeze
from project import NAME, artefact


def build(system: str = sys.platform) -> list[Path]:
    folder = freeze(system) / "gdstudio"
    if system == "win32":
        archive = artefact("windows-portable.zip")
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped:
            for path in sorted(folder.rglob("*")):
                zipped.write(path, NAME / path.relative_to(folder))
    else:
        archive = artefact(f"linux-{platform.machine()}-portable.tar.gz")
        with tarfile.open(archive, "w:gz", compresslevel=6) as tarred:
            tarred.add(folder, NAME, filter=_without_owner)
    return [archive]


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member
