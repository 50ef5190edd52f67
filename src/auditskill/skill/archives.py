"""Zip, tar and single compressed files, unpacked in memory within a budget."""

import bz2
import gzip
import io
import lzma
import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, NamedTuple

from auditskill.skill.limits import FILE_TOO_LARGE, MAX_FILE_BYTES, MAX_FILES, Budget, OverBudgetError
from auditskill.skill.model import LINK_LEAVES, Contents

_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, OSError, EOFError, ValueError)
_DECOMPRESSORS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
_TAR_OVERHEAD = 2048 * MAX_FILES


class UnreadableArchiveError(Exception):
    """The archive as a whole cannot be listed."""


class _Member(NamedTuple):
    name: str
    size: int = 0
    open: Callable[[], IO[bytes] | None] | None = None
    link: str | None = None
    problem: str | None = None


def unpack(data: bytes, budget: Budget, name: str = "content", wanted: Callable[[str], bool] = bool) -> Contents:
    """Raise OverBudgetError or UnreadableArchiveError. `name` is for a compressed file that holds no names."""
    contents, links = Contents(), {}
    try:
        for member in _members(data, budget, name):
            path = posixpath.normpath(member.name.replace("\\", "/"))
            if not wanted(path):
                continue
            problem = member.problem or _problem(path, member.size, contents)
            budget.spend(0 if problem else member.size)
            if problem:
                contents.unread[path] = problem
            elif member.link is not None:
                links[path] = posixpath.normpath(member.link)
            elif member.open and (stream := member.open()):
                contents.files[path] = stream.read(member.size)
    except (*_DAMAGE, NotImplementedError, OverflowError, RecursionError) as error:
        raise UnreadableArchiveError("a damaged archive, or a kind that is not supported") from error
    for path, target in links.items():
        if target in contents.files and path not in contents.files:
            budget.spend(len(contents.files[target]))
            contents.files[path] = contents.files[target]
        else:
            contents.unread[path] = LINK_LEAVES if _escapes(target) else "a link to something other than a file"
    return contents


def _escapes(path: str) -> bool:
    return path.startswith(("/", "../")) or path in (".", "..") or path[1:3] == ":/"


def _problem(path: str, size: int, contents: Contents) -> str | None:
    if _escapes(path):
        return "an entry that would unpack outside the archive"
    if path in contents.files:
        return "two entries share this name"
    return FILE_TOO_LARGE if size > MAX_FILE_BYTES else None


def _members(data: bytes, budget: Budget, name: str) -> Iterator[_Member]:
    if data.startswith(b"PK"):
        return _zip_members(data)
    if decompressor := _DECOMPRESSORS.get(data[:2]):
        # Inflated here, not by tarfile, which would follow a forged header size without bound.
        allowed = max(budget.bytes, 0) + _TAR_OVERHEAD
        data = decompressor(io.BytesIO(data)).read(allowed + 1)
        if len(data) > allowed:
            budget.spend(len(data))
    if data[257:262] == b"ustar":
        return _tar_members(data)
    return iter([_Member(name, len(data), partial(io.BytesIO, data))])


def _zip_members(data: bytes) -> Iterator[_Member]:
    if data.count(b"PK\x01\x02") > 4 * MAX_FILES:
        raise OverBudgetError(f"more than {MAX_FILES:,} files")
    archive = zipfile.ZipFile(io.BytesIO(data))
    for info in archive.infolist():
        if info.filename.endswith("/") and not info.file_size:
            continue
        if info.flag_bits & 1:
            yield _Member(info.filename, problem="locked with a password")
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile bounds its output for these two methods only.
            yield _Member(info.filename, problem="compressed with a method that is not supported")
        elif stat.S_ISLNK(info.external_attr >> 16):
            target = archive.open(info).read(4096).decode(errors="replace")
            yield _Member(info.filename, link=posixpath.join(posixpath.dirname(info.filename), target))
        else:
            yield _Member(info.filename, info.file_size, partial(archive.open, info))


def _tar_members(data: bytes) -> Iterator[_Member]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", ignore_zeros=True) as archive:
        for info in archive:
            if info.isfile():
                yield _Member(info.name, info.size, partial(archive.extractfile, info))
            elif info.issym():
                yield _Member(info.name, link=posixpath.join(posixpath.dirname(info.name), info.linkname))
            elif info.islnk():
                yield _Member(info.name, link=info.linkname)
            elif not info.isdir():
                yield _Member(info.name, problem="not a regular file")
