"""An open store: the ledger, its indexes and the write path."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from graphmem._core.settings import LEDGER_FILE, Settings
from graphmem._core.times import system_clock
from graphmem._index.engines import check_engine
from graphmem._index.pool import IndexPool
from graphmem._ledger.cipher import read_key
from graphmem._ledger.ledger import Ledger
from graphmem._models.embedder import embedder_name
from graphmem._read.view import View
from graphmem._service.audit_log import AuditLog
from graphmem._service.usage import UsageLog
from graphmem._write.writer import Writer
from graphmem.errors import FailedPreconditionError, UnavailableError


class Store:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.settings = settings
        self.clock: Callable[[], datetime] = system_clock
        self.embedder = embedder_name(settings.models)
        check_engine(settings.indexes.graph_engine)
        key = read_key(settings.encryption)
        self.ledger = Ledger(folder / LEDGER_FILE, key)
        try:
            self._check_embedder()
            self.writer = Writer(self.ledger, settings, lambda: self.clock())
        except BaseException:
            self.ledger.close()
            raise
        self.vocabulary = self.writer.vocabulary
        self.audit = AuditLog(self.ledger, settings.audit.keep_days)
        self.usage = UsageLog(self.ledger)
        self._indexes = IndexPool(folder, settings.indexes, in_memory=key is not None)
        self._indexes.align(self.ledger.commits())

    @contextmanager
    def view(self, namespace: str) -> Iterator[View]:
        self.writer.archive_expired(namespace)
        with self._indexes.borrow(namespace) as indexes, self.ledger.read(namespace) as session:
            yield View(session, indexes, self.settings, self.vocabulary, self.clock())

    def purge(self, *, only_if_due: bool = False) -> None:
        """A namespace stays marked until the last step, so a purge that is cut short is finished by the next."""
        with self.ledger.whole() as whole:
            due = whole.purges_due()
        if only_if_due and not due:
            return
        self.ledger.erase_deleted()  # first: a read that began before the deletion could refill an index
        for namespace, seq in due.items():
            with self._indexes.borrow(namespace) as indexes:
                try:
                    indexes.graph.drop()
                    indexes.search.drop()
                except OSError as error:
                    raise UnavailableError(f"Cannot remove an index: {error.strerror}. Purge again.") from None
            with self.ledger.whole(write=True) as whole:
                whole.note_purged(namespace, seq)

    def close(self) -> None:
        with closing(self.ledger):
            self.usage.flush()
            self.audit.flush()
            self._indexes.close()
            self._indexes.align(self.ledger.commits())

    def _check_embedder(self) -> None:
        if (recorded := self.ledger.embedder(self.embedder)) != self.embedder:
            raise FailedPreconditionError(
                f"This store was embedded with {recorded}, but models.embedder is {self.embedder}. "
                "Change the setting back, or run `graphmem reembed`.",
                "EMBEDDER_CHANGED",
            )
