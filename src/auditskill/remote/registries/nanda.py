"""NANDA Town's feed, and any file shaped like it: every skill at once, inline or by address."""

from auditskill.load import targets
from auditskill.load.model import Skill
from auditskill.remote.registries.feed import (
    Connection,
    Feed,
    Listing,
    digest_of,
    entries_of,
    malformed,
    text_of,
)
from auditskill.remote.sources import fetch_skills

FEED = "https://nandatown.projectnanda.org/api/skills"


def parse(feed: object, connection: Connection) -> Feed:
    return Feed(_listing(entry, connection) for entry in entries_of(feed, "skills"))


def _listing(entry: object, connection: Connection) -> Listing:
    if not isinstance(entry, dict):
        return malformed(entry, "the entry is not an object")
    content, url = entry.get("content"), text_of(entry.get("source_url"))
    inline = content if isinstance(content, str) and content.strip() else None
    if not (inline or url):
        return malformed(entry, "the entry has neither content nor an address")

    async def load() -> Skill:
        if inline:
            return targets.from_text("the registry's own copy", inline, connection.limits)
        return targets.only(await fetch_skills(url or "", *connection))

    return Listing(
        name=text_of(entry.get("name")),
        description=text_of(entry.get("description")),
        identity=digest_of(inline or (url or "").partition("#")[0].rstrip("/")),
        load=load,
        author=text_of(entry.get("author")),
        # The verdict covers only the inline text, so it must not appear to cover an address beside it.
        source_url=None if inline else url,
        tags=text_of(entry.get("tags")),
        created=text_of(entry.get("created_at")),
    )
