"""An open store: the ledger, its indexes and the write path."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from graphmem._core.settings import Settings
from graphmem._core.times import system_clock
from graphmem._index.engines import check_engine
from graphmem._index.pool import IndexPool
from graphmem._ledger.opening import open_ledger
from graphmem._models.embedder import embedder_name
from graphmem._read.view import View
from graphmem._service.audit_log import AuditLog
from graphmem._service.catching_up import CatchingUp
from graphmem._service.following import Following, drop
from graphmem._service.usage import UsageLog
from graphmem._write.writer import Writer

T = TypeVar("T")

_ATTEMPTS = 3


class Store:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.settings = settings
        self.clock: Callable[[], datetime] = system_clock
        self.embedder = embedder_name(settings.models)
        check_engine(settings.indexes.graph_engine)
        self.ledger = open_ledger(folder, settings)
        try:
            self.ledger.use_embedder(self.embedder)
            self.writer = Writer(self.ledger, settings, lambda: self.clock())
            is_encrypted = settings.encryption.key is not None or settings.encryption.key_file is not None
            self._indexes = IndexPool(folder, settings.indexes, in_memory=is_encrypted)
            self._indexes.align(self.ledger.commits())
            self._following = Following(folder, self.ledger, self._indexes) if self.ledger.is_shared else None
        except BaseException:
            self.ledger.close()
            raise
        self.vocabulary = self.writer.vocabulary
        self.audit = AuditLog(self.ledger, settings.audit.keep_days)
        self.usage = UsageLog(self.ledger)
        self._catching_up = CatchingUp(self._catch_up)
        self.ledger.on_commit = self._catching_up.note_write

    @contextmanager
    def view(self, namespace: str) -> Iterator[View]:
        self.writer.archive_expired(namespace)
        self._catching_up.note_read(namespace)
        with (
            self._indexes.borrow(namespace) as indexes,
            self._following.read(namespace, indexes) if self._following else self.ledger.read(namespace) as session,
        ):
            yield View(session, indexes, self.settings, self.vocabulary, self.clock())

    def search(self, namespace: str, read: Callable[[View], T]) -> T:
        """A read that uses the indexes. One that an edit overtakes could see neither version, so it starts again."""
        for _ in range(_ATTEMPTS):
            with self.view(namespace) as view:
                result = read(view)
            if not view.session.feed.is_overtaken:
                break
        return result

    def purge(self, *, only_if_due: bool = False) -> None:
        """A namespace stays marked until the last step, so a purge that is cut short is finished by the next."""
        with self.ledger.whole() as whole:
            due = whole.purges_due()
        if only_if_due and not due:
            return
        self.ledger.erase_deleted()  # first: a read that began before the deletion could refill an index
        for namespace, seq in due.items():
            with self._indexes.borrow(namespace) as indexes:
                drop(indexes)
            self.ledger.note_purged(namespace, seq)

    def close(self) -> None:
        with closing(self.ledger):
            self._catching_up.finish()
            self.usage.flush()
            self.audit.flush()
            if self._following:
                self._following.stop()
            self._indexes.close()
            if self._following:
                self._following.save()
            else:
                self._indexes.align(self.ledger.commits())

    def _catch_up(self, namespace: str) -> None:
        for name in ("search", "graph"):  # each with a snapshot of its own, since a long one holds up a purge
            with self.view(namespace) as view:
                getattr(view.indexes, name).use(view.session, lambda _: None)
