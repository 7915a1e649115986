"""Counts recalls in memory and writes them in batches, so that a read never waits for the disk."""

import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from graphmem._ledger.ledger import Ledger
from graphmem.errors import GraphmemError

_log = logging.getLogger("graphmem")
_FLUSH_SECONDS = 5.0  # a crash loses at most this much counting


@dataclass
class _Tally:
    counters: Counter[str] = field(default_factory=Counter)
    recalled: Counter[str] = field(default_factory=Counter)
    at: datetime | None = None


class UsageLog:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._lock = threading.Lock()
        self._flushing = threading.Lock()
        self._tallies: dict[str, _Tally] = defaultdict(_Tally)
        self._timer: threading.Timer | None = None

    def note_recall(self, namespace: str, ids: Iterable[str], at: datetime, *, tokens: int, stale_hits: int) -> None:
        with self._lock:
            tally = self._tallies[namespace]
            tally.counters.update(recalls=1, tokens=tokens, stale_hits=stale_hits)
            tally.recalled.update(ids)
            tally.at = at
            if self._timer is None:
                self._timer = threading.Timer(_FLUSH_SECONDS, self.flush)
                self._timer.daemon = True
                self._timer.start()

    def flush(self) -> None:
        with self._flushing:
            with self._lock:
                tallies, self._tallies = self._tallies, defaultdict(_Tally)
                if self._timer is not None:
                    self._timer.cancel()
                self._timer = None
            try:
                for namespace, tally in tallies.items():
                    self._write(namespace, tally)
            except GraphmemError as error:  # reads go on when the disk is full
                _log.warning("Recall counts were not saved: %s", error.reason)

    def _write(self, namespace: str, tally: _Tally) -> None:
        with self._ledger.write(namespace) as session:
            session.upkeep.count(tally.counters)
            if tally.at:
                records = session.memories.by_ids(tally.recalled)
                session.memories.count_recalls({r.number: tally.recalled[r.memory.id] for r in records}, tally.at)
