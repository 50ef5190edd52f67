"""A snapshot of OSV's advisories: one file of sorted lines, searched where it lies.

Its first line is JSON that says what it is. Each other line is an ecosystem, a name and an `_Affected`, parted by tabs.
"""

import hashlib
import mmap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from auditskill.errors import AuditError
from auditskill.home import in_home
from auditskill.knowledge.packages import Requirement, canonical_name
from auditskill.patterns import regex
from auditskill.report import Advisories
from auditskill.storage import write_text

ECOSYSTEMS = ("PyPI", "npm")
_FILE = "advisories.txt"
_PLAIN = regex(r"[\w.+!:@/-]{1,214}")
_EMBEDDED_MALWARE = "CWE-506"


class Advisory(NamedTuple):
    id: str
    is_malicious: bool
    fixed: str | None


class Heading(msgspec.Struct):
    version: Literal[1]
    date: str  # Of its newest record
    digest: str
    records: int
    damaged: int = 0  # Files that could not be read as records


class _Affected(msgspec.Struct, array_like=True):
    id: str
    is_malicious: bool
    versions: list[str]
    ranges: list[list[dict[str, str]]]


class Snapshot:
    def __init__(self, lines: mmap.mmap) -> None:
        self._lines = lines
        self._start = lines.find(b"\n") + 1
        self.heading = msgspec.json.decode(lines[: self._start], type=Heading)
        self.about = Advisories(self.heading.date, self.heading.digest)

    def applying_to(self, wanted: Requirement) -> list[Advisory]:
        """The newest first. Without a version, only a package that is malicious in all of them."""
        found: dict[str, Advisory] = {}
        for affected in self._about(f"{wanted.ecosystem}\t{wanted.name}\t".encode()):
            is_any = [{"introduced": "0"}] in affected.ranges
            spans = [span for events in affected.ranges if wanted.version and (span := _span_holding(events, wanted))]
            if spans or wanted.version in affected.versions or (is_any and affected.is_malicious):
                fixed = next(filter(None, (span.get("fixed") for span in spans)), None)
                found[affected.id] = Advisory(affected.id, affected.is_malicious, fixed)
        return sorted(found.values(), reverse=True)

    def _about(self, key: bytes) -> Iterator[_Affected]:
        lines, low, high = self._lines, self._start, len(self._lines)
        while low < high:
            start = lines.rfind(b"\n", 0, (low + high) // 2) + 1
            low, high = (
                (lines.find(b"\n", start) + 1 or high, high) if lines[start : start + len(key)] < key else (low, start)
            )
        while lines[low : low + len(key)] == key:
            end = lines.find(b"\n", low)
            yield msgspec.json.decode(lines[low + len(key) : end], type=_Affected)
            low = end + 1


def _span_holding(events: list[dict[str, str]], wanted: Requirement) -> dict[str, str] | None:
    """As OSV evaluates a range. What the ecosystem's own library cannot parse is in none."""
    parse = _parser(wanted.ecosystem)
    with suppress(ValueError, TypeError):
        version = parse(wanted.version or "")
        bounds = [
            (kind, text) for event in events for kind, text in event.items() if (kind, text) != ("introduced", "0")
        ]
        is_open = {"introduced": "0"} in events
        for kind, text in sorted(bounds, key=lambda bound: (parse(bound[1]), bound[0] != "fixed")):
            if version < parse(text) or (kind == "last_affected" and not parse(text) < version):
                return {kind: text} if is_open else None
            is_open = kind == "introduced"
        return {"introduced": "0"} if is_open else None
    return None


def _parser(ecosystem: str) -> Callable[[str], Any]:
    if ecosystem == "PyPI":
        from packaging.version import Version

        return Version
    from functools import cmp_to_key

    import nodesemver

    return cmp_to_key(lambda first, second: nodesemver.compare(first, second, loose=True))


@contextmanager
def open_snapshot() -> Iterator[Snapshot | None]:
    try:
        with open(in_home(_FILE), "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as lines:  # noqa: PTH123
            yield Snapshot(lines)
    except (FileNotFoundError, NotADirectoryError):
        yield None
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise AuditError("the snapshot of advisories cannot be read; run `auditskill advisories update`") from error


def snapshot_in_use() -> Heading | None:
    with open_snapshot() as snapshot:
        return snapshot.heading if snapshot else None


def write_snapshot(records: Iterable[bytes]) -> Heading:
    """From OSV's JSON records. The old snapshot stays until the new one is whole."""
    lines, ids, newest = set[str](), set[str](), ""
    damaged = 0
    for data in records:
        try:
            record = msgspec.json.decode(data)
            if not record.get("withdrawn") and _PLAIN.fullmatch(record["id"]) and (own := list(_lines_of(record))):
                lines.update(own)
                ids.add(record["id"])
                newest = max(newest, "".join(_PLAIN.findall(record.get("modified", "")))[:10])
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError, msgspec.DecodeError):
            damaged += 1
    if not lines:
        raise AuditError(f"no OSV record for {' or '.join(ECOSYSTEMS)} was found, so the snapshot was left as it was")
    ordered = sorted(lines, key=str.encode)
    heading = Heading(1, newest, "sha256:" + hashlib.sha256("".join(ordered).encode()).hexdigest(), len(ids), damaged)
    write_text(Path(in_home(_FILE)), [msgspec.json.encode(heading).decode() + "\n", *ordered])
    return heading


def _lines_of(record: dict[str, Any]) -> Iterator[str]:
    is_malicious = any(name.startswith("MAL-") for name in (record["id"], *(record.get("aliases") or ())))
    is_malicious |= _EMBEDDED_MALWARE in ((record.get("database_specific") or {}).get("cwe_ids") or ())
    for each in record.get("affected") or ():
        ecosystem, name = each.get("package", {}).get("ecosystem"), each.get("package", {}).get("name", "")
        if ecosystem in ECOSYSTEMS and _PLAIN.fullmatch(name):
            ranges = [listed["events"] for listed in each.get("ranges") or () if listed["type"] != "GIT"]
            ranges = [[event for event in events if all(map(_PLAIN.fullmatch, event.values()))] for events in ranges]
            affected = msgspec.convert([record["id"], is_malicious, each.get("versions") or [], ranges], _Affected)
            yield f"{ecosystem}\t{canonical_name(ecosystem, name)}\t{msgspec.json.encode(affected).decode()}\n"
