"""A skill that turns out to be bad can be banned, and its certificate taken back."""

import json
import shlex
import subprocess
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from support import HEAD, ORDER, json_of, named, run, write_skill, zipped

from auditskill import audit
from auditskill.judge.limits import denial_among
from auditskill.load.origins import comparable
from auditskill.policy import Policy
from auditskill.service.app import create_app

CALL = json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Skill", "tool_input": {"skill": "notes"}})
FAILS = "FAILS_BASIC_AUDIT"
REASON = "Its installer was taken over"


@pytest.fixture
def deny(empty_home):
    return lambda *entries, more="": (empty_home / "policy.toml").write_text(
        f"denied_skills = {json.dumps(entries)}\n{more}"
    )


@pytest.fixture
def notes(project):
    return write_skill(project / ".claude/skills/notes", files={"a.txt": "More."})


ENTRIES = {
    "its bundle": lambda report: report.bundle_hash,
    "its document": lambda report: "sha256:" + report.skill_hash[7:].upper(),
    "its name": lambda _: "name:Note-Digest",
    "its folder's name": lambda _: "name:not?s",
    "its path": lambda _: "source:*/.claude/skills",
}


@pytest.mark.parametrize("entry", ENTRIES.values(), ids=ENTRIES)
def test_a_denial_binds_every_command_and_the_library(entry, notes, deny):
    run("lock", notes)
    assert run("hook", "claude", input=CALL).stdout == ""
    deny(entry(audit(notes)))
    assert (audit(notes).verdict, json_of("installed")["skills"][0]["verdict"]) == (FAILS, FAILS)
    assert "`denied_skills` lists" in run("hook", "claude", input=CALL).stdout
    commands = (
        ["audit", notes, "--fail-on", "fail"],
        ["check"],
        ["permit", notes],
        ["add", notes, "--global", "--yes"],
    )
    assert [run(*command).exit_code for command in commands] == [1] * 4


def test_nothing_lifts_a_denial(notes, deny, empty_home):
    deny("name:note-digest", more='severity = {SEC-071 = "low"}')
    (finding,) = audit(notes).security.findings
    assert "stays blocked" in run("accept", "--all", notes, "--reason", "Please").stderr
    run("accept", finding.fingerprint, "--reason", "Please")
    assert "no acceptance lifts" in run("accept", "--folder", notes, "--reason", "Please").stderr
    with (empty_home / "policy.toml").open("a") as policy:
        policy.write(f'[[accept]]\nreason = "By hand"\nfolder = "."\ndigest = "{audit(notes).bundle_hash}"\n')
    assert audit(notes).verdict == FAILS


def test_a_baseline_does_not_hide_a_denial(notes, deny, project):
    (project / ".git").rmdir()
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@example.test commit -qm a"):
        subprocess.run(["git", *command.split()], check=True)
    assert run("audit", ".", "--base", "HEAD").exit_code == 0
    deny("name:note-digest")
    assert run("audit", ".", "--base", "HEAD").exit_code == 1


def test_denials_add_up_across_policies(notes, tmp_path, monkeypatch):
    for name in "abc":
        (tmp_path / f"{name}.toml").write_text(f'denied_skills = ["name:{name}"]')
    monkeypatch.setenv("AUDITSKILL_SYSTEM_POLICY", str(tmp_path / "a.toml"))
    shown = json.loads(run("policy", "show", "--policy", tmp_path / "b.toml", "--policy", tmp_path / "c.toml").stdout)
    assert shown["denied_skills"] == ["name:a", "name:b", "name:c"]


@pytest.mark.parametrize("entry", ["notes", "sha256:abc", "name:", "url:a.test"])
def test_a_mistaken_entry_is_an_error(entry, notes, deny):
    deny(entry)
    assert "`denied_skills`: write" in run("audit", notes).stderr


@pytest.mark.parametrize(
    "source",
    [
        "github:Acme/skills/pdf@v1",
        "https://github.com/acme/skills/tree/main/pdf",
        "git@github.com:acme/skills.git/pdf",
        "https://token@www.github.com/acme/skills/pdf/?tab=readme",
        "ssh://git@ssh.github.com:443/acme/skills.git/pdf",
        "https://raw.githubusercontent.com/acme/skills/refs/heads/main/pdf",
        "https://github.com./other/../acme//%73kills/pdf",
    ],
)
def test_one_source_has_one_spelling(source):
    assert comparable(source) == "github:acme/skills/pdf"


def test_a_source_is_denied_as_it_is_fetched_and_after_it_was_installed(internet, project, deny):
    internet.routes["/team/notes.zip"] = zipped({"notes/SKILL.md": named("notes")})
    assert run("add", "https://skills.example/team/notes.zip").exit_code == 0
    for entry, status in (("source:skills.example/tea", 0), ("source:https://*.example/team", 1)):
        deny(entry)
        assert [
            run(*each).exit_code for each in (["installed"], ["audit", "https://skills.example/team/notes.zip"])
        ] == [status] * 2


def test_a_clone_and_a_plugin_are_known_by_where_they_came_from(home, project, deny):
    write_skill(
        home / ".claude/skills/cloned", files={".git/config": '[remote "origin"]\nurl = git@github.com:acme/one.git'}
    )
    write_skill(home / ".claude/plugins/cache/team/kit/1.0/skills/a")
    known = {"team": {"source": {"source": "github", "repo": "acme/market"}}}
    (home / ".claude/plugins/known_marketplaces.json").write_text(json.dumps(known))
    for entry, names in (
        ("source:github:acme/one", {"cloned"}),
        ("source:github.com/acme/market", {"kit", "kit:note-digest"}),
    ):
        deny(entry)
        assert {each["name"] for each in json_of("installed", "--blocked", "--agent", "claude")["skills"]} == names


def test_the_service_denies_a_source_and_not_the_same_bytes_from_elsewhere(internet, deny):
    deny("source:api.example")
    with TestClient(create_app()) as client:
        for host, verdict in (("skills", "PASS_BASIC_AUDIT"), ("api", FAILS), ("skills", "PASS_BASIC_AUDIT")):
            url, internet.routes["/a.zip"] = f"https://{host}.example/a.zip", zipped({"SKILL.md": HEAD})
            assert client.post("/audit", json={"skill_url": url}).json()["verdict"] == verdict


def certified(target, file="report.json", form="json"):
    run("audit", target, "--certify", "--format", form, "--output", file)
    return file


def test_one_certificate_is_revoked_here_and_for_whoever_has_the_keys(notes, monkeypatch, tmp_path):
    first, second = certified(notes), certified(notes, "second.json")
    assert run("revoke", first, "--reason", REASON).exit_code == 0
    assert REASON in run("keys", "list").stdout
    Path("keys.json").write_text(run("keys", "list", "--format", "json").stdout)
    monkeypatch.setenv("AUDITSKILL_HOME", str(tmp_path / "another machine"))
    told = run("verify", first, "--keys", "keys.json", "--badge", "badge.svg")
    assert (told.exit_code, REASON in told.stdout, ">revoked<" in Path("badge.svg").read_text()) == (1, True, True)
    assert run("verify", second, "--keys", "keys.json", "--badge", "badge.svg").exit_code == 0
    assert ">passed, until 2" in Path("badge.svg").read_text()
    published = json.loads(Path("keys.json").read_text())
    published["revocations"]["certificates"] = []
    Path("keys.json").write_text(json.dumps(published))
    assert "was altered" in run("verify", first, "--keys", "keys.json").stderr


def test_the_service_its_badge_and_its_keys_tell_of_a_revocation(monkeypatch):
    monkeypatch.setattr("auditskill.service.certifier._KEY_SECONDS", 0)
    with TestClient(create_app()) as client:
        certificate = client.post("/audit", json={"skill_md": HEAD}).json()["certificate"]
        run("revoke", seal := certificate["certificate_id"], "--reason", "<b>Stolen</b>")
        result = client.post("/verify", json={"certificate": certificate}).json()
        assert (result["status"], result["revocation"]["reason"]) == ("revoked", "<b>Stolen</b>")
        assert ">revoked<" in client.get(f"/badge/{seal}.svg").text
        assert "&lt;b&gt;Stolen" in client.get(f"/ui/certificate/{seal}").text
        assert (
            client.get("/.well-known/auditskill-keys").json()["revocations"]["certificates"][0]["certificate_id"]
            == seal
        )
        assert client.post("/audit", json={"skill_md": HEAD}).json()["certificate_id"] != seal


def test_a_revoked_certificate_no_longer_satisfies_a_policy_and_a_denied_one_is_not_valid(notes, deny, empty_home):
    report = certified(notes)
    key = json_of("keys", "list")["keys"][0]["public_key"]
    (empty_home / "policy.toml").write_text(f'require_certificate = ["{key}"]')
    assert run("add", notes, "--global", "--certificate", report).exit_code == 0
    assert run("installed", "--agent", "claude").exit_code == 0
    run("revoke", report, "--reason", REASON)
    assert run("installed", "--agent", "claude").exit_code == 1
    deny(audit(notes).bundle_hash)
    assert json_of("verify", certified(notes))["status"] == "denied"


@pytest.mark.parametrize("form", ["json", "jsonl"])
def test_one_plugin_or_skill_is_verified_from_a_batch(form, project):
    for name in ("one", "two"):
        files = {
            ".claude-plugin/plugin.json": json.dumps({"name": name}),
            "skills/a/SKILL.md": named(f"{name}-a"),
            "skills/b/SKILL.md": named(f"{name}-b"),
        }
        for path, text in files.items():
            (project / "all" / name / path).parent.mkdir(parents=True, exist_ok=True)
            (project / "all" / name / path).write_text(text)
    batch = certified("all", form=form)

    def status(target):
        return run("verify", batch, "--skill", target).exit_code

    assert [status(each) for each in ("all", "all/two", "all/two/skills/a", write_skill(project / "other"))] == [
        0,
        0,
        0,
        1,
    ]
    (project / "all/two/skills/b/SKILL.md").write_text(HEAD + ORDER)
    assert [status(each) for each in ("all/one", "all/two")] == [0, 1]
    (project / "all/two/skills/b/SKILL.md").unlink()
    (project / "all/two/skills/b").rmdir()
    assert status("all/two") == 1


def test_a_registry_is_a_source_of_what_was_installed_from_it(internet, project, deny):
    internet.routes["/feed"] = {"skills": [{"name": "notes", "content": HEAD}]}
    (result,) = json_of("discover", "--registry", "https://skills.example/feed")["results"]
    assert run(*shlex.split(result["add_command"])[1:]).exit_code == 0
    deny("source:skills.example")
    assert run("installed").exit_code == 1


def test_a_ban_below_a_table_is_told_where_it_belongs(notes, empty_home):
    run("accept", "0123456789abcdef", "--reason", "Ours")
    with (empty_home / "policy.toml").open("a") as policy:
        policy.write('denied_skills = ["name:notes"]\n')
    assert "move `denied_skills` above the first" in run("audit", notes).stderr


@pytest.mark.parametrize(
    ("entry", "source", "is_denied"),
    [
        ("https://git.example/team/skills", "git@git.example:team/skills.git", True),
        ("git@git.example:team/skills.git", "https://git.example/team/skills/pdf", True),
        ("git.example/team", "ssh://git@git.example:2222/team/skills.git", True),
        ("https://api.example/bad", "https://api.example.:443/x/../bad/SKILL.md", True),
        ("github:acme/skills", "https://codeload.github.com/acme/skills/zip/refs/heads/main", True),
        ("github:acme", "https://api.github.com/repos/acme/skills/tarball", True),
        ("clawhub:acme", "clawhub:acme/notes@1.0", True),
        ("https://api.example/bad", "https://api.example/bad/../good/SKILL.md", False),
        ("github:acme/skills", "https://github.com.example/acme/skills", False),
        ("github:acme/skills", "git@github.com:acme/skills-two.git", False),
    ],
)
def test_a_source_is_denied_in_any_spelling(entry, source, is_denied):
    policy = Policy(denied_skills=(f"source:{entry}",))
    assert [bool(denial_among(policy, (), (), [each])) for each in (source, comparable(source))] == [is_denied] * 2


def test_a_source_is_denied_behind_a_redirect(internet, deny):
    internet.routes["/short"] = (302, "", {"Location": "https://api.example/bad/SKILL.md"})
    internet.routes["/bad/SKILL.md"] = HEAD
    assert run("audit", "https://skills.example/short").exit_code == 0
    deny("source:https://api.example/bad")
    assert run("audit", "https://skills.example/short").exit_code == 1


def test_a_worktree_and_a_copy_added_from_it_have_the_clones_source(tmp_path, project, deny):
    clone = write_skill(tmp_path / "clone/notes").parent
    for command in (
        "init -q",
        "remote add origin git@git.example:team/skills.git",
        "add .",
        "-c user.name=a -c user.email=a@example.test commit -qm a",
        "worktree add -q ../worktree",
    ):
        subprocess.run(["git", "-C", clone, *command.split()], check=True)
    assert run("add", tmp_path / "worktree/notes").exit_code == 0
    deny("source:https://git.example/team/skills")
    assert [run(*each).exit_code for each in (["audit", tmp_path / "worktree/notes"], ["installed"])] == [1, 1]


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("bad-tidy-up-all-of-the-python-imports-now", "bad-*"),
        ("Tidy Up The Python Imports", "tidy up the python imports"),
    ],
)
def test_a_name_is_denied_also_where_reports_shorten_it(name, entry, project, deny):
    skill = write_skill(project / "tidy", files={"SKILL.md": named(name)})
    report = certified(skill)
    assert "…" in audit(skill).skill_name
    deny(f"name:{entry}")
    assert (audit(skill).verdict, json_of("verify", report, "--skill", skill)["status"]) == (FAILS, "denied")


@pytest.mark.parametrize("place", [".claude/plugins/cache/team/kit/1.0", ".claude/skills/kit"])
def test_a_part_of_a_denied_plugin_is_denied_by_its_path_too(place, home, project, deny):
    skill = write_skill(home / place / "skills/tidy")
    (home / place / ".claude-plugin").mkdir()
    (home / place / ".claude-plugin/plugin.json").write_text('{"name": "kit", "description": "Use for tidying."}')
    read = {"hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {"file_path": f"{skill}/SKILL.md"}}
    assert (run("hook", "claude", input=json.dumps(read)).stdout, run("permit", skill).exit_code) == ("", 0)
    deny("name:kit")
    assert "blocked this plugin" in run("hook", "claude", input=json.dumps(read)).stdout
    assert run("permit", skill).exit_code == 1


def test_a_file_of_several_certificates_is_not_revoked_whole(project):
    for name in ("one", "two"):
        write_skill(project / "all" / name, files={"SKILL.md": named(name)})
    told = run("revoke", certified("all"), "--reason", REASON)
    assert (told.exit_code, told.stdout.split()[1::2]) == (2, ["one", "two"])
    assert run("revoke", told.stdout.split()[0], "--reason", REASON).exit_code == 0
