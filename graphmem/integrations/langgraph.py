"""A LangGraph store, on which LangMem's tools work too. It needs `pip install 'graphmem[langgraph]'`."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile

from langgraph.store.base import BaseStore, GetOp, Item, ListNamespacesOp, Op, PutOp, Result, SearchItem, SearchOp

from graphmem._client.client import Client
from graphmem._wire import limits
from graphmem.errors import InvalidArgumentError, NotFoundError
from graphmem.integrations._langgraph_items import key_of, narrowing, renewed_expiry, to_item, to_observation
from graphmem.integrations._langgraph_matching import namespace_matches, value_matches
from graphmem.types import Filter, Memory

__all__ = ["GraphmemStore"]

_Found = list[tuple[Memory, float | None]]


class GraphmemStore(BaseStore):
    """Keeps every LangGraph namespace inside the client's one namespace. The client stays yours to close."""

    supports_ttl = True

    def __init__(self, client: Client) -> None:
        self._client = client

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """Run the operations in order, so that each sees those before it. They are not one transaction."""
        return [self._run(op) for op in ops]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _run(self, op: Op) -> Result:
        match op:
            case GetOp():
                memory = self._current(op.namespace, op.key)
                return self._read(memory, op.refresh_ttl) if memory else None
            case SearchOp():
                return self._search(op)
            case ListNamespacesOp():
                return self._list_namespaces(op)
            case PutOp(value=None):
                # By key, not by id: forgetting only the current version would bring back the one before it.
                self._client.forget(filter=Filter(key=key_of(op.namespace, op.key)))
            case PutOp():
                earlier = self._current(op.namespace, op.key)
                self._client.remember_many([to_observation(op, to_item(earlier).created_at if earlier else None)])
            case _:
                raise InvalidArgumentError(f"{type(op).__name__} is not an operation that this store knows.")
        return None

    def _current(self, namespace: tuple[str, ...], key: str) -> Memory | None:
        try:
            return self._client.get(key=key_of(namespace, key))
        except NotFoundError:
            return None

    def _read(self, memory: Memory, refresh_ttl: bool) -> Item:
        if refresh_ttl and (expires_at := renewed_expiry(memory)):
            with suppress(NotFoundError):  # deleted since it was read
                self._client.update(memory.id, expires_at=expires_at)
        return to_item(memory)

    def _search(self, op: SearchOp) -> list[SearchItem]:
        found = self._ranked(op, op.query) if op.query and op.query.strip() else self._latest(op)
        page = [(self._read(memory, op.refresh_ttl), score) for memory, score in found[op.offset :][: op.limit]]
        return [SearchItem(i.namespace, i.key, i.value, i.created_at, i.updated_at, score) for i, score in page]

    def _latest(self, op: SearchOp) -> _Found:
        memories = (
            m for within in narrowing(op.namespace_prefix, op.filter) for m in self._client.memories(filter=within)
        )
        matching = sorted((memory for memory in memories if _matches(memory, op)), key=lambda each: each.last_seen_at)
        return [(memory, None) for memory in reversed(matching)]

    def _ranked(self, op: SearchOp, query: str) -> _Found:
        """Operators are checked here, after ranking, so ask for more hits until enough of them pass."""
        filters = narrowing(op.namespace_prefix, op.filter, indexed=True)
        asked = needed = max(1, op.offset + op.limit)
        while True:
            results = (self._client.recall(query, limit=min(asked, limits.HITS), filter=within) for within in filters)
            hits = sorted((hit for result in results for hit in result.hits), key=lambda hit: -hit.score)
            found: _Found = [(hit.memory, hit.score) for hit in hits if _matches(hit.memory, op)]
            if len(found) >= needed or len(hits) < asked:
                return found
            asked *= 4

    def _list_namespaces(self, op: ListNamespacesOp) -> list[tuple[str, ...]]:
        conditions = op.match_conditions or ()
        prefix = next((each.path for each in conditions if each.match_type == "prefix"), ())
        (within,) = narrowing(tuple(takewhile(lambda label: label != "*", prefix)))
        used = {to_item(memory).namespace for memory in self._client.memories(filter=within)}
        matching = {name[: op.max_depth] for name in used if all(namespace_matches(name, c) for c in conditions)}
        return sorted(matching)[op.offset :][: op.limit]


def _matches(memory: Memory, op: SearchOp) -> bool:
    item, prefix = to_item(memory), tuple(op.namespace_prefix)
    return item.namespace[: len(prefix)] == prefix and value_matches(item.value, op.filter or {})
