"""A quick test, made from the catalogue, of whether Python or JavaScript could yield a fact. The rest is skipped."""

from collections import defaultdict
from collections.abc import Iterable, Set
from functools import cache

from auditskill.catalogue.places import path_in_string
from auditskill.catalogue.rows import rows
from auditskill.extract.values import Value
from auditskill.support.patterns import Pattern, regex

# Handlers that only pass values on. Code that calls nothing else yields no fact.
_MAKE_NO_FACT = frozenset(
    "propagate sanitize print dump encode join_path list_folder declare_option parse_arguments promise get_attribute "
    "pipe ask command_line get_members temporary_folder make_url merge_into bind_arguments "
    "handle_command declare_record search_text split_path log load_dotenv".split()
)
_TO_NAMES = bytes(byte if byte < 128 and (chr(byte).isalnum() or chr(byte) in "_$") else 32 for byte in range(256))
_NAME = regex(r"\w+")
_DYNAMIC_IMPORT = Pattern(r"\bimport *\(")
_COMPUTED_MEMBER = {
    "python": Pattern(r"getattr|vars\(|__dict__"),
    **dict.fromkeys(("javascript", "typescript", "tsx"), Pattern(r"Reflect|[\w)]\[[^\]]")),
}


@cache
def _triggers() -> tuple[frozenset[str], dict[str, set[str]]]:
    """The names that trigger a reading by themselves, and for each module the members that do. `*` is any member."""
    alone, members = set[str](), defaultdict[str, set[str]](set)
    for row in rows():
        if row.does in _MAKE_NO_FACT or row.language == "powershell":
            continue
        alone.update(row.methods)
        # A handle such as `<file>` comes from another call, which is a trigger itself.
        for name in (name for name in (*row.dotted_calls, *row.attributes) if not name.startswith("<")):
            module, member = _NAME.findall(name.partition(".")[0])[-1], name.rpartition(".")[2].removesuffix("()")
            if "." in name:
                members[module].add(member)
            else:
                alone.add(module)
    return frozenset(alone - {"import"}), members


@cache
def _modules() -> frozenset[str]:
    return frozenset(_triggers()[1])


def names_in(source: bytes) -> set[str]:
    return set(source.translate(_TO_NAMES).decode().split())


def may_make_facts(source: bytes, language: str, names: Set[str], bound: Iterable[Value]) -> bool:
    """Whether the code could yield a fact. `names` are the identifiers in it, and `bound` are their known values."""
    if b"://" in source or b"$`" in source or (b"import" in source and _DYNAMIC_IMPORT.found_in(source)):
        return True
    if path_in_string().found_in(source):
        return True
    names = set(names)
    for value in bound:
        if value.is_tracked:
            return True
        names.update(_NAME.findall(value.ref))
    alone, members = _triggers()
    if not names.isdisjoint(alone):
        return True
    if not (modules := _modules() & names):
        return False
    wanted = set().union(*(members[module] for module in modules))
    prefixes = tuple(member[:-1] for member in wanted if member.endswith("*"))
    return (
        not names.isdisjoint(wanted)
        or any(name.startswith(prefixes) for name in names if prefixes)
        or _COMPUTED_MEMBER[language].found_in(source)
    )
