"""The packages that lists of requirements and lock files name. Each is read by pattern, which keeps its line."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from auditskill.catalogue.packages import Requirement
from auditskill.extract.code.installers import REGISTRY_OPTIONS, record_package
from auditskill.extract.facts import Kind, Site
from auditskill.extract.ledger import Ledger
from auditskill.extract.values import Value
from auditskill.support.budget import charged
from auditskill.support.patterns import Pattern, regex
from auditskill.text.document import Document

_NAME, _VERSION = rb"(?P<name>@?[\w.-]{1,214}+(?:/[\w.-]{1,214}+)?)", rb"[vV]?(?P<version>\d[\w.+!-]{0,60})"
_IN_TOML_LOCK = regex(rb'(?m)^name *= *"%s"\nversion *= *"%s"' % (_NAME, _VERSION))
_IN_NPM_LOCK = regex(
    rb'(?:node_modules/|")%s":\s*+\{\s*+(?:"name":\s*+"[^"]*+",\s*+)?"version":\s*+"%s"' % (_NAME, _VERSION)
)
_LOCKS = {
    **dict.fromkeys(("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"), ("PyPI", _IN_TOML_LOCK)),
    **dict.fromkeys(("package-lock.json", "npm-shrinkwrap.json"), ("npm", _IN_NPM_LOCK)),
    "cargo.lock": ("crates.io", _IN_TOML_LOCK),
    "pipfile.lock": ("PyPI", regex(rb'"%s":\s*+\{[^{}]{0,30000}?"version":\s*+"==%s"' % (_NAME, _VERSION))),
    "yarn.lock": ("npm", regex(rb'(?m)^"?%s@[^\n]*+\n +version:? "?%s' % (_NAME, _VERSION))),
    "pnpm-lock.yaml": ("npm", regex(rb"(?m)^  '?/?%s@%s" % (_NAME, _VERSION))),
    "bun.lock": ("npm", regex(rb': \["%s@%s"' % (_NAME, _VERSION))),
}
_REQUIREMENTS = regex(
    r"(?:^|/)(?:(?:[^/]*-)?(?:requirements|constraints)[^/]*|(?:requirements|reqs|deps)/[^/]+)\.(?:txt|in)$"
)
_GIVEN_TO_PIP = Pattern(r"(?m)(^|\b(pip[\d.]*|uv) [^\n]*)(-r|--(with-)?requirements?)[ =]+\S+")
_LINE = regex(rb"(?m)^[ \t]*+([^\s#][^\n]*)")
_LIST = rb"""\[(?P<list>(?:[^\]"']|"[^"\n]*+"|'[^'\n]*+')*+)"""
_WANTED = rb'(?:\{[^\n}]{0,200}?version *= *)?"(?P<wanted>[^"\n]*+)"'
_IN_TOML = regex(rb"(?m)^(?:# ?)?(?:\[(?P<table>[^\n\]]*+)\]|(?P<key>[\w-]++) *= *(?:%s|%s))" % (_LIST, _WANTED))
_STRING = regex(rb""""([^"\n]++)"|'([^'\n]++)'""")
_SCRIPT_METADATA = regex(rb"(?m)^# /// script\n(?:#(?! ///\n)[^\n]*+\n)++")


def read_dependencies(ledger: Ledger, documents: Sequence[Document]) -> None:
    """Record the skill's dependencies. A requirements file is recognised by its name or by being passed to pip."""
    lists = {each for each in documents if each.path.lower().endswith((".txt", ".in"))}
    commands = [each.data[start:end] for each in documents if lists for start, end in _GIVEN_TO_PIP.spans(each.data)]
    given = {name.decode() for command in commands for name in re.findall(rb"[\w.-]+\w", command)}
    for document in documents:
        is_named = posixpath.basename(document.path) in given or _REQUIREMENTS.search(document.path.lower())
        if document in lists and is_named and not document.origin:
            _read_requirements(ledger, document)
        elif not document.origin:
            _read_manifest(ledger, document)


def _read_manifest(ledger: Ledger, document: Document) -> None:
    data, name = document.data, posixpath.basename(document.path).lower()
    if name in _LOCKS:
        ecosystem, pattern = _LOCKS[name]
        for found in charged(pattern.finditer(data), 10):
            wanted = Requirement.of(ecosystem, found["name"].decode(), found["version"].decode())
            ledger.dependencies.append((wanted, Site(document, *found.span("name"))))
    regions = [(0, len(data))] if name == "pyproject.toml" else []
    regions += [found.span() for found in _SCRIPT_METADATA.finditer(data)] if b"# /// script\n" in data else []
    for start, end, spec in charged((each for region in regions for each in _in_toml(data, *region)), 10):
        record_package(ledger, Site(document, start, end), spec.decode(errors="replace"), "PyPI")


def _read_requirements(ledger: Ledger, document: Document) -> None:
    for line in charged(_LINE.finditer(document.data), 10):
        site, spec = Site(document, *line.span(1)), line[1].decode().partition(" #")[0]
        option, _, value = spec.replace("=", " ", 1).partition(" ")
        if option in (*REGISTRY_OPTIONS, "-f"):
            ledger.at_host(Kind.REGISTRY, site, Value(value))
        elif not spec.startswith("-") or "://" in spec:
            record_package(ledger, site, spec, "PyPI")


def _in_toml(data: bytes, start: int, end: int) -> Iterator[tuple[int, int, bytes]]:
    table = b""
    for found in charged(_IN_TOML.finditer(data, start, end), 5):
        table = found["table"] or table
        is_of_packages = re.search(rb"dependenc(ies|y-groups)$", table)
        if found["list"] and (is_of_packages or found["key"] in (b"dependencies", b"dev-dependencies", b"requires")):
            strings = _STRING.finditer(data, *found.span("list"))
            yield from ((*string.span(), string[1] or string[2]) for string in strings)
        elif found["wanted"] and is_of_packages and found["key"] != b"python":  # As Poetry writes them
            yield *found.span(), found["key"] + b" " + found["wanted"]
