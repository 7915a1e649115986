"""A caller's `Filter`, checked and resolved, in the form that the ledger and the search index both apply."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from graphmem._ledger.records import SEARCHABLE

COLUMNS = ("kind", "source", "author", "thread", "key")  # a filter matches these exactly


@dataclass(frozen=True, kw_only=True)
class Selection:
    statuses: tuple[str, ...] = SEARCHABLE
    equal: Mapping[str, str] = field(default_factory=dict)  # by name in COLUMNS
    labels: frozenset[str] = frozenset()
    since: datetime | None = None
    until: datetime | None = None
    entities: tuple[str, ...] | None = None  # mentions any of these keys
    numbers: frozenset[int] | None = None  # is one of these


EVERYTHING_SEARCHABLE = Selection()
