"""One namespace at one moment, as a read sees it. The indexes propose, and the ledger decides."""

from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import TypeVar

from graphmem._facts.edges import Direction, Edge, Period
from graphmem._ledger.ledger import Session
from graphmem._ledger.records import IN_GRAPH
from graphmem._ledger.selection import EVERYTHING_SEARCHABLE, Selection
from graphmem._models.embedder import Vectors
from graphmem._planning.choices import Choice
from graphmem._read.directory import LedgerDirectory
from graphmem._running.baton import holding_the_baton
from graphmem._running.scope import stop_if_unwanted
from graphmem._settings.schema import Settings
from graphmem._store.namespace import Namespace
from graphmem._store.store import Store
from graphmem_extractors._records import Referent
from graphmem_extractors._vocabulary import Vocabulary

T = TypeVar("T")

_ATTEMPTS = 3


@dataclass(frozen=True)
class View:
    session: Session
    namespace: Namespace
    settings: Settings
    vocabulary: Vocabulary
    now: datetime
    selection: Selection = EVERYTHING_SEARCHABLE
    embedded: Mapping[tuple[str, ...], Future[Vectors]] = field(default_factory=dict)  # texts that were begun ahead

    @cached_property
    def directory(self) -> LedgerDirectory:
        return LedgerDirectory(self.session, self.vocabulary)

    @property
    def is_empty(self) -> bool:
        """A namespace that was never written to gets no index files."""
        return not self.session.feed.seq

    def choices(self) -> list[Choice]:
        return self.namespace.shapes.choices(self.session)

    def expects_a_model(self) -> bool:
        """Whether text that only the local reader has read counts as unread."""
        return bool(self.settings.extraction.endpoint.url) or self.session.readings.has_had_a_model()

    def happened_by(self, as_of: datetime | None) -> Selection:
        end = as_of and as_of + timedelta(microseconds=1)
        return replace(self.selection, until=min(filter(None, (end, self.selection.until)), default=None))

    def entities_of(self, entity_type: str, limit: int) -> list[Referent]:
        found = self.session.entities.page("", limit, type_=entity_type)
        is_whole = self.selection == EVERYTHING_SEARCHABLE
        return [each for each in found if is_whole or self.session.entities.is_mentioned_by(each.key, self.selection)]

    def is_vouched_for(self, key: str) -> bool:
        return self.session.entities.is_mentioned_by(key, Selection(equal={"trust": "trusted"}))

    def edges(
        self,
        keys: Collection[str],
        predicates: Collection[str] | None,
        direction: Direction,
        period: Period,
        limit: int,
    ) -> list[Edge]:
        stop_if_unwanted()
        if self.is_empty:
            return []
        ids = self.namespace.graph.use(
            self.session, lambda graph: graph.hop(keys, predicates, direction, period, limit)
        )
        edges = [edge for edge in self.session.facts.edges(self.selected_facts(ids)) if edge.holds_in(period)]
        return sorted(edges, key=lambda edge: (edge.subject.key, edge.object.key, edge.predicate, edge.valid_from))

    def selected_facts(self, fact_ids: list[str]) -> list[str]:
        if self.selection == EVERYTHING_SEARCHABLE:
            return fact_ids
        sources = self.session.facts.sources(fact_ids)
        numbers = {number for each in sources.values() for number, _ in each}
        allowed = set(self.session.memories.matching(replace(self.selection, statuses=IN_GRAPH), numbers))
        return [id_ for id_ in fact_ids if any(number in allowed for number, _ in sources.get(id_, ()))]


@contextmanager
def viewing(store: Store, name: str) -> Iterator[View]:
    with store.namespace(name) as namespace, namespace.read() as session:
        yield View(session, namespace, store.settings, store.vocabulary, store.clock())


def searched(store: Store, name: str, read: Callable[[View], T]) -> T:
    """A read that uses the indexes. One that an edit overtakes could see neither version, so it starts again."""
    for _ in range(_ATTEMPTS):
        # A read from PostgreSQL mostly waits, so there the threads are better left to run together.
        with nullcontext() if store.settings.ledger.url else holding_the_baton(), viewing(store, name) as view:
            result = read(view)
        if not view.session.feed.is_overtaken:
            break
    return result
