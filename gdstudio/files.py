"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gdstudio.errors import InputError
from gdstudio.i18n import _


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same extension, which becomes `path` only if the block succeeds."""
    target = Path(os.path.realpath(path))
    scratch = target.parent / f".{secrets.token_hex(6)}{path.suffix}"
    try:
        if target.exists():
            if not target.is_file():  # a rename would replace a device or a pipe, too
                raise OSError(_("This is not a file."))
            target.open("r+b").close()  # a rename would replace even a read-only file
        scratch.touch(exist_ok=False)
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        cause = error.strerror or str(error)
        raise InputError(_("Cannot write {path}: {cause}").format(path=path, cause=cause)) from error
    finally:
        with suppress(OSError):
            scratch.unlink()
