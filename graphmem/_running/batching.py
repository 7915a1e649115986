"""Collects small records in memory and writes them together, so that a read never waits for the disk."""

import logging
import threading
from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from graphmem._running.scope import scoped
from graphmem.errors import GraphmemError

T = TypeVar("T")

_log = logging.getLogger("graphmem")
_FLUSH_SECONDS = 2.0  # a crash loses at most this much
_MOST_KEPT = 100_000  # while the ledger is away
_NOTHING_STORED = ("LEDGER_UNREACHABLE", "LEDGER_LOCKED")


class Batcher(ABC, Generic[T]):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._flushing = threading.Lock()
        self._items: list[T] = []
        self._timer: threading.Timer | None = None

    def add(self, item: T) -> None:
        with self._lock:
            self._items.append(item)
            if self._timer is None:
                self._timer = threading.Timer(_FLUSH_SECONDS, self.flush)
                self._timer.daemon = True
                self._timer.start()

    def flush(self) -> None:
        with self._flushing, scoped(None):
            with self._lock:
                items, self._items = self._items, []
                if self._timer is not None:
                    self._timer.cancel()
                self._timer = None
            try:
                if items:
                    self._write(items)
            except GraphmemError as error:  # reads go on when the disk is full
                if error.reason in _NOTHING_STORED and len(items) <= _MOST_KEPT:
                    for item in items:
                        self.add(item)
                else:
                    _log.warning("%s dropped %d records: %s", type(self).__name__, len(items), error.reason)

    @abstractmethod
    def _write(self, items: list[T]) -> None:
        """Store the items, and take those that were stored off the list."""
