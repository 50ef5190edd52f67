"""Zip, tar and single compressed files, unpacked in memory within a budget."""

import bz2
import gzip
import io
import lzma
import posixpath
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, NamedTuple

from auditskill.skill.intake import Item, take
from auditskill.skill.limits import MAX_FILE_BYTES, MAX_FILES, Budget, OverBudgetError
from auditskill.skill.model import DEAD_LINK, LINK_TO_PYTHON, Contents, is_link_to_python, reason_for_link

_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    OSError,
    EOFError,
    ValueError,
    struct.error,
)
_DECOMPRESSORS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZ": bz2.open,
    b"\xfd7": lzma.open,
}
_TAR_OVERHEAD = 2048 * MAX_FILES
_MAX_MEMBERS = 8 * MAX_FILES
_DESCRIPTOR = 24  # The most bytes that may follow the data of a zip's entry
UNLISTED = "(unlisted bytes)"


class UnreadableArchiveError(Exception):
    """The archive as a whole cannot be listed."""


class _Member(NamedTuple):
    name: str
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None
    link: str | None = None
    problem: str | None = None


def unpack(
    data: bytes, budget: Budget, name: str = "content", wanted: Callable[[str], bool] = bool, *, container: str = ""
) -> Contents:
    """Raise OverBudgetError or UnreadableArchiveError. `name` is for a compressed file that holds no names.

    `container` is the archive's own path, where it lies within a skill.
    """
    contents, items, links = Contents(), dict[str, Item](), dict[str, str]()
    loose: list[bytes] = []
    try:
        for count, member in enumerate(_members(data, budget, name, loose)):
            path = posixpath.normpath(member.name.replace("\\", "/"))
            if count > _MAX_MEMBERS:
                raise OverBudgetError(f"more than {MAX_FILES:,} files")
            if not wanted(path):
                continue
            if problem := member.problem or _problem(path, items):
                budget.spend(0)
                contents.unread[path] = problem
            elif member.link is not None:
                links[path] = posixpath.normpath(member.link)
            elif member.open:
                items[path] = Item(member.size, member.open)
        _follow(links, items, contents)
        twice = {path: contents.unread.pop(path) for path in items.keys() & contents.unread.keys()}
        take(items, contents, budget, container=container)
        contents.unread |= twice
    except (*_DAMAGE, NotImplementedError, OverflowError, RecursionError) as error:
        raise UnreadableArchiveError("a damaged archive, or a kind that is not supported") from error
    contents.loose = b"\0".join(loose)
    return contents


def _follow(links: dict[str, str], items: dict[str, Item], contents: Contents) -> None:
    folders = {folder for path in items for folder in _above(path)} if links else set()
    for path, target in links.items():
        for _ in range(8):
            target = links.get(target, target)
        if target in items and path not in items:
            items[path] = items[target]._replace(is_link=True)
        elif _escapes(target):
            is_python = is_link_to_python(path, target)
            contents.unread[path] = LINK_TO_PYTHON if is_python else reason_for_link(path, target)
        elif path in items or target in links or any(folder in links for folder in _above(target)):
            contents.unread[path] = "a link to something other than a file"
        elif target not in folders:
            contents.unread[path] = DEAD_LINK
        elif not _leads_inward(path, target):
            contents.unread[path] = "a link to a folder"


def _above(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


def _leads_inward(path: str, target: str) -> bool:
    """Then its files belong to the same skill, and are read under their real names."""
    modules, found, _ = path.partition("node_modules/")
    return target.startswith(modules + found if found else posixpath.dirname(path) + "/")


def _escapes(path: str) -> bool:
    return path.startswith(("/", "../")) or path in (".", "..") or path[1:3] == ":/"


def _problem(path: str, items: dict[str, Item]) -> str | None:
    if _escapes(path):
        return "an entry that would unpack outside the archive"
    return "two entries share this name" if path in items else None


def _members(data: bytes, budget: Budget, name: str, loose: list[bytes]) -> Iterator[_Member]:
    """`loose` gets the bytes that are in no member."""
    if data.startswith(b"PK"):
        return _zip_members(data, loose)
    if decompressor := _DECOMPRESSORS.get(data[:2]):
        loose.append(data)
        # Inflated here, not by tarfile, which would follow a forged header size without bound.
        allowed = max(budget.bytes, 0) + _TAR_OVERHEAD + MAX_FILE_BYTES
        data = decompressor(io.BytesIO(data)).read(allowed + 1)
        if len(data) > allowed:
            budget.spend(len(data))
    if data[257:262] == b"ustar":
        return _tar_members(data, loose)
    return iter([_Member(name, len(data), partial(io.BytesIO, data))])


def _zip_members(data: bytes, loose: list[bytes]) -> Iterator[_Member]:
    if data.count(b"PK\x01\x02") > _MAX_MEMBERS:
        raise OverBudgetError(f"more than {MAX_FILES:,} files")
    archive = zipfile.ZipFile(io.BytesIO(data))
    done, has_gaps = 0, False
    for info in sorted(archive.infolist(), key=lambda info: info.header_offset):
        start = info.header_offset + 30 + sum(struct.unpack_from("<HH", data, info.header_offset + 26))
        has_gaps |= not 0 <= info.header_offset - done <= _DESCRIPTOR
        is_stored = info.compress_type == zipfile.ZIP_STORED and info.compress_size == info.file_size
        loose.append(data[done : start if is_stored or has_gaps else start + info.compress_size])
        done = max(done, start + info.compress_size)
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
    loose.append(data[done:])
    after = data[data.rindex(b"PK\x05\x06") + 22 + len(archive.comment) :]
    if has_gaps or archive.start_dir - done > _DESCRIPTOR or after.strip(b"\0\r\n"):
        yield _Member(UNLISTED, problem="bytes that the archive does not list, before, between or after its entries")


def _tar_members(data: bytes, loose: list[bytes]) -> Iterator[_Member]:
    archive, done = tarfile.TarFile(fileobj=io.BytesIO(data), ignore_zeros=True), 0
    for info in archive:
        if info.isfile():
            loose.append(data[done : info.offset_data])
            done = info.offset_data + info.size
            yield _Member(info.name, info.size, partial(_open_in_tar, archive, info))
        elif info.issym():
            yield _Member(info.name, link=posixpath.join(posixpath.dirname(info.name), info.linkname))
        elif info.islnk():
            yield _Member(info.name, link=info.linkname)
        elif not info.isdir():
            yield _Member(info.name, problem="not a regular file")
    loose.append(data[done:])


def _open_in_tar(archive: tarfile.TarFile, info: tarfile.TarInfo) -> IO[bytes]:
    return archive.extractfile(info) or io.BytesIO()
