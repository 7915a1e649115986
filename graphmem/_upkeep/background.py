"""Starts the work that each commit may call for, and finishes it when the store closes."""

from graphmem._ledger.ledger import ERASURE_DUE
from graphmem._running.chores import Chore
from graphmem._upkeep.catching_up import CatchingUp
from graphmem._upkeep.readers import ReadingByModel, ReadingLocally
from graphmem._upkeep.usage import UsageLog
from graphmem._write.writer import Writer

_ERASE_AFTER_SECONDS = 300.0  # a purge rewrites the ledger, so one serves all that is forgotten meanwhile


class Upkeep:
    def __init__(self, writer: Writer) -> None:
        self._store = store = writer.store
        self.model_reader = ReadingByModel(writer) if store.settings.extraction.endpoint.url else None
        self.usage = UsageLog(store.ledger)
        self.catching_up = CatchingUp(self._catch_up)
        self._erasing = Chore("erasing", self._erase_forgotten, delay=_ERASE_AFTER_SECONDS)
        self._chores = [Chore("reading", ReadingLocally(writer).work), self._erasing]
        self._chores += [Chore("reading by the endpoint", self.model_reader.work)] if self.model_reader else []
        self.watched = list(self._chores)
        store.ledger.on_commit = self._note_commit
        self._note_commit("", 0)  # whatever the last process left undone

    def troubles(self) -> list[str]:
        return list(filter(None, [*(chore.trouble for chore in self.watched), self.catching_up.trouble]))

    def finish(self) -> None:
        for chore in self._chores:
            chore.stop()
        self._erasing.run_once()
        self.catching_up.finish()
        self.usage.flush()

    def _note_commit(self, namespace: str, memories: int) -> None:
        if memories:
            self.catching_up.note_write(namespace, memories)
        for chore in self._chores:
            chore.wake()

    def _erase_forgotten(self) -> None:
        """A shared ledger is purged by scheduled maintenance instead, as that holds up every server."""
        ledger = self._store.ledger
        if not ledger.is_shared and (asked := ledger.note(ERASURE_DUE)):
            self._store.purge(only_if_due=True)
            ledger.replace_note(ERASURE_DUE, asked, "")

    def _catch_up(self, name: str) -> None:
        """Each index has a snapshot of its own, since a long one holds up a purge."""
        with self._store.namespace(name) as namespace:
            with namespace.read() as session:
                namespace.search.use(session, lambda _: None)
            with namespace.read() as session:
                namespace.graph.use(session, lambda _: None)
