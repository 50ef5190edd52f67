"""The guard as a pure function and with a stand-in resolver; real connections go to our own server only."""

import asyncio
import gzip
import json

import pytest
from loopback import Server, dripping, endless, free_port, in_turn
from support import HEAD, json_of, run, write_skill

from auditskill.egress.fetch import Fetcher
from auditskill.egress.guard import FetchError, RefusedError, vet_addresses, vet_url

NOT_PUBLIC = """
localhost LOCALHOST. a.localhost db.internal metadata metadata.google.internal metadata.goog
printer.local ｌｏｃａｌｈｏｓｔ
127.0.0.1 127.1 0x7f.1 0177.0.0.1 2130706433 0x7f000001 ①②⑦.0.0.1 0 0.1.2.3 10.1.1.1 172.16.0.1 192.168.1.1
169.254.169.254 100.64.0.1 100.100.100.200 192.0.0.192 168.63.129.16 224.0.0.1 255.255.255.255 198.18.0.1
[::] [::1] [::7f00:1] [::ffff:127.0.0.1] [::ffff:100.64.0.1] [64:ff9b::7f00:1] [64:ff9b:1::1] [2002:7f00:1::]
[2002:a9fe:a9fe::] [2001::1] [fe80::1] [fe80::1%25eth0] [fec0::1] [fd00:ec2::254] [ff02::1]
""".split()


@pytest.mark.parametrize("host", NOT_PUBLIC)
def test_what_is_not_public_is_refused(host):
    with pytest.raises(RefusedError, match="not public"):
        vet_url(f"https://{host}/x")


@pytest.mark.parametrize(
    "host", ["skills.example", "8.8.8.8", "[2606:4700::1]", "[64:ff9b::808:808]", "bücher.example"]
)
def test_what_is_public_is_let_through(host):
    assert vet_url(f"https://{host}/a?b#c").path == "/a?b"


@pytest.mark.parametrize(
    "url",
    [
        "http://a.example",
        "file:///etc/passwd",
        "https://",
        "https://a.example:0",
        "https://a.example:x",
        "https://u:p@a.example",
        "https://a.example\\@b.example",
        "https://[::1",
        "https://a b.example",
        "https://\ud800.example",
    ],
)
def test_other_urls_are_refused(url):
    with pytest.raises(RefusedError):
        vet_url(url)


def test_one_private_answer_refuses_a_name_unless_the_operator_allows_it():
    with pytest.raises(RefusedError) as refusal:
        vet_addresses(vet_url("https://a.example"), ["8.8.8.8", "10.9.8.7"])
    assert "10.9.8.7" not in str(refusal.value)
    assert vet_addresses(vet_url("https://a.internal", {"a.internal"}), ["10.9.8.7"]) is None


def get(url, limit=1 << 20, deadline=10):
    return asyncio.run(Fetcher().get(url, limit, deadline))


def test_a_name_that_resolves_to_loopback_is_never_contacted(internet):
    with pytest.raises(RefusedError):
        get("https://not-allowed.example/")
    assert internet.seen == []


def test_the_name_is_resolved_once_and_the_connection_goes_to_that_answer(internet, monkeypatch):
    asked = []

    async def resolve(host, port):
        asked.append(host)
        return await internet.resolve(host, port)

    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:1")
    internet.routes["skills.example/a"] = "hello"
    assert asyncio.run(Fetcher(resolve).get("https://skills.example/a", 100)).body == b"hello"
    assert asked == ["skills.example"]


@pytest.mark.parametrize("location", ["https://not-allowed.example/", "http://skills.example/b", "https://127.0.0.1/"])
def test_each_redirect_is_vetted(internet, location):
    internet.routes["/a"] = (302, "", {"Location": location})
    with pytest.raises(RefusedError):
        get("https://skills.example/a")
    assert len(internet.seen) == 1


def test_the_certificate_is_checked_against_each_name(internet, monkeypatch):
    internet.routes = {"/a": (302, "", {"Location": "https://wrong-name.example/b"}), "/b": "hello"}
    with pytest.raises(FetchError, match="not trusted"):
        get("https://skills.example/a")
    monkeypatch.setenv("SSL_CERT_FILE", internet.environment["AUDITSKILL_CA_FILE"])
    monkeypatch.delenv("AUDITSKILL_CA_FILE")
    with pytest.raises(FetchError, match="not trusted"):
        get("https://skills.example/b")


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (endless, "larger than 1 MiB"),
        ((200, gzip.compress(bytes(30 << 20)), {"Content-Encoding": "gzip"}), "larger than 1 MiB"),
        ((200, "not gzip", {"Content-Encoding": "gzip"}), "could not be unpacked"),
        ((302, "", {"Location": "/a"}), "too many redirects"),
        ((429, "", {"Retry-After": "3600"}), "rate limited"),
        ((410, "gone"), "deleted"),
    ],
)
def test_a_bad_reply_is_a_clear_error(internet, reply, message):
    internet.routes["/a"] = reply
    with pytest.raises(FetchError, match=message):
        get("https://skills.example/a")


def test_failures_of_the_network_read_differently(internet):
    with Server() as plain:
        for port, message in ((free_port(), "refused the connection"), (plain.port, "no secure connection")):

            async def resolve(*_, port=port):
                return [("127.0.0.1", port)]

            with pytest.raises(FetchError, match=message):
                asyncio.run(Fetcher(resolve).get("https://skills.example/a", 100))
    internet.routes["/a"] = (200, "short", {"Content-Length": "50"})
    with pytest.raises(FetchError, match="broke off"):
        get("https://skills.example/a")


def test_one_deadline_covers_a_dripping_reply(internet):
    internet.routes["/a"] = dripping
    with pytest.raises(FetchError, match="no complete answer"):
        get("https://skills.example/a", deadline=0.3)


def test_a_short_retry_after_is_waited_out(internet):
    internet.routes["/a"] = in_turn((429, "slow down", {"Retry-After": "0"}), "hello")
    assert get("https://skills.example/a").body == b"hello"


def liveness(folder, endpoints):
    write_skill(folder, "## Base URL\nhttps://api.example\n\n## Endpoints\n" + "\n".join(endpoints))
    return json_of("audit", folder, "--mode", "liveness")["results"][0]


def test_liveness_only_reads(internet, tmp_path):
    internet.routes = {"/ok": {}, "/key": (401, ""), "/no": (403, ""), "/verb": (405, ""), "/broken": (500, "")}
    endpoints = [f"GET {path}" for path in internet.routes] + [
        "DELETE /ok",
        "POST /ok",
        "GET /city/{name}",
        "GET /u/:id",
    ]
    report = liveness(tmp_path, [*endpoints, "GET https://db.internal/x"])
    found = report["liveness"]
    assert (found["tested"], found["alive"], found["dead"], found["score"]) == (5, 4, 1, 80)
    assert [each["reason"] for each in found["skipped"]] == ["it could change something"] * 2 + ["it is a template"] * 2
    assert [each["executed"] for each in found["results"]] == [True] * 5 + [False]
    assert found["results"][0]["valid_json"] is found["results"][0]["tls"] is True
    assert {seen.method for seen in internet.seen} == {"GET"}


def test_liveness_probes_fifteen_endpoints_and_dead_ones_lower_the_score(internet, tmp_path):
    report = liveness(tmp_path, [f"GET /dead{number}" for number in range(20)])
    assert (len(internet.seen), len(report["liveness"]["skipped"]), report["liveness"]["score"]) == (15, 5, 0)
    assert report["overall_score"] < json_of("audit", tmp_path)["results"][0]["overall_score"]


def test_without_endpoints_liveness_is_not_run():
    static, live = (
        json.loads(run("audit", "-", "--mode", mode, "--format", "jsonl", input=HEAD).stdout)
        for mode in ("safe_static", "liveness")
    )
    assert live["liveness"]["score"] is None
    assert (live["mode"], live["overall_score"]) == ("liveness", static["overall_score"])
