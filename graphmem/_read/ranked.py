"""A memory on its way to becoming a hit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from graphmem._ledger.records import Record
from graphmem.types import Fact


@dataclass(frozen=True)
class Ranked:
    record: Record
    signals: Mapping[str, float]  # the parts of its score
    path: tuple[str, ...] = ()  # the ids of the facts that reached it
    mentions: Callable[[], tuple[Fact, ...]] = tuple  # in place of stored facts: the shared names that reached it
    snippet: str | None = None  # None: the part that best matches the question
    superseded: bool = False
    relevance: float = 1.0
    outlives_change: bool = False  # a part of it was replaced, but the question is about another

    @cached_property
    def score(self) -> float:
        return sum(self.signals.values())
