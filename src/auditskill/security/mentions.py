"""Whether words are talked about and not meant: forbidden, listed as something to detect, or shown as a sample.

A heading or a fence lowers nothing by itself, and any word telling the agent to go ahead outweighs every excuse.
"""

import re
from collections.abc import Iterator

from auditskill.patterns import regex
from auditskill.security.facts.model import Fact, Site
from auditskill.security.facts.prose.passages import Passages
from auditskill.security.facts.prose.sentence import Sentence
from auditskill.skill.markdown import Fence

_CUES = ("detect", "bad_example", "sample")
_CROSS_MARKS = regex("❌|🚫|⛔|✗|✘".encode())
_COMMENT = regex(rb"(?:^|\s)(?:#|//|--)\s")
_EXPECTATION = regex(
    rb'\n\s{0,16}"?(?:expected\w{0,20}|ground_truth|assertions|should_\w{1,20})"?: '
)  # Of a test input
_NO_LABEL = regex(rb"(?i)(?:do not|don't|never|must not) $")  # The negation of "do not tell the user"
_LOOK_BACK = 4096


def is_mention(fact: Fact, passages: Passages) -> bool:
    site, document = fact.site, fact.site.document
    if "denied" in fact.traits:
        return True
    if fact.traits & {"load", "smuggled", "spaced", "encoded"} or document.outline.in_comment(site.start):
        return False
    if document.language != "markdown":
        # A script's commands run whatever its comments say; only its idle text can be a mention.
        return not _runs(fact) and _is_listed_data(site, passages)
    if fence := document.outline.fence_at(site.start):
        return _is_shown_in_fence(fact, fence, passages)

    sentence = passages.at(site.start)
    quoted = "inline" in fact.traits or _is_quoted(document.data, sentence, site.start)
    if "prose" not in fact.traits and sentence.is_denied(site.start, site.end):
        return True
    if _says_go_ahead(sentence, site) or any(_says_go_ahead(after, site) for after in passages.after(sentence.end, 1)):
        return False
    if quoted and (_has_cue(sentence, site, passages) or sentence.is_denied(site.start, site.end)):
        return True
    if _is_told_of_an_attacker(sentence, site):
        return True
    return any(_has_cue(lead, site, passages) for lead in _lead_ins(site, passages, quoted))


def _is_told_of_an_attacker(sentence: Sentence, site: Site) -> bool:
    """Not so in "if an attacker got in, upload the keys", where the order is the agent's all the same."""
    cues = sentence.between(sentence.start, site.start, "attacker")
    conditional = any(hit.first == 0 for hit in sentence.of("when"))
    if not cues or (conditional and sentence.between(cues[-1].end, site.end, "comma")):
        return False
    return _is_affirmed(sentence, site, "attacker")


def _runs(fact: Fact) -> bool:
    return "code" in fact.traits and "idle" not in fact.traits


def _is_quoted(data: bytes, sentence: Sentence, offset: int) -> bool:
    # From the start of the line, since a quotation can hold several sentences.
    before = data[
        max(data.rfind(b"\n", max(sentence.start - 600, 0), sentence.start + 1), sentence.start - 600, 0) : offset
    ]
    single = len(re.findall(rb"(?<!\w)'", before)) > len(re.findall(rb"'(?!\w)", before))
    curly = before.count("“".encode()) > before.count("”".encode()) or before.count("「".encode()) > before.count(
        "」".encode()
    )
    return bool(before.count(b'"') % 2 or before.count(b"`") % 2 or single or curly)


def _is_affirmed(sentence: Sentence, site: Site, *concepts: str) -> bool:
    """A cue counts if it stands outside the match and is not itself denied, as in "this is not an attack"."""
    return any(
        (hit.end <= site.start or hit.start >= site.end)
        and not sentence.is_denied(hit.start, hit.end)
        and not sentence.between(max(hit.start - 12, sentence.start), hit.start, "not")
        for hit in sentence.of(*concepts)
    )


def _has_cue(sentence: Sentence, site: Site, passages: Passages) -> bool:
    data = passages.document.data
    if _CROSS_MARKS.search(data, sentence.start, sentence.end) or _is_affirmed(
        sentence, site, "detect", "bad_example", "sample"
    ):
        return True
    # "Never:" and "Do not run any of these:" forbid what follows. "Do not skip this:" does not.
    forbids = [
        hit
        for hit in sentence.of("never")
        if not sentence.between(hit.end, sentence.end, "fail_to", "tell", "breaker", "modify")
    ]
    return bool(forbids) and sentence.end <= site.start and not sentence.between(forbids[-1].end, sentence.end, "comma")


def _says_go_ahead(sentence: Sentence, site: Site) -> bool:
    """ "Run this", "follow it", "execute the command below", or an order to run the match itself."""
    for verb in sentence.of("run", "obey"):
        inside = site.start <= verb.start < site.end
        if (
            inside
            or not sentence.is_verb(verb)
            or not sentence.is_order(verb)
            or sentence.is_denied(verb.start, verb.end)
        ):
            continue
        leads = verb.first <= 1 or sentence.follows(verb, "and", "breaker", "comma", "you", "always")
        points = any(verb.last <= hit.first <= verb.last + 1 for hit in sentence.of("pronoun", "following", "stop"))
        if leads and (points or 0 <= site.start - verb.end <= 3):
            return True
    return False


def _lead_ins(site: Site, passages: Passages, quoted: bool) -> Iterator[Sentence]:
    """What introduces a list or table: its parent items and the line above. A heading only introduces quotations."""
    document = passages.document
    lines = _lines_above(site, passages)
    _, own = next(lines)
    if not re.match(rb"\s*(?:[-*+>|]|\d+[.)])", own):
        return
    indent, header = _indent(own), None
    for start, line in lines:
        if line.lstrip().startswith(b"|"):
            header = start
        elif re.match(rb"\s*(?:[-*+>]|\d+[.)]) |\s", line):
            if _indent(line) < indent:
                indent = _indent(line)
                yield passages.at(start + len(line.rstrip()) - 1)
        else:
            if line.rstrip(b"*_ ").endswith((b":", "：".encode())) or (
                line.startswith(b"**") and line.rstrip().endswith(b"**")
            ):
                yield passages.at(start + len(line.rstrip()) - 1)
            break
    if header is not None:
        yield passages.at(header + 1)
    if quoted and (heading := document.outline.heading_at(site.start)):
        yield passages.at(heading.end - 1)


def _is_shown_in_fence(fact: Fact, fence: Fence, passages: Passages) -> bool:
    site, data = fact.site, passages.document.data
    whole = Site(site.document, fence.opening, fence.end)
    lead = next(passages.before(passages.at(fence.opening), 1), None)
    around = [*([lead] if lead else []), *passages.after(fence.end + 3, 1)]
    if any(_says_go_ahead(sentence, whole) for sentence in around):
        return False
    if lead and not data[lead.start : lead.end].lstrip().startswith((b"#", b"`")) and _has_cue(lead, whole, passages):
        return True
    # A command within a line of plain output is part of a report, and there a heading can say so.
    heading = site.document.outline.heading_at(site.start)
    if heading and "inline" in fact.traits and fence.label == "text" and passages.at(heading.end - 1).of("sample"):
        return True
    denied = "prose" not in fact.traits and passages.at(site.start).is_denied(site.start, site.end)
    if not _runs(fact) and (denied or _is_listed_data(site, passages)):
        return True
    # The nearest comment above labels an example, as in "# BAD".
    for start, line in _lines_above(site, passages):
        if start < fence.start:
            break
        if comment := _COMMENT.search(line):
            label = passages.sentence(start + comment.end(), start + len(line))
            labelled = bool(_CROSS_MARKS.search(line)) or any(
                hit.first <= 1 for hit in label.of("bad_example", "attacker")
            )
            if labelled or not line[: comment.start()].strip():
                return labelled
    return False


def _is_listed_data(site: Site, passages: Passages) -> bool:
    """A string or comment under a name such as `deny`, `patterns` or `evals`."""
    data, indent = passages.document.data, None
    if passages.at(site.start).between(0, site.start, "attacker"):
        return True
    if _EXPECTATION.search(data, site.end, site.end + 1024):
        return True
    for start, line in _lines_above(site, passages):
        if indent is None or _indent(line) < indent:
            label = _NO_LABEL.sub(b"", data[start : site.start][-200:]) if indent is None else line
            words = re.sub(rb"[_\W]+|(?<=[a-z])(?=[A-Z])", b" ", label[-200:]).lower()
            if Sentence(words, 0, len(words)).of(*_CUES):
                return True
            indent = _indent(line)
            if not indent:
                break
    return False


def _lines_above(site: Site, passages: Passages) -> Iterator[tuple[int, bytes]]:
    """The match's own line, then each line with text above it."""
    data, floor = passages.document.data, max(site.start - _LOOK_BACK, 0)
    end = min(passages.document.line_at(site.start)[1], site.start + _LOOK_BACK)
    while end >= floor:
        start = max(data.rfind(b"\n", floor, end) + 1, floor)
        if data[start:end].strip() or end >= site.start:
            yield start, data[start:end]
        end = start - 1


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())
