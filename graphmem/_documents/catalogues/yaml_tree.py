"""YAML as mappings that know their line. Every scalar stays text, so `no` and `1.10` are names."""

from collections.abc import Iterator
from typing import Any

import yaml

from graphmem._documents.parsed import UnreadableFileError

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_DEPTH = 100
_ALIASED_CHARS = 5_000_000  # far more than shared settings come to, and little enough to walk


class Fields(dict[str, Any]):
    """A mapping, whose getters take a missing or misshapen value for an empty one."""

    def __init__(self, line: int = 0) -> None:
        super().__init__()
        self.line = line
        self.lines: dict[str, int] = {}  # of each key
        self.tags: dict[str, str] = {}  # of the values that have one, such as Compose's !override

    def text(self, key: str) -> str:
        value = self.get(key)
        return " ".join(value.split()) if isinstance(value, str) else ""

    def texts(self) -> dict[str, str]:
        return {key: text for key in self if (text := self.text(key))}

    def at(self, *keys: str) -> "Fields":
        return self.fields(keys[0]).at(*keys[1:]) if keys else self

    def fields(self, key: str) -> "Fields":
        value = self.get(key)
        return value if isinstance(value, Fields) else Fields()

    def each(self, key: str) -> list["Fields"]:
        value = self.get(key)
        return [item for item in value if isinstance(item, Fields)] if isinstance(value, list) else []

    def names(self, key: str) -> list[str]:
        """One name or a list of them. Anything else is refused, as facts would be lost with it."""
        value = self.get(key)
        items = [item for item in (value if isinstance(value, list) else [value]) if item is not None]
        if not all(isinstance(item, str) for item in items):
            raise UnreadableFileError(f"line {self.lines[key]}: {key} must be a name or a list of names; correct it")
        return [" ".join(item.split()) for item in items if item.strip()]


def load_documents(text: str, *, is_lenient: bool = False) -> list[Fields]:
    """If `is_lenient`, the last of two like keys holds, as it does for kubectl."""
    events = yaml.parse(text, _LOADER)
    builder = _Builder(events, is_lenient)
    try:
        documents = [builder.build(event, 0) for event in events if isinstance(event, yaml.NodeEvent)]
    except yaml.MarkedYAMLError as error:
        # An unclosed quote or bracket, or a missing colon, is only noticed further down.
        is_late = any(word in (error.context or "") for word in ("quoted", "flow", "simple key"))
        mark = error.context_mark if is_late else error.problem_mark
        line = mark.line + 1 if mark else 1
        raise UnreadableFileError(
            f"line {line}: not valid YAML; check its colons and quotes, and indent with spaces"
        ) from None
    except yaml.reader.ReaderError as error:
        character = chr(error.character) if isinstance(error.character, int) else error.character
        line = text.count("\n", 0, max(text.find(character), 0)) + 1
        raise UnreadableFileError(f"line {line}: YAML allows no control character; remove it") from None
    return [document for document in documents if isinstance(document, Fields)]


class _Builder:
    """PyYAML's own loaders keep no lines, and let aliases multiply without bound."""

    def __init__(self, events: Iterator[Any], is_lenient: bool) -> None:
        self._events, self._is_lenient = events, is_lenient
        self._anchors: dict[str, tuple[Any, int]] = {}  # each value, and its size with its aliases written out
        self._size = self._aliased = 0

    def build(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._follow(event)
        if depth > _DEPTH:
            raise _refusal(event, "nested too deep; flatten it")
        before = self._size
        self._size += 1 + len(getattr(event, "value", ""))
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in _NULLS else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.build(item, depth + 1) for item in self._children()]
        else:
            value = self._mapping(event, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before
        return None if event.tag == "!reset" else value  # Compose's way to take a setting back

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _follow(self, alias: yaml.AliasEvent) -> Any:
        if alias.anchor not in self._anchors:
            raise _refusal(alias, "an alias has no whole anchor above it; define one, or quote the value")
        value, size = self._anchors[alias.anchor]
        self._size += size
        self._aliased += size
        if self._aliased > _ALIASED_CHARS:
            raise _refusal(alias, f"its aliases stand for over {_ALIASED_CHARS:,} characters; use fewer")
        return value

    def _mapping(self, start: Any, depth: int) -> Fields:
        fields, merged = Fields(start.start_mark.line + 1), []
        for event in self._children():
            key = self.build(event, depth)
            key = getattr(event, "value", key)  # `null` is a name here
            value = self.build(opening := next(self._events), depth)
            if key == "<<":
                merged += value if isinstance(value, list) else [value]
            elif not isinstance(key, str):
                raise _refusal(event, "a key is not text; put quotes around a value that starts with {")
            elif key in fields and (depth == 1 or not self._is_lenient):
                raise _refusal(event, f"repeats the key on line {fields.lines[key]}; keep one, or put --- between them")
            else:
                fields[key], fields.lines[key] = value, event.start_mark.line + 1
                fields.tags |= {key: opening.tag} if getattr(opening, "tag", None) else {}
        for base in merged:
            if not isinstance(base, Fields):
                raise _refusal(start, "<< must merge a mapping; correct it")
            for key in [key for key in base if key not in fields]:
                fields[key], fields.lines[key] = base[key], base.lines[key]
        return fields


def _refusal(event: Any, problem: str) -> UnreadableFileError:
    return UnreadableFileError(f"line {event.start_mark.line + 1}: {problem}")
