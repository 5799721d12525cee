"""The facts and the one way to run a tool that every packaging script shares. Standard library only."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
BUILD = ROOT / "build"
DIST = ROOT / "dist"
ICON = ROOT / "resources" / "icons" / "app.svg"

NAME = "Gradient Descent Studio"
SUMMARY = "Race optimizers and learning-rate schedules, live"
OLDEST_MACOS = 12  # the oldest that the pinned Qt runs on

# The scripts read gdstudio's version and its list of system libraries before anything is installed.
sys.path.append(str(ROOT))


def run(*command: str | Path, env: dict[str, str] | None = None, cwd: Path | None = None) -> None:
    """Run a tool, with `env` added to the environment, and stop with a plain message if it fails."""
    if status := subprocess.call(command, env=os.environ | (env or {}), cwd=cwd):
        sys.exit(f"This command failed with status {status}: {' '.join(map(str, command))}")


def require_tools(sources: dict[str, str]) -> None:
    """Stop unless each tool is on the PATH. `sources` says where each comes from."""
    if absent := [f"{tool} (from {source})" for tool, source in sources.items() if not shutil.which(tool)]:
        sys.exit(f"Missing: {', '.join(absent)}.")


def empty_folder(path: Path) -> Path:
    if path.exists():
        shutil.rmtree(path)
    path.mkdir(parents=True)
    return path


def artefact(suffix: str) -> Path:
    """The path in dist/ of this version's file that ends so."""
    from gdstudio import __version__

    return DIST / f"gdstudio-{__version__}-{suffix}"
