"""Finding the files in folders and zips. Nothing is unpacked to disk, and no file is read past its limit."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from gdstudio.common.errors import InputError
from gdstudio.common.i18n import _

_MB = 2**20
# What a zip that the teacher names may hold, and what one may hold that turns up among the hand-ins.
_CLASS_FILES = 20_000
_CLASS_BYTES = 2048 * _MB
_STUDENT_FILES = 500
_STUDENT_BYTES = 64 * _MB
_DEEPEST_ZIP = 3
_LARGEST_INDEX = 8 * _MB
_MOST_FOLDER_FILES = 50_000
# What file managers and version control leave behind.
_LITTER = {"__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".git"}
# Python unpacks the other methods without a bound on their size.
_BOUNDED_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError, OSError


class Found(NamedTuple):
    """A file, or the reason why it cannot be had."""

    # The way to it, for people to read. It is never opened by this name.
    name: str
    data: bytes = b""
    fault: str = ""
    # The teacher named this very file, or it is a zip or a folder: it is not to be passed over.
    is_wanted: bool = False
    # The zip that it lies in, if that turned up among the hand-ins.
    bundle: str = ""


@dataclass
class _Allowance:
    """What is left to a zip and to all the zips in it."""

    files: int
    size: int
    outer: "_Allowance | None" = None
    bundle: str = ""

    def spend(self, *, files: int = 0, size: int = 0) -> None:
        if files > self.files or size > self.size:
            raise InputError(_too_much(is_inner=self.outer is not None))
        if self.outer:
            self.outer.spend(files=files, size=size)
        self.files -= files
        self.size -= size


def _too_much(*, is_inner: bool) -> str:
    if is_inner:
        words = _("A zip among the hand-ins can hold at most {files} files and {size} MB. Mark it by itself.")
        return words.format(files=_STUDENT_FILES, size=_STUDENT_BYTES // _MB)
    words = _("A zip can hold at most {files} files and {size} MB.")
    return words.format(files=_CLASS_FILES, size=_CLASS_BYTES // _MB)


class _ZipReader(io.BufferedReader):
    """`zipfile` reads a zip's index in one piece, and takes seconds over one of millions of files."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > _LARGEST_INDEX:
            raise InputError(_too_much(is_inner=False))
        return super().read(size)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _is_litter(name: str) -> bool:
    parts = PurePosixPath(name.lower()).parts
    return any(part in _LITTER or part.startswith("._") for part in parts)


def gather(paths: Sequence[Path], largest: int, left_out: Path | None = None) -> Iterator[Found]:
    """Every file in them, each once. `largest` is the most bytes that one may have."""
    seen = {os.path.realpath(left_out)} if left_out else set()
    for given in paths:
        is_folder = os.path.isdir(given)  # noqa: PTH112 (`Path.is_dir` raises for a name that is too long)
        for entry in _walk(given) if is_folder else [given]:
            if isinstance(entry, Found):
                yield entry
                continue
            name = entry.relative_to(given).as_posix() if is_folder else entry.name
            if is_folder and entry.is_symlink():
                yield Found(name, fault=_("This is a link, which is not followed."), is_wanted=is_zip(name))
            elif (real := os.path.realpath(entry)) not in seen:
                seen.add(real)
                yield from _file(entry, name, largest, is_named=not is_folder)


def _walk(folder: Path) -> Iterator[Path | Found]:
    errors: list[OSError] = []
    count = 0
    for parent, folders, files in os.walk(folder, onerror=errors.append):
        folders[:] = sorted(name for name in folders if not _is_litter(name))
        count += len(files) + len(folders)
        if count > _MOST_FOLDER_FILES:
            message = _("{name} holds more than {limit} files. Choose the folder of the hand-ins alone.")
            raise InputError(message.format(name=folder.name, limit=_MOST_FOLDER_FILES))
        yield from (Path(parent, name) for name in sorted(files) if not _is_litter(name))
    for error in errors:
        yield Found(Path(error.filename).name, fault=_unreadable(error), is_wanted=True)


def _unreadable(error: OSError) -> str:
    return _("The file cannot be read: {cause}").format(cause=error.strerror)


def _too_large(largest: int) -> str:
    return _("A hand-in can have at most {limit} kB.").format(limit=largest // 1024)


def _file(path: Path, name: str, largest: int, *, is_named: bool) -> Iterator[Found]:
    is_wanted = is_named or is_zip(name)
    try:
        size = path.stat().st_size
        if not path.is_file():
            yield Found(name, fault=_("This is not a file."), is_wanted=is_wanted)
        elif is_zip(name):
            allowance = _Allowance(_CLASS_FILES, _CLASS_BYTES)
            with _ZipReader(io.FileIO(path)) as file:
                yield from _archive(file, name, largest, allowance if is_named else _inner(allowance, name), depth=1)
        elif size > largest:
            yield Found(name, fault=_too_large(largest), is_wanted=is_wanted)
        else:
            yield Found(name, path.read_bytes(), is_wanted=is_wanted)
    except OSError as error:
        yield Found(name, fault=_unreadable(error), is_wanted=is_wanted)


def _inner(allowance: _Allowance, name: str) -> _Allowance:
    """All the zips in one student's share what is allowed to it."""
    return allowance if allowance.outer else _Allowance(_STUDENT_FILES, _STUDENT_BYTES, allowance, name)


def _archive(file: IO[bytes], name: str, largest: int, allowance: _Allowance, depth: int) -> Iterator[Found]:
    try:
        archive = zipfile.ZipFile(file)
        members = [member for member in archive.infolist() if _is_content(member)]
        allowance.spend(files=len(members))
    except _DAMAGE as error:
        yield _damaged(name, error)
        return
    for member in members:
        inner_name = f"{name}/{_member_name(member)}"
        read = partial(_member_data, archive, member, allowance)
        if is_zip(inner_name):
            inner = _inner(allowance, inner_name)
            yield from _inner_archive(read, member.file_size, inner_name, largest, inner, depth + 1)
        elif member.file_size > largest:
            yield Found(inner_name, fault=_too_large(largest))
        else:
            yield _member(read, inner_name)._replace(bundle=allowance.bundle)


def _inner_archive(
    read: Callable[[], bytes], size: int, name: str, largest: int, allowance: _Allowance, depth: int
) -> Iterator[Found]:
    if depth > _DEEPEST_ZIP:
        found = Found(name, fault=_("Zips can lie at most {limit} deep.").format(limit=_DEEPEST_ZIP))
    elif size > _STUDENT_BYTES:
        found = Found(name, fault=_too_much(is_inner=True))
    else:
        found = _member(read, name)
    if found.fault:
        yield found._replace(is_wanted=True)
    else:
        yield from _archive(_ZipReader(io.BytesIO(found.data)), name, largest, allowance, depth)


def _member_name(member: zipfile.ZipInfo) -> str:
    return member.filename.replace("\\", "/")


def _is_content(member: zipfile.ZipInfo) -> bool:
    name = _member_name(member)
    return not name.endswith("/") and not _is_litter(name)


def _member(read: Callable[[], bytes], name: str) -> Found:
    try:
        return Found(name, read())
    except _DAMAGE as error:
        return _damaged(name, error)._replace(is_wanted=False)


def _member_data(archive: zipfile.ZipFile, member: zipfile.ZipInfo, allowance: _Allowance) -> bytes:
    """No more is unpacked than the index declares, whatever is really there."""
    if member.flag_bits & 1:
        raise InputError(_("It is locked with a password."))
    if member.compress_type not in _BOUNDED_METHODS:
        raise InputError(_("It is packed in an unusual way. Zip it again with the usual settings."))
    allowance.spend(size=max(member.file_size, member.compress_size))
    with archive.open(member) as file:
        return b"".join(iter(partial(file.read, _MB), b""))


def _damaged(name: str, error: Exception) -> Found:
    fault = str(error) if isinstance(error, InputError) else _("The zip is damaged.")
    return Found(name, fault=fault, is_wanted=True)
