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
from graphmem._ledger.ledger import ERASURE_DUE
from graphmem._ledger.opening import open_ledger
from graphmem._models.embedder import embedder_name
from graphmem._read.shapes import ShapeCache
from graphmem._read.view import View
from graphmem._service.audit_log import AuditLog
from graphmem._service.catching_up import CatchingUp
from graphmem._service.chores import Chore
from graphmem._service.exports import Exports
from graphmem._service.following import Following, drop
from graphmem._service.pinning import pinned
from graphmem._service.readers import ReadingByModel, ReadingLocally
from graphmem._service.usage import UsageLog
from graphmem._write.writer import Writer

T = TypeVar("T")

_ATTEMPTS = 3
_ERASE_AFTER_SECONDS = 300.0  # a purge rewrites the ledger, so one serves all that is forgotten meanwhile


class Store:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.settings = self.given_settings = settings
        self.clock: Callable[[], datetime] = system_clock
        self.embedder = embedder_name(settings.models)
        check_engine(settings.indexes.graph_engine)
        self.ledger = open_ledger(folder, settings)
        try:
            self.ledger.use_embedder(self.embedder)
            self.settings = settings = pinned(settings, self.ledger)
            self.writer = Writer(self.ledger, settings, lambda: self.clock())
            self.model_reader = ReadingByModel(self.writer) if settings.extraction.endpoint.url else None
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
        self._shapes = ShapeCache(self.vocabulary)
        self._readers = [Chore("reading", ReadingLocally(self.writer).work)]
        self._readers += [Chore("reading by the endpoint", self.model_reader.work)] if self.model_reader else []
        self._erasing = Chore("erasing", self._erase_forgotten, delay=_ERASE_AFTER_SECONDS)
        self.watched = [*self._readers, self._erasing]
        self.exports = Exports()
        self.ledger.on_commit = self._note_commit
        self._note_commit("", 0)  # whatever the last process left undone

    def troubles(self) -> list[str]:
        return list(filter(None, [*(chore.trouble for chore in self.watched), self._catching_up.trouble]))

    @contextmanager
    def view(self, namespace: str) -> Iterator[View]:
        self.writer.archive_expired(namespace)
        self._catching_up.note_read(namespace)
        with (
            self._indexes.borrow(namespace) as indexes,
            self._following.read(namespace, indexes) if self._following else self.ledger.read(namespace) as session,
        ):
            yield View(session, indexes, self.settings, self.vocabulary, self.clock(), self._shapes)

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
        self.exports.clear()
        self.ledger.erase_deleted()  # first: a read that began before the deletion could refill an index
        for namespace, seq in due.items():
            with self._indexes.borrow(namespace) as indexes:
                drop(indexes)
            self.ledger.note_purged(namespace, seq)

    def close(self) -> None:
        with closing(self.ledger):
            for chore in (*self._readers, self._erasing):
                chore.stop()
            self._erasing.run_once()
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

    def _note_commit(self, namespace: str, memories: int) -> None:
        if memories:
            self._catching_up.note_write(namespace, memories)
        for chore in (*self._readers, self._erasing):
            chore.wake()

    def _erase_forgotten(self) -> None:
        """A shared ledger is purged by scheduled maintenance instead, as that holds up every server."""
        if not self.ledger.is_shared and (asked := self.ledger.note(ERASURE_DUE)):
            self.purge(only_if_due=True)
            self.ledger.replace_note(ERASURE_DUE, asked, "")

    def _catch_up(self, namespace: str) -> None:
        for name in ("search", "graph"):  # each with a snapshot of its own, since a long one holds up a purge
            with self.view(namespace) as view:
                getattr(view.indexes, name).use(view.session, lambda _: None)
