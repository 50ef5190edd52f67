"""YAML and JSON from strangers, as plain strings, lists and dicts, within bounds."""

from typing import Any

from auditskill.work import charged

_MAX_DEPTH = 64


class TooDeepError(ValueError):
    pass


class Text(str):
    """A scalar that remembers the characters it was read from."""

    __slots__ = ("end", "start")
    start: int
    end: int


def parse_structured(text: str) -> Any:
    """The first document of `text`, or ValueError. No scalar is converted, so `name: 2048` stays a name.

    Built from events, because libyaml's composer recurses without bound. An alias shares its anchor's object.
    """
    import yaml

    stack: list[list[Any]] = [[]]
    opened: list[str | None] = []
    anchors: dict[str | None, Any] = {}
    try:
        for event in charged(yaml.parse(text, yaml.CBaseLoader), 6):
            value: Any
            if len(stack) > _MAX_DEPTH:
                raise TooDeepError
            if isinstance(event, yaml.ScalarEvent):
                value = anchors[event.anchor] = Text(event.value)
                value.start, value.end = event.start_mark.index, event.end_mark.index  # type: ignore[union-attr]
            elif isinstance(event, yaml.CollectionStartEvent):
                stack.append([])
                opened.append(event.anchor)
                continue
            elif isinstance(event, yaml.CollectionEndEvent):
                value = stack.pop()
                if isinstance(event, yaml.MappingEndEvent):
                    value = {key: item for key, item in zip(value[::2], value[1::2], strict=True) if type(key) is Text}
                anchors[opened.pop()] = value
            elif isinstance(event, yaml.AliasEvent):
                value = anchors.get(event.anchor)
            elif isinstance(event, yaml.DocumentEndEvent):
                break
            else:
                continue
            stack[-1].append(value)
    except yaml.YAMLError as error:
        raise ValueError("not valid YAML") from error
    return stack[0][0] if stack[0] else None
