"""Finding other programs."""

import os
import shutil
import sys
from pathlib import Path

# Where Homebrew and MacPorts install. An app that is started from the Finder has none of them on its PATH.
MACOS_FOLDERS = ("/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin")


def find_program(name: str) -> str | None:
    """Looks only in absolute folders: the working folder may be a stranger's, with their lesson in it."""
    # Windows would also take a batch file, whose arguments its shell reads as commands.
    file = f"{name}.exe" if os.name == "nt" else name
    entries = os.get_exec_path()
    if sys.platform == "darwin":
        entries += MACOS_FOLDERS
    for entry in entries:
        folder = Path(entry.strip('"'))
        if folder.is_absolute() and (program := shutil.which(folder / file)):
            return str(program)
    return None
