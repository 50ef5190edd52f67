"""A site's own index of skills, in both versions of the Agent Skills discovery draft."""

import asyncio
import hashlib
from typing import Any
from urllib.parse import quote, urljoin

from auditskill.egress.fetch import StatusError
from auditskill.errors import AuditError
from auditskill.load import targets
from auditskill.load.filetypes import is_archive
from auditskill.load.model import Skill, is_inner_path
from auditskill.remote import sites
from auditskill.remote.registries.feed import Connection, Feed, Listing, entries_of, malformed, text_of
from auditskill.support.sanitize import plain_url

SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"


async def read(address: str, connection: Connection) -> Feed:
    if "/.well-known/" in address:
        return await _read(address if address.endswith(".json") else address.rstrip("/") + "/index.json", connection)
    try:
        return await _read(urljoin(address, "/.well-known/agent-skills/index.json"), connection)
    except StatusError as error:
        if error.status != 404:
            raise
    return await _read(urljoin(address, "/.well-known/skills/index.json"), connection)


async def _read(url: str, connection: Connection) -> Feed:
    index = await connection.json(url)
    schema = index.get("$schema") if isinstance(index, dict) else None
    if schema not in (None, SCHEMA):
        raise AuditError("its index has a schema that is not known")
    listing = _with_digest if schema else _with_files
    return Feed(
        listing(url, entry, connection) if isinstance(entry, dict) else malformed(entry, "the entry is not an object")
        for entry in entries_of(index, "skills")
    )


def _with_digest(index: str, entry: dict[str, Any], connection: Connection) -> Listing:
    if entry.get("type") not in ("skill-md", "archive"):
        return malformed(entry, "the entry has a type that is not known")
    digest, written = text_of(entry.get("digest")), text_of(entry.get("url"))
    try:
        url = urljoin(index, written) if written else None
    except ValueError:
        url = None
    if not (url and digest):
        return malformed(entry, "the entry lacks an address or a digest")

    async def load() -> Skill:
        body = (reply := await connection.fetcher.get(url, connection.limits.skill)).body
        if f"sha256:{hashlib.sha256(body).hexdigest()}" != digest.lower():
            raise AuditError("what was served does not match the digest in the index")
        if is_archive(body) != (entry["type"] == "archive"):
            raise AuditError("what was served is not of the type in the index")
        found = await asyncio.to_thread(targets.from_bytes, plain_url(url), body, connection.limits)
        return targets.only(found).fetched_from(reply.url)

    return Listing(text_of(entry.get("name")), text_of(entry.get("description")), url + digest, load, source_url=url)


def _with_files(index: str, entry: dict[str, Any], connection: Connection) -> Listing:
    if not ((name := text_of(entry.get("name"))) and is_inner_path(name)):
        return malformed(entry, "the entry needs a name")
    folder = urljoin(index, quote(name) + "/")

    async def load() -> Skill:
        return targets.only(await sites.fetch_files(folder, sites.checked_paths(entry.get("files")), *connection))

    return Listing(name, text_of(entry.get("description")), folder, load, source_url=folder + "SKILL.md")
