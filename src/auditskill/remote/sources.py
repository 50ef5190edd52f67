"""From an address to the skills that are there."""

import asyncio
import os
import posixpath
from urllib.parse import urlsplit

from auditskill.egress.fetch import Fetcher
from auditskill.egress.guard import FetchError
from auditskill.load import targets
from auditskill.load.limits import LOCAL_LIMITS, Limits
from auditskill.load.model import Skill
from auditskill.remote import clawhub, github, sites, skills_sh
from auditskill.support.sanitize import checksum, plain_url
from auditskill.support.state_folder import expanded

DEADLINE = 60


async def fetch_skills(target: str, fetcher: Fetcher, limits: Limits) -> list[Skill]:
    return [each.fetched_from(target, identity_of(target, each)) for each in await _fetch(target, fetcher, limits)]


async def _fetch(target: str, fetcher: Fetcher, limits: Limits) -> list[Skill]:
    source = plain_url(target)
    try:
        async with asyncio.timeout(DEADLINE):
            if place := github.parse(target):
                return await github.fetch_skills(source, place, fetcher, limits)
            if release := clawhub.parse(target):
                return await clawhub.fetch_skills(source, release, fetcher, limits)
            if page := skills_sh.parse(target):
                return await skills_sh.fetch_skills(source, page, fetcher, limits)
            if listed := await sites.fetch_skills(target, fetcher, limits):
                return listed
            reply = await fetcher.get(target, limits.skill)
    except TimeoutError as error:
        raise FetchError(f"not fetched within {DEADLINE} s") from error
    found = await asyncio.to_thread(targets.from_bytes, source, reply.body, limits, source.partition("//")[2])
    return [skill.fetched_from(reply.url) for skill in found]


def download(target: str) -> list[Skill]:
    return asyncio.run(fetch_skills(target, Fetcher(), LOCAL_LIMITS))


def identity_of(target: str, skill: Skill) -> str:
    """An identifier of a skill's source, the same for all its versions and different for every other source."""
    if target == "-":
        return f"text with no address, {skill.bundle_hash}"
    if not targets.is_remote(target):
        return os.path.realpath(skill.path or expanded(target))
    if place := github.parse(target):
        # The ref is left out. Where a URL does not say where that ends, the shortest is assumed.
        path = posixpath.join(place.readings[0][1], skill.folder).removesuffix(skill.entry)
        return f"github:{place.repository.lower()}/{path}".rstrip("/")
    if release := clawhub.parse(target):
        return release._replace(version=None).target
    # A query can tell two skills apart, and can hold a token, so only its checksum is kept.
    query = urlsplit(target).query
    return plain_url(target) + f"?{checksum(query)}" * bool(query)
