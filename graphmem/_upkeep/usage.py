"""Counts recalls, for `status` and for what a size budget keeps."""

from collections import Counter, defaultdict
from datetime import datetime
from typing import NamedTuple

from graphmem._ledger.ledger import Ledger
from graphmem._models.tokens import count_tokens
from graphmem._running.batching import Batcher


class Use(NamedTuple):
    namespace: str
    ids: list[str]
    at: datetime
    texts: list[str]  # that the caller got; their tokens are counted here, off the request path
    stale_hits: int


class UsageLog(Batcher[Use]):
    def __init__(self, ledger: Ledger) -> None:
        super().__init__()
        self._ledger = ledger

    def _write(self, items: list[Use]) -> None:
        by_namespace = defaultdict(list)
        for use in items:
            by_namespace[use.namespace].append(use)
        for namespace, uses in by_namespace.items():
            totals = {
                "tokens": sum(count_tokens(text) for use in uses for text in use.texts),
                "stale_hits": sum(use.stale_hits for use in uses),
            }
            recalled = Counter(id_ for use in uses for id_ in use.ids)
            with self._ledger.write(namespace) as session:
                session.upkeep.count({"recalls": len(uses), **totals})
                records = session.memories.by_ids(recalled)
                session.memories.count_recalls({r.number: recalled[r.memory.id] for r in records}, uses[-1].at)
            items[:] = [use for use in items if use.namespace != namespace]
