"""An open store: the ledger, and the namespaces in it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from datetime import datetime
from pathlib import Path

from graphmem._index.engines import check_engine
from graphmem._index.folders import align_indexes, remove_indexes
from graphmem._ledger.ledger import Session
from graphmem._ledger.opening import open_ledger
from graphmem._models.embedder import analysis_name, embedder_name
from graphmem._settings.schema import Settings
from graphmem._store.exports import Exports
from graphmem._store.following import Following
from graphmem._store.namespace import Namespace
from graphmem._store.pinning import pinned
from graphmem._store.pool import NamespacePool
from graphmem._store.revision import Revision
from graphmem._wire.times import system_clock


class Store:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.clock: Callable[[], datetime] = system_clock
        self.embedder = embedder_name(settings.models)
        self.vocabulary = settings.extraction.vocabulary()
        self.exports = Exports()
        self._folder = folder
        self._is_encrypted = settings.encryption.key is not None or settings.encryption.key_file is not None
        self._pool = NamespacePool(self._new_namespace, settings.indexes.open_namespaces)
        check_engine(settings.indexes.graph_engine)
        self.ledger = open_ledger(folder, settings)
        try:
            self.ledger.use_embedder(analysis_name(settings.models))
            self.settings = pinned(settings, self.ledger)
            if self._is_encrypted:  # an encrypted ledger may have been put in the place of a plain one
                remove_indexes(folder)
            align_indexes(folder, self.ledger.commits())
            self._following = Following(folder, self.ledger, self._pool) if self.ledger.is_shared else None
        except BaseException:
            self.ledger.close()
            raise

    def namespace(self, name: str) -> AbstractContextManager[Namespace]:
        return self._pool.borrow(name)

    @contextmanager
    def reading(self, name: str) -> Iterator[Session]:
        with self.namespace(name) as namespace, namespace.read() as session:
            yield session

    @contextmanager
    def revising(self, name: str, *, dry_run: bool = False) -> Iterator[Revision]:
        with self.namespace(name) as namespace, namespace.write(dry_run=dry_run) as revision:
            yield revision

    def purge(self, *, only_if_due: bool = False) -> None:
        """A namespace stays marked until the last step, so a purge that is cut short is finished by the next."""
        with self.ledger.whole() as whole:
            due = whole.purges_due()
        if only_if_due and not due:
            return
        self.exports.clear()
        self.ledger.erase_deleted()  # first: a read that began before the deletion could refill an index
        for name, seq in due.items():
            with self.namespace(name) as namespace:
                namespace.drop_indexes()
            self.ledger.note_purged(name, seq)

    def close(self) -> None:
        with closing(self.ledger):
            if self._following:
                self._following.stop()
            self._pool.close()
            if self._following:
                self._following.save()
            else:
                align_indexes(self._folder, self.ledger.commits())

    def _new_namespace(self, name: str) -> Namespace:
        folder, indexes = None if self._is_encrypted else self._folder, self.settings.indexes
        return Namespace(name, self.ledger, self._snapshot, folder, indexes, self.vocabulary, lambda: self.clock())

    def _snapshot(self, namespace: Namespace) -> AbstractContextManager[Session]:
        return self._following.read(namespace) if self._following else self.ledger.read(namespace.name)
