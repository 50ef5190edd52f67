"""What the engine found in a skill, before a policy's acceptances and limits apply. This is what the cache holds."""

from typing import Literal, NamedTuple

import msgspec

from auditskill.report import Finding, Needs, Record, Report, Rider

MAX_LISTED = 20  # Findings of one rule in a report
MAX_COMPLETE = 5_000
LimitKey = Literal[
    "allowed_hosts", "denied_capabilities", "denied_packages", "denied_skills", "max_tokens", "require_certificate"
]


class Options(NamedTuple):
    model: str | None = None
    evidence: bool = False
    complete: bool = False  # No list is cut short.
    with_needs: bool = False
    with_exposures: bool = False
    every_finding: bool = False
    older: tuple[Rider, ...] = ()  # Accepted fingerprints, to be tried in the form that earlier releases gave them


class Found(Record, frozen=True):
    """A finding, with all that decides whether an acceptance covers it."""

    finding: Finding
    paths: tuple[str, ...]  # Of every file that takes part in it
    aliases: tuple[str, ...] = ()  # Further fingerprints that accept it
    is_worded: bool = False  # It is in a sentence, so an earlier release gave it another fingerprint.


class Subject(Record, frozen=True):
    """Something that the limit `key` could rule out: a host, a capability, a package or the skill itself."""

    key: LimitKey
    name: str = ""
    shown: str = ""  # The name in a form that is safe to show
    addresses: tuple[str, ...] = ()  # Of a host, each as `host/owner`
    ecosystem: str = ""


class Exposure(Record, frozen=True):
    """The findings that a skill gets if the policy rules out `subject`."""

    subject: Subject
    found: tuple[Found, ...]
    omitted: int = 0


class Examination(Record, frozen=True):
    report: Report  # Without findings. Its `ruleset_hash` does not yet cover the policy.
    found: tuple[Found, ...]
    summaries: dict[str, str]  # Of each rule that is named here
    packs_digest: str  # Of the rule packs, as the engine read them
    # Most policies set no limits, so these stay in JSON until one does.
    encoded_exposures: str = "[]"
    needs: Needs | None = None

    @property
    def exposures(self) -> list[Exposure]:
        return msgspec.json.decode(self.encoded_exposures, type=list[Exposure])
