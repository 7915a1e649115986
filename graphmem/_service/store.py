"""An open store: the ledger, its indexes and the write path."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from graphmem._core.settings import LEDGER_FILE, Settings
from graphmem._core.times import system_clock
from graphmem._index.pool import IndexPool
from graphmem._ledger.ledger import Ledger
from graphmem._models.embedder import embedder_name
from graphmem._read.view import View
from graphmem._service.usage import UsageLog
from graphmem._write.writer import Writer
from graphmem.errors import FailedPreconditionError


class Store:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.settings = settings
        self.clock: Callable[[], datetime] = system_clock
        self.embedder = embedder_name(settings.models)
        self.ledger = Ledger(folder / LEDGER_FILE)
        try:
            self._check_embedder()
            self.writer = Writer(self.ledger, settings, lambda: self.clock())
        except BaseException:
            self.ledger.close()
            raise
        self.vocabulary = self.writer.vocabulary
        self.usage = UsageLog(self.ledger)
        self._indexes = IndexPool(folder, settings.indexes.open_namespaces)
        self._indexes.align(self.ledger.commits())

    @contextmanager
    def view(self, namespace: str) -> Iterator[View]:
        self.writer.archive_expired(namespace)
        with self._indexes.borrow(namespace) as indexes, self.ledger.read(namespace) as session:
            yield View(session, indexes, self.settings, self.vocabulary, self.clock())

    def close(self) -> None:
        with closing(self.ledger):
            self.usage.flush()
            self._indexes.close()
            self._indexes.align(self.ledger.commits())

    def _check_embedder(self) -> None:
        if (recorded := self.ledger.embedder(self.embedder)) != self.embedder:
            raise FailedPreconditionError(
                f"This store was embedded with {recorded}, but models.embedder is {self.embedder}. "
                "Change the setting back, or export the store and restore it into a new one.",
                "EMBEDDER_CHANGED",
            )
