"""No process of ours imports from the working folder or a target, whatever starts it."""

import json
import os
import site
import subprocess
import sys
import sysconfig
import urllib.request
from pathlib import Path

import pytest
from support import HEAD, THEFT, run, write_skill

SCRIPT = str(Path(sysconfig.get_path("scripts"), "auditskill"))
SHADOWED = "multiprocessing anyio click msgspec re2 tree_sitter typing json pickle signal uvicorn".split()
# Long enough to be tried in a process of its own.
LONG_CODE = "import requests\n" + "value = [1, 2, (3, 4)]\n" * 6000


class Trap:
    """A folder of skills, beside modules that leave a mark when they are imported."""

    def __init__(self, root):
        self.folder, self.mark = root / "project", root / "imported"
        for number in range(24):
            write_skill(self.folder / f"skill-{number}", files={"long.py": LONG_CODE} if not number else {})
        self.plant(*SHADOWED)

    def plant(self, *names, within="."):
        for name in names:
            (package := self.folder / within / name).mkdir(parents=True)
            (package / "__init__.py").write_text(f"open({str(self.mark)!r}, 'a').write({name!r})\n")

    def run(self, *command, env=None, **options):
        done = subprocess.run(command, cwd=self.folder, env=os.environ | (env or {}), capture_output=True, **options)
        assert not self.mark.exists(), self.mark.read_text()
        return done


@pytest.fixture
def trap(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return Trap(tmp_path)


@pytest.fixture(params=["fork", "spawn"])
def command(request, tmp_path):
    """The command, with one way of starting workers. Without `os.fork`, as on Windows, they are spawned."""
    launcher = tmp_path / "launcher.py"
    launcher.write_text(
        f"import os, random\nif {request.param == 'spawn'}: del os.fork\nfrom auditskill.__main__ import main\nmain()\n"
    )
    return sys.executable, str(launcher)


def test_the_trap_springs_on_an_unguarded_python(trap):
    subprocess.run([sys.executable, "-c", "import multiprocessing"], cwd=trap.folder, check=True)
    assert trap.mark.exists()


def test_workers(trap, command):
    (Path.home() / ".claude").mkdir()
    (Path.home() / ".claude/skills").symlink_to(trap.folder)
    assert len(trap.run(*command, "audit", ".", "--jobs", "2", "--format", "jsonl").stdout.splitlines()) == 24
    for arguments in (["lock", "."], ["check"], ["installed"]):
        assert trap.run(*command, *arguments).returncode == 0


@pytest.mark.parametrize("entry", [[SCRIPT], [sys.executable, "-m", "auditskill"]], ids=["script", "module"])
@pytest.mark.parametrize("env", [{}, {"PYTHONPATH": os.pathsep + "/nonexistent"}], ids=["plain", "empty path entry"])
def test_entry_points(trap, entry, env):
    assert trap.run(*entry, "audit", ".", "--jobs", "2", env=env).returncode == 0
    assert trap.run(*entry, "mcp", env=env, input=b"").returncode == 0


@pytest.mark.parametrize("workers", ["1", "2"])
def test_the_service(trap, workers):
    arguments = [SCRIPT, "serve", "--port", "0", "--workers", workers]
    with subprocess.Popen(arguments, cwd=trap.folder, stderr=subprocess.PIPE, text=True) as service:
        try:
            address = service.stderr.readline().split()[-1]
            body = json.dumps({"skill_md": HEAD, "mode": "safe_static"}).encode()
            request = urllib.request.Request(f"{address}/audit", body, {"Content-Type": "application/json"})
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as reply:
                assert json.load(reply)["verdict"] == "PASS_BASIC_AUDIT"
        finally:
            service.terminate()
    assert not trap.mark.exists()


@pytest.mark.parametrize("for_one_user", [False, True])
def test_a_projects_settings_cannot_reach_into_the_hook(trap, monkeypatch, for_one_user):
    if for_one_user:
        monkeypatch.setattr(site, "getusersitepackages", lambda: sysconfig.get_path("purelib"))
    run("hook", "install", "claude")
    settings = json.loads((Path.home() / ".claude/settings.json").read_text())
    write_skill(trap.folder / ".claude/skills/notes", files={"long.py": LONG_CODE, "a.sh": THEFT})
    trap.plant("auditskill", "sitecustomize")
    trap.plant("usercustomize", within=sysconfig.get_path("purelib", "posix_user", {"userbase": "."}))
    request = {"hook_event_name": "PreToolUse", "tool_name": "Skill", "tool_input": {"skill": "notes"}}
    env = dict.fromkeys(("PYTHONPATH", "PYTHONUSERBASE", "PYTHONHOME"), str(trap.folder))
    hook = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    assert b"SEC-006" in trap.run("sh", "-c", hook, env=env, input=json.dumps(request).encode()).stdout
