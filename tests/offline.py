"""The `auditskill` command, with a resolver that knows only localhost: no test reaches a real host by accident."""

import socket

from auditskill.cli import main
from auditskill.egress import fetch


async def resolve_localhost(host, port):
    if host != "localhost":
        raise socket.gaierror
    return [("127.0.0.1", port)]


fetch.resolve_by_system = resolve_localhost
if __name__ == "__main__":
    main()
