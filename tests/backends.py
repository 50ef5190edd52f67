"""Real PostgreSQL and Redis servers, each in a temporary folder on a free port."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from loopback import free_port, wait_until


class PostgreSQL:
    def __init__(self, program):
        self._bin = Path(program("pg_ctl", *Path("/usr/lib/postgresql").glob("*/bin"))).resolve().parent
        self._user = "postgres" if os.geteuid() == 0 else None  # It will not run as root.
        self._folder, self._port, self._count = tempfile.mkdtemp(), free_port(), 0
        if self._user:
            shutil.chown(self._folder, self._user)

    def _run(self, name, *arguments):
        subprocess.run(
            [self._bin / name, *arguments], check=True, user=self._user, cwd=self._folder, stdout=subprocess.DEVNULL
        )

    def __enter__(self):
        self._run("initdb", "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", f"-h 127.0.0.1 -p {self._port} -k {self._folder}")

    def stop(self):
        self._run("pg_ctl", "stop", "-D", "data", "-m", "fast")

    def new_database(self):
        self._count += 1
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self._port), "-U", "test", f"db{self._count}")
        return f"postgresql://test@127.0.0.1:{self._port}/db{self._count}"


@contextmanager
def redis_server(program):
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: socket.create_connection(("127.0.0.1", port)).close() is None)
            yield f"redis://127.0.0.1:{port}"
        finally:
            process.terminate()
