"""Servers on loopback: a stand-in for the internet, and the real service in a process of its own."""

import json
import os
import socket
import ssl
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import httpx2
import trustme

HOSTS = (
    "skills.example api.example localhost github.com api.github.com codeload.github.com raw.githubusercontent.com "
    "storage.googleapis.com clawhub.ai nandatown.projectnanda.org"
).split()


class Seen(NamedTuple):
    method: str
    url: str
    headers: dict
    body: bytes


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        url = f"{self.headers['Host']}{self.path}"
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append(seen := Seen(self.command, url, dict(self.headers), body))
        routes = self.server.routes
        reply = routes.get(url, routes.get(url.partition("?")[0], routes.get(self.path, (404, "not found"))))
        reply = reply(seen) if callable(reply) else reply
        status, content, headers = (*reply, {})[:3] if isinstance(reply, tuple) else (200, reply, {})
        content = json.dumps(content) if isinstance(content, dict | list) else content
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [content] if isinstance(content, str | bytes) else content:
            self.wfile.write(chunk.encode() if isinstance(chunk, str) else chunk)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = answer  # noqa: N815

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`routes` maps "host/path" or "/path" to a body, to (status, body, headers), or to a function that gives one."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.port = self.server_address[1]
        self.reset()

    def reset(self):
        self.routes, self.seen = {}, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up on purpose."""


class Internet(Server):
    def __init__(self, folder):
        super().__init__()
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(*HOSTS).configure_cert(context)
        authority.cert_pem.write_to_path(folder / "ca.pem")
        self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        allowed = ",".join([*HOSTS, "wrong-name.example"])
        self.environment = {"AUDITSKILL_CA_FILE": str(folder / "ca.pem"), "AUDITSKILL_ALLOW_HOSTS": allowed}

    async def resolve(self, host, port):
        return [("127.0.0.1", self.port)]


def in_turn(*replies):
    """The last reply goes on for good."""
    pending = list(replies)
    return lambda _: pending.pop(0) if pending[1:] else pending[0]


def dripping(_):
    return (time.sleep(0.05) or b" " for _ in range(400))


def endless(_):
    return iter(lambda: b"x" * 65536, None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(is_ready, seconds=60):
    for _ in range(seconds * 20):
        with suppress(OSError, httpx2.HTTPError):
            if is_ready():
                return
        time.sleep(0.05)
    raise TimeoutError


@contextmanager
def service(home, *arguments, python=sys.executable, **environment):
    """A client of `auditskill serve`, with its `process` and the path of its `log`."""
    port = free_port()
    log = Path(home, f"{port}.log")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("AUDITSKILL_")}
    # The default registry is a real host, which no test may reach.
    defaults = {"AUDITSKILL_RATE_LIMITS": "off", "AUDITSKILL_REGISTRY": "https://registry.internal/feed.json"}
    command = [python, Path(__file__).with_name("offline.py"), "serve", "--port", str(port), *arguments]
    with log.open("w") as output:
        process = subprocess.Popen(
            command, env=inherited | defaults | {"AUDITSKILL_HOME": str(home)} | environment, stderr=output
        )
    try:
        with httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client:
            wait_until(lambda: process.poll() is not None or client.get("/health"))
            assert process.poll() is None, log.read_text()
            client.process, client.log = process, log
            yield client
    finally:
        process.terminate()
        process.wait(40)
