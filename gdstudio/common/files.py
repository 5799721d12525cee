"""Writing a file whole or not at all."""

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _

_RETRIES = 30
_RETRY_AFTER_S = 0.05


def patiently(action: Callable[[], object]) -> None:
    """On Windows, a scanner or an indexer holds a new file for a moment, and access is denied until it lets go."""
    for __ in range(_RETRIES):
        with suppress(PermissionError):
            action()
            return
        time.sleep(_RETRY_AFTER_S)
    action()


def remove(path: Path) -> None:
    """Delete a file of the program's own, if that can be done."""
    with suppress(OSError):
        if path.exists():
            patiently(path.unlink)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(_("Cannot write {path}: {cause}").format(path=folder, cause=error.strerror)) from None


def _flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same extension, which becomes `path` only if the block succeeds."""
    target = Path(os.path.realpath(path))
    scratch = target.parent / f".{os.urandom(6).hex()}{path.suffix}"
    try:
        if target.exists():
            if not target.is_file():  # a rename would replace a device or a pipe, too
                raise OSError(_("This is not a file."))
            if not os.access(target, os.W_OK):  # a rename would replace even a read-only file
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        scratch.touch(exist_ok=False)
        yield scratch
        patiently(lambda: _flush(scratch))
        if target.exists():
            shutil.copymode(target, scratch)
        patiently(lambda: scratch.replace(target))
    except OSError as error:
        cause = error.strerror or str(error)
        raise InputError(_("Cannot write {path}: {cause}").format(path=path, cause=cause)) from error
    finally:
        remove(scratch)
