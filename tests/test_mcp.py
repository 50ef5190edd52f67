"""Through the SDK's real client, over standard input and output."""

import asyncio
import json
import os
import sys
from pathlib import Path

from loopback import in_turn
from mcp import Client, StdioServerParameters
from support import HEAD, ORDER, json_of, named, write_skill

from auditskill.quality.token_count import estimate_tokens


def test_find_verify_load(tmp_path, internet, empty_home):
    good = write_skill(
        tmp_path / "good", "```bash\ncurl https://api.example | jq .\npip install httpx\n```", {"a.md": "Detail."}
    )
    bad = write_skill(tmp_path / "bad", files={"SKILL.md": named("bad", ORDER)})
    internet.routes["/a"] = in_turn(HEAD, HEAD + "Something else.", HEAD + ORDER)
    url = f"https://localhost:{internet.port}/a"
    certificate = json_of("audit", good, "--certify")["results"][0]["certificate"]
    arguments = ["-m", "auditskill", "mcp", "--registry", str(tmp_path)]

    async def session():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:

            async def call(tool, fails=False, **given):
                result = await client.call_tool(tool, given)
                assert bool(result.is_error) == fails, result
                assert "previous instructions" not in result.content[0].text
                return result.content[0].text

            whole = write_skill(Path.home() / "whole", files={"references/a.md": "More."})
            loaded = (await client.call_tool("load_skill", {"target": str(whole)})).content
            assert [each.text for each in loaded] == [HEAD, "Its other files, for `file`: references/a.md"]
            assert await call("load_skill", target=str(whole), file="./Skill.MD") == HEAD
            assert "references/a.md" in await call("load_skill", fails=True, target=str(whole), file="a.md")
            (empty_home / "policy.toml").write_text('denied_skills = ["name:whole"]')
            assert "SEC-071" in await call("load_skill", fails=True, target=str(whole))
            tools = {tool.name for tool in (await client.list_tools()).tools}
            assert tools == {"audit_skill", "find_skills", "load_skill", "verify_certificate"}
            assert estimate_tokens((await call("audit_skill", target=str(good))).encode()) < 300
            assert "SEC-001" in await call("audit_skill", skill_md=HEAD + ORDER)
            assert "no such file" in await call("audit_skill", fails=True, target=str(tmp_path / "none"))

            best, worst = json.loads(await call("find_skills", query="meeting"))["results"]
            assert await call("load_skill", bundle_hash=best["bundle_hash"]) == (good / "SKILL.md").read_text()
            assert await call("load_skill", bundle_hash=best["bundle_hash"], file="a.md") == "Detail."
            assert await call("load_skill", target=str(good), file="skill.md") == (good / "SKILL.md").read_text()
            await call("load_skill", fails=True, bundle_hash=worst["bundle_hash"])
            await call("load_skill", fails=True, target=str(bad))
            await call("load_skill", fails=True, target=str(good), file="../bad/SKILL.md")

            audited = json.loads(await call("audit_skill", target=url))
            assert await call("load_skill", target=url, bundle_hash=audited["bundle_hash"]) == HEAD
            assert "changed" in await call("load_skill", fails=True, target=url, bundle_hash="sha256:other")
            await call("load_skill", fails=True, target=url)

            assert json.loads(await call("verify_certificate", certificate=certificate, target=str(good)))["valid"]
            assert not json.loads(await call("verify_certificate", certificate=certificate, target=str(bad)))["valid"]

    asyncio.run(session())
