"""Remembers that the hook let something load, so that it can answer again without loading the auditor.

A pass is kept with all that was read to reach it: the skill's files, the places where another skill of that name could
appear, the policy, and AuditSkill's own code. It holds only while every one of them is as it was.
"""

import marshal
import time
from collections.abc import Callable

from auditskill.agents.answers import Objection
from auditskill.support.observations import recording, still_hold
from auditskill.support.sealed import SealedStore
from auditskill.version import __version__

_OURS = __file__  # Two installations may share a state folder.


def unless_passed(question: object, decide: Callable[[], tuple[Objection | None, float]]) -> Objection | None:
    """`question` is all that the decision depends on beside files. `decide` also says until when a pass holds."""
    store, key = SealedStore(), ascii((_OURS, __version__, marshal.version, question))
    if kept := store.get(key):
        until, observations = marshal.loads(kept)
        if time.time() < until and still_hold(observations):
            return None
    with recording(ignored=store.folder) as record:
        objection, until = decide()
    # What changed while it was being audited may not be what the audit saw.
    if not objection and time.time() < until and record.is_whole and still_hold(record.observations):
        store.put(key, marshal.dumps((until, record.observations)))
    return objection
