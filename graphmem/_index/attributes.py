"""What entries and front matter say of each name, in memory only."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from graphmem._index.in_memory import InMemoryOnly
from graphmem._ledger.ledger import Session
from graphmem._ledger.records import Record
from graphmem.types import Attribute
from graphmem_extractors._keys import name_key
from graphmem_extractors._structure.roles import holder_type, role_of

_OF_THE_PAGE = re.compile(
    r"(?:link_?)?title|description|summary|layout|weight|slug|permalink|draft|toc|id|author|url|keywords|menu|cspell.*"
    r"|sidebar.*|nav.*|aliases|redirect.*|.*date.*|last_?(?:mod|updated|reviewed).*|updated|created|published|review_in"
)
_LONGEST = 250  # characters
_BATCH = 1_000


def attribute_name(label: str) -> str:
    """`Slack Channel`, `slackChannel` and `example.com/slack-channel` are one name."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"^[\w.-]+\.\w+/", "", label))
    return "_".join(re.findall(r"[^\W_]+", spaced.casefold()))


def comparable(name: str, value: str) -> set[str]:
    """Each of its values. A tier of "Tier-1" is 1."""
    words = (" ".join(re.findall(r"[^\W_]+", each.casefold())) for each in (value, *value.split(",")))
    return {each.removeprefix(name.replace("_", " ")).strip() or each for each in words if each}


class Attributes(InMemoryOnly):
    def __init__(self, _: Path | None = None) -> None:
        self._by_key: dict[str, dict[int, list[Attribute]]] = defaultdict(dict)
        self._key_of: dict[int, str] = {}
        self.names_of: dict[str, Counter[str]] = defaultdict(Counter)  # the attributes that have each value

    def of(self, names: Iterable[str]) -> tuple[Attribute, ...]:
        """The latest value of each."""
        found = [a for name in names for own in self._by_key.get(name_key(name), {}).values() for a in own]
        latest = {each.name: each for each in sorted(found, key=lambda a: (a.since, -(a.line or 0), a.memory_id))}
        return tuple(latest[name] for name in sorted(latest))

    def load(self, session: Session) -> None:
        self._take_in(session, session.memories.described())

    def apply(self, session: Session, since: int, wait: Callable[[], None]) -> bool:
        changed = set(map(int, session.feed.since("memory", since)))
        for number in changed & self._key_of.keys():
            self._count(self._by_key[self._key_of.pop(number)].pop(number), -1)
        self._take_in(session, changed.intersection(session.memories.described()) if len(changed) > _BATCH else changed)
        return False

    def _take_in(self, session: Session, numbers: Collection[int]) -> None:
        listed = sorted(numbers)
        for start in range(0, len(listed), _BATCH):
            for number, record in session.memories.by_numbers(listed[start : start + _BATCH]).items():
                if found := list(_attributes(record)):
                    self._key_of[number] = key = name_key(record.subject or record.memory.title or "")
                    self._by_key[key][number] = found
                    self._count(found, 1)

    def _count(self, attributes: Iterable[Attribute], sign: int) -> None:
        for each in attributes:
            for value in comparable(each.name, each.value):
                self.names_of[value][each.name] += sign


def _attributes(record: Record) -> Iterator[Attribute]:
    memory, is_page = record.memory, not record.is_converted
    if not record.document or memory.status != "active" or memory.trust != "trusted" or not (record.subject or is_page):
        return
    place = {"since": memory.occurred_at, "memory_id": memory.id, "source": memory.source}
    for label, given in memory.metadata.items():
        name, values = attribute_name(label), given if isinstance(given, list) else [given]
        value = ", ".join(str(each) for each in values if isinstance(each, str | int | float))
        is_of_the_page = is_page and (_OF_THE_PAGE.fullmatch(name) or holder_type(label))
        is_other = is_of_the_page or name == "type" or value == record.subject
        if name and 0 < len(value) <= _LONGEST and not is_other and not role_of(label):
            yield Attribute(name=name, value=value, line=1 if is_page else memory.line, **place)  # type: ignore[arg-type]
