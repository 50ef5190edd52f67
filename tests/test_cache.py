"""What is skipped to save time changes no result."""

import json
import os
import shutil
import zlib
from pathlib import Path

import pytest
from support import HEAD, ORDER, THEFT, json_of, run, write_skill

from auditskill.catalogue import data
from auditskill.load import targets
from auditskill.load.model import Skill
from auditskill.load.targets import read_one
from auditskill.policy import Policy, load_policy
from auditskill.runner import cache
from auditskill.runner.cache import MemoryCache
from auditskill.runner.runner import Runner
from auditskill.support import sealed
from auditskill.support.workers import Workers

CALL = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Skill", "tool_input": {"skill": "notes"}})


@pytest.fixture
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_skill(Path.home() / ".claude/skills/notes", files={"a.sh": "#" * len(THEFT)})


@pytest.fixture
def audits(monkeypatch):
    done, original = [], Workers.run
    monkeypatch.setattr(Workers, "run", lambda *arguments: done.append(1) or original(*arguments))
    return done


def is_denied():
    return "deny" in run("hook", "claude", input=CALL).stdout


def test_unchanged_bytes_are_audited_once(notes, audits):
    first = json_of("installed")
    assert (is_denied(), json_of("installed"), len(audits)) == (False, first, 1)


def test_a_change_of_the_same_size_and_time_is_seen(notes):
    assert not is_denied()
    before = (notes / "a.sh").stat()
    (notes / "a.sh").write_text(THEFT)
    os.utime(notes / "a.sh", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert is_denied()


def test_a_change_of_policy_pack_or_engine_is_seen(notes, empty_home, audits, monkeypatch):
    (empty_home / "pack").mkdir()
    rules = (Path(__file__).parent / "stored/home/pack/house.yaml").read_text()
    changes = [("pack/a.yaml", rules), ("policy.toml", 'rule_packs = [{path = "pack"}]'), ("pack/a.yaml", rules + "\n")]
    for name, text in changes:
        (empty_home / name).write_text(text)
        is_denied()
    monkeypatch.setattr(cache, "engine_stamp", lambda: "another")
    run("installed")
    assert len(audits) == 4


@pytest.mark.parametrize(
    "damage", [lambda kept: b"", lambda kept: kept[:-9], lambda kept: kept[:32] + zlib.compress(b"{}")]
)
def test_a_damaged_entry_is_a_miss(notes, empty_home, damage):
    write_skill(notes, ORDER)
    assert is_denied()
    (entry,) = empty_home.glob("cache/*/*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert is_denied()


def test_a_cache_that_cannot_be_written_is_no_error(notes, empty_home):
    (empty_home / "cache").write_text("")
    assert not is_denied()


def test_a_plain_audit_writes_nothing(notes, empty_home):
    run("audit", notes)
    assert list(empty_home.iterdir()) == []


def test_the_cache_is_bounded(empty_home, monkeypatch):
    monkeypatch.setattr(sealed, "_name_of", str)  # So that all go on one shelf
    store = sealed.SealedStore()
    for number in range(200):
        store.put(f"00{number}", bytes(2000))
    assert store.get("00199") and not store.get("000")
    assert sum(path.stat().st_size for path in empty_home.glob("cache/00/*")) <= sealed.SHELF_BYTES


def test_what_no_hash_covers_is_still_part_of_the_key():
    plain = Skill("a", "SKILL.md", {"SKILL.md": HEAD.encode()})
    assert Skill("b", "SKILL.md", plain.files).identity == plain.identity
    assert Skill("a", "SKILL.md", plain.files, incidental={".git/config": b""}).identity != plain.identity


def test_compiled_tables_say_what_their_sources_say():
    for path in data.ROOT.rglob("*.yaml"):
        assert data.packaged(path.relative_to(data.ROOT).as_posix()) == data.load_yaml(path.read_bytes())


def test_copies_within_a_batch_are_audited_once(tmp_path):
    copies = [targets.read_one(str(write_skill(tmp_path / agent / "notes", ORDER))) for agent in "ab"]
    with Runner(Policy(), MemoryCache()) as runner:
        reports = list(map(runner.audit, copies))
    assert (runner.misses, [report.source for report in reports]) == (1, [skill.source for skill in copies])


@pytest.fixture
def pack(empty_home):
    (empty_home / "pack").mkdir()
    (empty_home / "policy.toml").write_text('rule_packs = [{path = "pack"}]')
    return Path(shutil.copy(Path(__file__).parent / "stored/home/pack/house.yaml", empty_home / "pack"))


def test_a_warm_cache_does_not_hide_a_broken_pack(notes, pack):
    assert not is_denied()
    pack.with_name("b.yaml").symlink_to("nowhere")
    assert is_denied()


def test_what_an_edited_pack_found_is_not_kept_for_the_pack_as_it_was(notes, pack):
    policy, skill, rules = load_policy(), read_one(str(notes)), pack.read_text()
    with Runner(policy, cache.DiskCache(policy), fork=False) as runner:
        pack.write_text(rules + "\n")
        edited = runner.audit(skill)
    pack.write_text(rules)
    with Runner(policy, cache.DiskCache(policy), fork=False) as runner:
        assert runner.audit(skill).ruleset_hash != edited.ruleset_hash
