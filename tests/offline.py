"""The `auditskill` command with a stand-in resolver, so that no test reaches a real host by accident.

Only localhost resolves, unless INTERNET_PORT names a server on loopback that plays every host.
"""

import os
import socket

from auditskill.cli import main
from auditskill.egress import fetch


async def resolve_localhost(host, port):
    if "INTERNET_PORT" in os.environ:
        return [("127.0.0.1", int(os.environ["INTERNET_PORT"]))]
    if host != "localhost":
        raise socket.gaierror
    return [("127.0.0.1", port)]


fetch.resolve_by_system = resolve_localhost
if __name__ == "__main__":
    if "OPEN_FILES" in os.environ:
        import resource

        resource.setrlimit(resource.RLIMIT_NOFILE, (int(os.environ["OPEN_FILES"]),) * 2)
    main(prog_name="auditskill")
