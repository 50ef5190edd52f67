"""From an address to the skills that are there."""

import asyncio

from auditskill.egress.fetch import Fetcher
from auditskill.egress.guard import FetchError
from auditskill.plain import plain_url
from auditskill.remote import clawhub, github, sites, skills_sh
from auditskill.skill import targets
from auditskill.skill.limits import LOCAL_LIMITS, Limits
from auditskill.skill.model import Skill

DEADLINE = 60


async def fetch_skills(target: str, fetcher: Fetcher, limits: Limits) -> list[Skill]:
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
            body = (await fetcher.get(target, limits.skill)).body
    except TimeoutError as error:
        raise FetchError(f"not fetched within {DEADLINE} s") from error
    return await asyncio.to_thread(targets.from_bytes, source, body, limits, source.rpartition("/")[2])


def download(target: str) -> list[Skill]:
    return asyncio.run(fetch_skills(target, Fetcher(), LOCAL_LIMITS))
