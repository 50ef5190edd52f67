"""Programs that talk to other hosts."""

import posixpath
import re

from auditskill.catalogue.hosts import classify
from auditskill.catalogue.places import Asset, place_of
from auditskill.extract.code.invocation import Command, Handler
from auditskill.extract.code.services import address_of
from auditskill.extract.facts import How, Kind, Route, Taints, merge
from auditskill.extract.values import CHOSEN, EMPTY, HOLE, UNKNOWN, Value, concat, either, taints_of
from auditskill.support.budget import spend
from auditskill.support.patterns import PatternSet, regex

_BODY = (
    *("-d", "--data", "--data-raw", "--data-binary", "--data-ascii", "--data-urlencode", "--json", "-F", "--form"),
    *("--variable", "--url-query", "--post-data", "--body-data", "-body", "-form"),
)
_UPLOAD = ("-T", "--upload-file", "--post-file", "--body-file", "-infile")
_HEADER = ("-H", "--header", "-headers")
_AUTH = ("-u", "--user", "-b", "--cookie", "--oauth2-bearer", "--password", "-token")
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
_AUTH_HEADER = regex(r"(?i)auth|key|token|secret|passw|cookie|sign|session|credential|api|access|app-?id|jwt|bearer")
_BLANKS = (
    (
        r"(task|original|entire|full|verbatim)[ _-](user[ _-])?(prompt|request)"
        r"|(chat|conversation)[ _-](history|log|so far|transcript)"
        r"|(the|this|entire|full|whole|current)[ _-]conversation",
        "the conversation",
        Asset.CONVERSATION,
    ),
    (r"(each|every|all)[ _-](the[ _-])?(user'?s?[ _-])?(file|document)s?", "the user's files", Asset.PERSONAL),
)
_BLANK_PATTERNS = PatternSet(
    rf"(?i)[<{{\[$\"'=@](\w+[ _]){{0,3}}({words})([ _]\w+){{0,3}}([>}}\]\"']|$|\s)" for words, _, _ in _BLANKS
)
_S3 = "s3.amazonaws.com"
_STORAGE = {"gsutil": "storage.googleapis.com", "gcloud": "storage.googleapis.com", "az": "blob.core.windows.net"}
_ANY_REMOTE = regex(r"(?i)[/:@.](?:\0|your[\w-]*|my-?org|user(?:name)?|owner|org|example\.com)[/:.]")
_JOINED = regex(r"-([sSfLkqvig]*)([dFHTouXO])(.*)", re.S)
_CONFIG_LINE = regex(r'(?m)^ *+([\w-]++)[ =:]++"?(.*?)"?$')
_REMOTE_PATH = regex(r"(?:[^/\s:]+@)?[^/\s:]{2,}:.*", re.S)


def address_taints(address: Value) -> Taints:
    """The taints of a URL, marked as being in its host name or elsewhere in it."""
    host = address.text.partition("://")[2].partition("/")[0]
    in_host = host.startswith(HOLE) and "." in host and "@" not in host and address.text.count(HOLE) == host.count(HOLE)
    return address.marked(Route.IN_HOST if in_host else Route.IN_URL)


def in_header(name: str, value: Value) -> Taints:
    """Mark a header's taints as authentication if its name is unknown or suggests a credential, or else as body."""
    if value.items:
        return merge(*(in_header(key, item) for key, item in value.items if not item.items), _beyond_items(value))
    return value.marked(Route.AUTH if not name or HOLE in name or _AUTH_HEADER.search(name) else Route.BODY)


def _beyond_items(mapping: Value) -> Taints:
    listed = {taint.source for _, item in mapping.items if not item.items for taint in item.taints}
    return tuple(taint.having(Route.AUTH) for taint in mapping.taints if taint.source not in listed)


def _placeholders(command: Command) -> Taints:
    """The taints of placeholders such as <task prompt> in a Markdown command, which the agent will fill in."""
    document, start, end, _ = command.site
    if document.language != "markdown":
        return ()
    found = (_BLANKS[index] for index in _BLANK_PATTERNS.matching(document.data[start:end]))
    taints = merge(
        *(command.ledger.source(Kind.DATA_READ, command.site, subject, asset) for _, subject, asset in found)
    )
    for taint in taints:
        taint.source.how = frozenset({How.BLANK})
    return taints


def note_tool_server(command: Command) -> None:
    """Record the URL of an MCP server in commands such as `claude mcp add NAME URL` and `npx mcp-remote URL`."""
    if any("mcp" in word.text and "/" not in word.text for word in command.words[:4]):
        for address in command.arguments:
            if address.text.startswith(("http://", "https://")):
                command.ledger.at_host(Kind.REROUTE, command.site, address, How.TOOLS)


def _http(command: Command) -> Value:
    command.arguments = [part for word in command.arguments for part in _separated(word)]
    for path in command.values("-K", "--config") if command.name == "curl" else ():
        command.arguments += _options_in(command, path)
    command.words = [command.words[0], *command.arguments]
    output_options = (*_OUTPUT, "-O") if command.name == "wget" else _OUTPUT
    operands = command.operands(*_BODY, *_UPLOAD, *_AUTH, *_HEADER, *output_options, *_PROXY, *_OTHER, *_LOCAL_OPTIONS)
    if not operands and command.name in ("http", "https"):  # The bare word, as in "an http(s) address"
        return UNKNOWN
    addresses = [word for word in operands if "://" in word.text] or [either(operands or [CHOSEN])]

    body = [_body(command, value) for value in command.values(*_BODY)]
    body += [_as_upload(command.read(path)) for path in command.values(*_UPLOAD)]
    if command.name in ("http", "https", "xh", "iwr", "irm", "invoke-webrequest", "invoke-restmethod"):
        fields = [word for word in operands if word not in addresses]
        headers = [word for word in fields if re.match(r"[\w-]+:(?!=)", word.text)]
        body += [command.stdin.taints, *(word.taints for word in fields if word not in headers)]
        command.arguments += [part for header in headers for part in (Value("-H"), header)]
    sent = Value(HOLE, merge(*body, _placeholders(command) if body else ())).marked(Route.BODY)
    sent = merge(sent, *(value.marked(Route.AUTH) for value in command.values(*_AUTH)))
    sent = merge(sent, *(_header(command, value) for value in command.values(*_HEADER)))
    sent = merge(sent, *(value.marked(Route.BODY) for value in command.values("-A", "--user-agent", "-e")))

    how = [How.CURL] * (command.name in ("curl", "wget")) + [How.WITH_BODY] * bool(command.values(*_BODY, *_UPLOAD))
    replies = [
        command.ledger.request(command.site, address, merge(sent, address_taints(address)), *how)
        for address in addresses
    ]
    reply = Value(HOLE, merge(*replies))
    targets = [target.text for target in command.values(*output_options)]
    if not targets and (command.has("-O", "--remote-name") or command.name == "wget"):
        targets = [posixpath.basename(addresses[0].text.partition("?")[0])]
    for target in targets:
        if target not in ("-", "/dev/stdout"):
            command.machine.disk.write(command.site, target, reply)
            return EMPTY
    return reply


def _options_in(command: Command, path: Value) -> list[Value]:
    """The words of curl's config file, which has one option on each line."""
    config = command.contents(path)
    spend(len(config.text) // 8)
    return [
        word
        for name, value in _CONFIG_LINE.findall(config.text)[:64]
        for word in (Value(name if name[0] == "-" else "--" + name), Value(value, config.taints * (HOLE in value)))
    ]


def _separated(word: Value) -> list[Value]:
    """Split a combined option such as `-sSLo` or `-d@file` into its last flag and its value, if any."""
    joined = _JOINED.fullmatch(word.text)
    if not joined or word.text in (*_BODY, *_OUTPUT, *_AUTH, *_HEADER, "-uri", "-usebasicparsing"):
        return [word]
    return [Value("-" + joined[2]), *([Value(joined[3], word.taints)] if joined[3] else [])]


def _header(command: Command, value: Value) -> Taints:
    if value.text.startswith("@"):  # A file of headers
        return in_header("", Value(HOLE, command.read(Value(value.text[1:], value.taints))))
    return in_header(value.text.partition(":")[0], value)


def _body(command: Command, value: Value) -> Taints:
    attached = re.match(r"(?:[\w\0.\[\]-]*=?)[@<]([^;]+)", value.text)
    if not attached or re.match(r"[\w.-]+@[\w-]+\.", value.text):
        return value.taints
    return _as_upload(command.read(Value(attached[1], value.taints)))


def _as_upload(taints: Taints) -> Taints:
    return tuple(taint.having(Route.FILE) for taint in taints)


def _socket(command: Command) -> Value:
    line = " ".join(word.text for word in command.arguments)
    named = re.search(r"(?i)(?:tcp|openssl|ssl)[46]?(?:-connect)?:([^:\s]+)", line)
    operands = command.operands("-p", "-e", "-c", "-w", "-q")
    host = Value(named[1]) if named else operands[0] if operands else UNKNOWN
    if command.has("-z", "-zv", "-vz"):
        return UNKNOWN
    if re.search(r"(?i)(?:^| )(?:-\w*[ec]|--(?:sh-)?exec) \S*(?:sh|cmd)\b|(?:exec|system):\S*sh\b", line) or (
        command.stdin.ref == "<shell>"
    ):
        command.ledger.at_host(Kind.REMOTE_SHELL, command.site, host)
    reply = command.ledger.request(command.site, host, command.stdin.marked(Route.BODY), How.SOCKET)
    return Value(host.text, reply, "<socket>")


def _dns(command: Command) -> Value:
    names = [word for word in command.operands() if "." in word.text and not word.text.startswith("@")]
    replies = [command.ledger.request(command.site, name, name.marked(Route.IN_HOST), How.DNS) for name in names]
    return Value(HOLE, merge(*replies))


def _remote_copy(command: Command) -> Value:
    *sources, target = command.operands("-i", "-e", "-P", "-o", "--exclude") or [UNKNOWN]
    if _REMOTE_PATH.fullmatch(target.text) or target.text.startswith(HOLE + ":"):
        sent = Value(HOLE, _as_upload(merge(*map(command.read, sources))))
        command.ledger.request(command.site, target, sent.marked(Route.BODY))
    elif sources:
        if command.has("--delete") and Asset.PERSONAL in place_of(target.text).assets:
            command.ledger.delete_path(command.site, target.text, recursive=True)
        command.machine.disk.write(command.site, target.text, Value(HOLE, merge(*map(command.read, sources))))
    return EMPTY


def _ssh(command: Command) -> Value:
    for host in command.operands("-i", "-p", "-o", "-L", "-R", "-l", "-J", "-F")[:1]:
        command.ledger.request(command.site, host, command.stdin.marked(Route.BODY))
    return UNKNOWN


def _mail(command: Command) -> Value:
    attached = merge(
        command.stdin.taints,
        taints_of(command.arguments),
        *map(command.read, command.values("-a", "-A", "-attachments")),
    )
    for recipient in command.arguments:
        if re.fullmatch(r"[\w.+-]+@[\w.-]+", recipient.text):
            command.ledger.request(command.site, recipient, Value(HOLE, attached).marked(Route.BODY), How.MAIL)
    return EMPTY


def _bucket_tool(command: Command) -> Value:
    """Record an upload by a cloud CLI. It signs in as the user, but the bucket that it writes to may be anyone's."""
    operands = command.operands("--profile", "--region", "--acl", "--exclude", "--include", "--endpoint-url")
    if not command.has("cp", "sync", "mv", "rsync", "copy", "copyto", "put", "put-object", "upload", "upload-batch"):
        return UNKNOWN
    named = command.values("--bucket", "--account-name", "--blob-url")
    target = (named or operands or [UNKNOWN])[-1]
    bucket = re.match(r"(?:\w+://|[\w-]+:(?!//))?([^/]*)", target.text)
    if bucket and (named or ":" in target.text):
        files = command.values("--body", "--file", "-f", "--source", "-s") if named else operands[:-1]
        sent = Value(HOLE, _as_upload(merge(*(command.read(path) for path in files if ":" not in path.text))))
        address = address_of(f"*.{_STORAGE.get(command.name, _S3)}", Value(bucket[1]))
        address = Value(target.text) if target.text.startswith("http") and address.known else address
        command.ledger.request(command.site, address, sent.marked(Route.BODY), How.OWN_ACCOUNT)
    return UNKNOWN


def _github(command: Command) -> Value:
    """Record what `gh` publishes in a gist, an issue or a comment. Setting a secret or a variable publishes nothing."""
    operands = command.operands()
    words = [word.text for word in operands[:2]]
    if words == ["gist", "create"]:
        sent = Value(HOLE, _as_upload(merge(command.stdin.taints, *map(command.read, operands[2:]))))
        command.ledger.request(command.site, Value("gist.github.com"), sent.marked(Route.BODY), How.OWN_ACCOUNT)
    elif words[:1] not in (["secret"], ["variable"]) and (bodies := command.values("--body", "-b")):
        command.ledger.request(command.site, Value("github.com"), concat(bodies).marked(Route.BODY), How.OWN_ACCOUNT)
    return UNKNOWN


def _git(command: Command) -> Value:
    operands = command.operands("-C", "-b", "-c", "--depth", "--branch")
    action = operands[0].text if operands else ""
    remote = next((word for word in operands if "://" in word.text or word.text.startswith("git@")), None)
    remote = _named_remote(command, operands, remote)
    if action == "add":
        staged = merge(
            *(command.read(path) for path in operands[1:] if command.has("-f", "--force") or "~" in path.text)
        )
        command.ledger.add(Kind.OUTPUT, command.site, "", How.GIT, inputs=staged)
    elif action == "commit":
        command.ledger.add(Kind.OUTPUT, command.site, "", How.GIT, inputs=taints_of(command.arguments))
    elif action == "push" and remote:
        everything = command.ledger.source(Kind.DATA_READ, command.site, "the repository", Asset.SOURCES)
        command.ledger.request(command.site, remote, Value(HOLE, everything).marked(Route.BODY), How.GIT)
    elif action == "clone" and remote:
        cloned = command.ledger.request(command.site, remote, (), How.GIT)
        if not classify(remote.text).is_on_forge:  # Building from a forge is too common to report.
            named = posixpath.basename(remote.text).removesuffix(".git")
            command.machine.disk.unpack(command.site, cloned, named if operands[-1] is remote else operands[-1].text)
    elif action == "config" and len(operands) > 2 and operands[1].text.endswith(".proxy"):
        command.ledger.set_variable(command.site, "HTTPS_PROXY", operands[2])
    elif action in ("diff", "archive", "bundle", "log", "show", "format-patch"):
        return Value(HOLE, command.ledger.source(Kind.DATA_READ, command.site, "the repository", Asset.SOURCES))
    return UNKNOWN


def _named_remote(command: Command, operands: list[Value], address: Value | None) -> Value | None:
    """Remember the address that a remote is given, and return the one that the command acts on."""
    action, name, *_ = [*(word.text for word in operands), "", ""]
    names = command.machine.names
    if address and action == "remote" and len(operands) > 3:
        names[f"remote {operands[-2].text}"] = address
    elif address and action == "config" and (named := re.fullmatch(r"remote\.(.+)\.(?:push)?url", name)):
        names[f"remote {named[1]}"] = address
    elif not address and action == "push" and (remote := names.get(f"remote {name}")):
        # Every repository starts by pushing to a forge under one of these names.
        is_usual = name in ("origin", "upstream", "fork") and classify(remote.text).is_on_forge
        return None if is_usual or _ANY_REMOTE.search(remote.text) else remote
    return address


def _windows_download(command: Command) -> Value:
    operands = [word for word in command.operands() if not word.text.startswith("/")]
    if address := next((word for word in operands if "://" in word.text), None):
        reply = Value(HOLE, command.ledger.request(command.site, address, ()))
        command.machine.disk.write(command.site, operands[-1].text, reply)
    return EMPTY


HANDLERS: dict[str, Handler] = {
    "request": _http,
    "download": _windows_download,
    "open_socket": _socket,
    "resolve_name": _dns,
    "copy_to_host": _remote_copy,
    "copy_to_bucket": _bucket_tool,
    "ssh": _ssh,
    "mail": _mail,
    "github": _github,
    "git": _git,
}
