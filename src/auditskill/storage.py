"""Files that hold the operator's state. They are read as people save them, and replaced whole or not at all."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
import webencodings

from auditskill.errors import AuditError
from auditskill.plain import visible

Stored = TypeVar("Stored")


def decode_text(data: bytes) -> str:
    text: str = webencodings.decode(data, "utf-8")[0]
    return text


def read_text(path: Path, what: str) -> str:
    try:
        return decode_text(path.read_bytes())
    except OSError as error:
        raise AuditError(f"{what} {path}: {error.strerror}") from error


def read_as(path: Path, what: str, shape: type[Stored], decode: Callable[..., Stored] = msgspec.json.decode) -> Stored:
    try:
        return decode(read_text(path, what), type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise AuditError(f"{what} {path}: {visible(str(error))}") from error


def write_json(path: Path, value: object, *, private: bool = False) -> None:
    write_text(path, msgspec.json.format(msgspec.json.encode(value)).decode() + "\n", private=private)


def write_text(path: Path, text: str | Iterable[str], *, private: bool = False) -> None:
    """A link is written through, and an existing file keeps its permissions."""
    path = Path(os.path.realpath(path))
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        mode = 0o600 if private else path.stat().st_mode & 0o777 if path.exists() else 0o644
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            partial.chmod(mode)
            file.writelines(chunk.encode() for chunk in ([text] if isinstance(text, str) else text))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise AuditError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if os.path.lexists(partial):
            partial.unlink()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One process at a time may read, change and write what is in `folder`."""
    from filelock import FileLock

    lock = FileLock(folder / ".lock")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except OSError as error:
        raise AuditError(f"cannot write in {folder}: {error.strerror}") from error
    try:
        yield
    finally:
        lock.release()
