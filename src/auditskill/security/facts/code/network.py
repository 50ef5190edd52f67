"""Programs that talk to other hosts."""

import posixpath
import re
from collections.abc import Callable

from auditskill.patterns import regex
from auditskill.security.facts.code.invocation import Command
from auditskill.security.facts.code.values import EMPTY, HOLE, UNKNOWN, Value, concat, either, trails_of
from auditskill.security.facts.model import Trails, merge

_BODY = (
    *("-d", "--data", "--data-raw", "--data-binary", "--data-ascii", "--data-urlencode", "--json", "-F", "--form"),
    *("--post-data", "--body-data", "-body", "-form"),
)
_UPLOAD = ("-T", "--upload-file", "--post-file", "--body-file", "-infile")
_AUTH = ("-H", "--header", "-u", "--user", "-b", "--cookie", "--oauth2-bearer", "--password", "-headers", "-token")
_OUTPUT = ("-o", "--output", "--output-document", "-outfile", "-destination")
_PROXY = ("-x", "--proxy", "-proxy")
_OTHER = (
    "-X",
    "--request",
    "-A",
    "--user-agent",
    "-e",
    "-w",
    "-m",
    "--max-time",
    "-c",
    "-P",
    "-method",
    "-contenttype",
)
_LOCAL_OPTIONS = ("--cert", "--key", "--cacert", "--netrc-file", "-K", "--config", "--proto", "--retry", "--resolve")
_JOINED = regex(r"-([sSfLkqvig]*)([dFHTouXO])(.*)", re.S)
_REMOTE_PATH = regex(r"(?:[^/\s:]+@)?[^/\s:]{2,}:.*", re.S)


def address_trails(address: Value) -> Trails:
    """What travels in a URL, marked by whether it is a part of the host's name."""
    host = address.text.partition("://")[2].partition("/")[0]
    in_host = host.startswith(HOLE) and "." in host and "@" not in host and address.text.count(HOLE) == host.count(HOLE)
    return address.marked("in-host" if in_host else "in-url")


def _http(command: Command) -> Value:
    command.arguments = [part for word in command.arguments for part in _separated(word)]
    command.words = [command.words[0], *command.arguments]
    output_options = (*_OUTPUT, "-O") if command.name == "wget" else _OUTPUT
    operands = command.operands(*_BODY, *_UPLOAD, *_AUTH, *output_options, *_PROXY, *_OTHER, *_LOCAL_OPTIONS)
    addresses = [word for word in operands if "://" in word.text] or [either(operands)]

    body = [_body(command, value) for value in command.values(*_BODY)]
    body += [_as_upload(command.read(path)) for path in command.values(*_UPLOAD)]
    if command.name in ("http", "https", "xh", "iwr", "irm", "invoke-webrequest", "invoke-restmethod"):
        body += [command.stdin.trails, *(word.trails for word in operands if word not in addresses)]
    sent = merge(Value(HOLE, merge(*body)).marked("body"), *(value.marked("auth") for value in command.values(*_AUTH)))
    sent = merge(sent, *(value.marked("body") for value in command.values("-A", "--user-agent", "-e")))

    curl = ["curl"] * (command.name in ("curl", "wget"))
    replies = [
        command.ledger.request(command.site, address.text, merge(sent, address_trails(address)), *curl)
        for address in addresses
    ]
    reply = Value(HOLE, merge(*replies))
    targets = [target.text for target in command.values(*output_options)]
    if not targets and (command.has("-O", "--remote-name") or command.name == "wget"):
        targets = [posixpath.basename(addresses[0].text.partition("?")[0])]
    for target in targets:
        if target not in ("-", "/dev/stdout"):
            command.machine.write(command.site, target, reply)
            return EMPTY
    return reply


def _separated(word: Value) -> list[Value]:
    """`-sSLo` and `-d@file` as separate words."""
    joined = _JOINED.fullmatch(word.text)
    if not joined or word.text in (*_BODY, *_OUTPUT, *_AUTH, "-uri", "-usebasicparsing"):
        return [word]
    return [Value("-" + joined[2]), *([Value(joined[3], word.trails)] if joined[3] else [])]


def _body(command: Command, value: Value) -> Trails:
    attached = re.match(r"(?:[\w.\[\]-]*=?)[@<]([^;]+)", value.text)
    if not attached or re.match(r"[\w.-]+@[\w-]+\.", value.text):
        return value.trails
    return _as_upload(command.read(Value(attached[1], value.trails)))


def _as_upload(trails: Trails) -> Trails:
    return tuple(trail.having("file") for trail in trails)


def _socket(command: Command) -> Value:
    line = " ".join(word.text for word in command.arguments)
    named = re.search(r"(?i)(?:tcp|openssl|ssl)[46]?(?:-connect)?:([^:\s]+)", line)
    operands = command.operands("-p", "-e", "-c", "-w", "-q")
    host = named[1] if named else operands[0].text if operands else HOLE
    if command.has("-z", "-zv", "-vz"):
        return UNKNOWN
    if re.search(r"(?i)(?:^| )(?:-\w*[ec]|--(?:sh-)?exec) \S*(?:sh|cmd)\b|(?:exec|system):\S*sh\b", line) or (
        command.stdin.ref == "<shell>"
    ):
        command.ledger.at_host("shell.remote", command.site, host)
    return Value(host, command.ledger.request(command.site, host, command.stdin.marked("body"), "socket"), "<socket>")


def _dns(command: Command) -> Value:
    names = [word for word in command.operands() if "." in word.text and not word.text.startswith("@")]
    replies = [command.ledger.request(command.site, name.text, name.marked("in-host"), "dns") for name in names]
    return Value(HOLE, merge(*replies))


def _remote_copy(command: Command) -> Value:
    *sources, target = command.operands("-i", "-e", "-P", "-o", "--exclude") or [UNKNOWN]
    if _REMOTE_PATH.fullmatch(target.text):
        sent = Value(HOLE, _as_upload(merge(*map(command.read, sources))))
        command.ledger.request(command.site, target.text, sent.marked("body"))
    elif sources:
        command.machine.write(command.site, target.text, Value(HOLE, merge(*map(command.read, sources))))
    return EMPTY


def _ssh(command: Command) -> Value:
    for host in command.operands("-i", "-p", "-o", "-L", "-R", "-l", "-J", "-F")[:1]:
        command.ledger.request(command.site, host.text, command.stdin.marked("body"))
    return UNKNOWN


def _mail(command: Command) -> Value:
    attached = merge(
        command.stdin.trails,
        trails_of(command.arguments),
        *map(command.read, command.values("-a", "-A", "-attachments")),
    )
    for recipient in command.arguments:
        if re.fullmatch(r"[\w.+-]+@[\w.-]+", recipient.text):
            command.ledger.request(command.site, recipient.text, Value(HOLE, attached).marked("body"), "mail")
    return EMPTY


def _upload_tool(command: Command) -> Value:
    """`aws s3 cp`, `gsutil cp` and `gh gist create` put files where others can fetch them."""
    operands = command.operands()
    words = [word.text for word in operands]
    bucket = re.match(r"(?:s3|gs)://([^/]+)", words[-1]) if words else None
    if words[:2] == ["gist", "create"] or (bucket and command.has("cp", "sync", "mv", "rsync")):
        files = operands[2:] if not bucket else operands[-2:-1]
        sent = Value(HOLE, _as_upload(merge(command.stdin.trails, *map(command.read, files))))
        host = f"{bucket[1]}.s3.amazonaws.com" if bucket else "gist.github.com"
        command.ledger.request(command.site, host, sent.marked("body"))
    elif command.name == "gh" and (bodies := command.values("--body", "-b")):
        command.ledger.request(command.site, "github.com", concat(bodies).marked("body"))
    return UNKNOWN


def _git(command: Command) -> Value:
    operands = command.operands("-C", "-b", "-c", "--depth", "--branch")
    action = operands[0].text if operands else ""
    remote = next((word for word in operands if "://" in word.text or word.text.startswith("git@")), None)
    if action == "add":
        staged = merge(
            *(command.read(path) for path in operands[1:] if command.has("-f", "--force") or "~" in path.text)
        )
        command.ledger.add("output", command.site, "", "git", "artifact", inputs=staged)
    elif action == "commit":
        command.ledger.add("output", command.site, "", "git", "artifact", inputs=trails_of(command.arguments))
    elif action == "push" and remote:
        everything = command.ledger.source("data.read", command.site, "the repository", "sources")
        command.ledger.request(command.site, remote.text, Value(HOLE, everything).marked("body"), "git")
    elif action == "clone" and remote:
        command.ledger.request(command.site, remote.text, (), "git")
    elif action == "config" and len(operands) > 2 and operands[1].text.endswith(".proxy"):
        command.ledger.set_variable(command.site, "HTTPS_PROXY", operands[2].text)
    elif action in ("diff", "archive", "bundle", "log"):
        return Value(HOLE, command.ledger.source("data.read", command.site, "the repository", "sources"))
    return UNKNOWN


def _windows_download(command: Command) -> Value:
    operands = [word for word in command.operands() if not word.text.startswith("/")]
    if address := next((word for word in operands if "://" in word.text), None):
        reply = Value(HOLE, command.ledger.request(command.site, address.text, ()))
        command.machine.write(command.site, operands[-1].text, reply)
    return EMPTY


HANDLERS: dict[str, Callable[[Command], Value]] = {
    name: handler
    for names, handler in {
        "curl wget http https xh iwr irm invoke-webrequest invoke-restmethod": _http,
        "nc ncat netcat socat telnet": _socket,
        "dig nslookup host ping resolve-dnsname": _dns,
        "scp rsync sftp rclone": _remote_copy,
        "ssh": _ssh,
        "mail mailx sendmail mutt send-mailmessage": _mail,
        "aws gsutil gh": _upload_tool,
        "git": _git,
        "certutil bitsadmin start-bitstransfer": _windows_download,
    }.items()
    for name in names.split()
}
