"""One namespace: its part of the ledger, with the indexes and caches that follow it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path

from graphmem._index.attributes import Attributes
from graphmem._index.folders import index_folder
from graphmem._index.follower import Follower
from graphmem._index.graph import KuzuGraph
from graphmem._index.search import LanceSearch
from graphmem._index.topics import Topics
from graphmem._ledger.ledger import Ledger, Session
from graphmem._running.scope import current_scope, scoped
from graphmem._running.tracing import span
from graphmem._settings.schema import IndexSettings
from graphmem._store.revision import Revision
from graphmem._store.shapes import ShapeCache
from graphmem.errors import UnavailableError
from graphmem_extractors._vocabulary import Vocabulary

Snapshot = Callable[["Namespace"], AbstractContextManager[Session]]


class Namespace:
    """Making one costs nothing: each index opens when it is first used. With no `folder` they live in memory."""

    def __init__(
        self,
        name: str,
        ledger: Ledger,
        snapshot: Snapshot,
        folder: Path | None,
        settings: IndexSettings,
        vocabulary: Vocabulary,
        clock: Callable[[], datetime],
    ) -> None:
        self.name = name
        self._ledger, self._snapshot, self._vocabulary, self._clock = ledger, snapshot, vocabulary, clock
        graph, search = (folder and index_folder(folder, kind, name) for kind in ("graph", "search"))
        self.graph = Follower(graph, partial(KuzuGraph, settings.graph_engine), f"{settings.graph_engine} 2")
        self.search = Follower(search, partial(LanceSearch, settings.in_memory_windows), "lance 3")
        self.topics = Follower(None, Topics)
        self.attributes = Follower(None, Attributes)
        self.shapes = ShapeCache(vocabulary)

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One snapshot, in which nothing has expired. A call that will write learns here if writes are paused."""
        with self._snapshot(self) as session:
            if current_scope().stops_when_paused:
                session.refuse_if_paused()
            if not session.memories.expired(self._clock()):
                yield session
                return
        with scoped(None), self.write():
            pass
        with self._snapshot(self) as session:
            yield session

    @contextmanager
    def write(self, *, dry_run: bool = False, expires: bool = True) -> Iterator[Revision]:
        """One transaction. It first archives what has expired, so that only maintenance has to allow for that."""
        with span("commit"), self._ledger.write(self.name, dry_run=dry_run) as session:
            revision = Revision(session, self._vocabulary)
            if expires and (expired := session.memories.expired(self._clock())):
                for record in expired:
                    revision.change(record, status="archived", archived_because="expired")
                revision.finish()
                session.memories.touched.clear()  # it is not the caller's doing
            yield revision

    def drop_indexes(self) -> None:
        try:
            for index in (self.graph, self.search, self.topics, self.attributes):
                index.drop()
        except OSError as error:
            raise UnavailableError(f"Cannot remove an index: {error.strerror}. Purge again.") from None
        self.shapes = ShapeCache(self._vocabulary)

    def close(self) -> None:
        for index in (self.graph, self.search, self.topics, self.attributes):
            index.close()
