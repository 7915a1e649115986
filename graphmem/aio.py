"""The async twin of `graphmem.Client`. Each call runs the same code on a worker thread, so the loop never blocks.

    async with graphmem.aio.connect("127.0.0.1:7717") as memory:
        result = await memory.recall("Who owns geo-cache?")
        facts = [fact async for fact in memory.facts()]

Cancelling a call stops the wait, but a write that was already sent may still be stored.
"""

import asyncio
import functools
import os
from collections.abc import AsyncIterator, Callable, Coroutine, Generator, Iterator, Sequence
from itertools import islice
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from graphmem import _open
from graphmem._client import admin, client, reading, threads
from graphmem._client.remote import Tls
from graphmem._settings.loading import Config

__all__ = ["Client", "connect", "open"]

_P = ParamSpec("_P")
_T = TypeVar("_T")
_ITEMS_PER_HOP = 500


class _Twin:
    def __init__(self, sync: Any) -> None:
        self._sync = sync


def _awaited(method: Callable[Concatenate[Any, _P], _T]) -> Callable[Concatenate[_Twin, _P], Coroutine[Any, Any, _T]]:
    @functools.wraps(method)
    async def call(self: _Twin, /, *args: _P.args, **kwargs: _P.kwargs) -> _T:
        return await asyncio.to_thread(method, self._sync, *args, **kwargs)

    return call


def _iterated(
    method: Callable[Concatenate[Any, _P], Iterator[_T]],
) -> Callable[Concatenate[_Twin, _P], AsyncIterator[_T]]:
    @functools.wraps(method)
    async def iterate(self: _Twin, /, *args: _P.args, **kwargs: _P.kwargs) -> AsyncIterator[_T]:
        items = await asyncio.to_thread(method, self._sync, *args, **kwargs)
        while some := await asyncio.to_thread(lambda: list(islice(items, _ITEMS_PER_HOP))):
            for item in some:
                yield item

    return iterate


class _Admin(_Twin):
    status = _awaited(admin.Admin.status)
    namespaces = _awaited(admin.Admin.namespaces)
    reextract = _awaited(admin.Admin.reextract)
    set_write_mode = _awaited(admin.Admin.set_write_mode)
    set_size_budget = _awaited(admin.Admin.set_size_budget)
    maintain = _awaited(admin.Admin.maintain)
    revert = _awaited(admin.Admin.revert)
    export = _awaited(admin.Admin.export)
    restore = _awaited(admin.Admin.restore)
    purge = _awaited(admin.Admin.purge)
    doctor = _awaited(admin.Admin.doctor)
    audit = _iterated(admin.Admin.audit)
    create_token = _awaited(admin.Admin.create_token)
    tokens = _awaited(admin.Admin.tokens)
    revoke_token = _awaited(admin.Admin.revoke_token)


class _Threads(_Twin):
    append = _awaited(threads.Threads.append)
    read = _awaited(threads.Threads.read)
    list = _iterated(threads.Threads.list)
    delete = _awaited(threads.Threads.delete)
    compact = _awaited(threads.Threads.compact)
    reflect = _awaited(threads.Threads.reflect)
    set_scratch = _awaited(threads.Threads.set_scratch)


class _Reading(_Twin):
    take = _awaited(reading.Reading.take)
    submit = _awaited(reading.Reading.submit)
    progress = _awaited(reading.Reading.progress)
    wait = _awaited(reading.Reading.wait)
    retry = _awaited(reading.Reading.retry)
    leads = _iterated(reading.Reading.leads)
    review = _awaited(reading.Reading.review)


class Client(_Twin):
    """Has the methods of `graphmem.Client`. Await them, or use `async for` on those that iterate."""

    def __init__(self, _sync: client.Client) -> None:
        super().__init__(_sync)
        self.namespace = _sync.namespace
        self.threads = _Threads(_sync.threads)
        self.reading = _Reading(_sync.reading)
        self.admin = _Admin(_sync.admin)

    remember = _awaited(client.Client.remember)
    remember_many = _awaited(client.Client.remember_many)
    remember_chat = _awaited(client.Client.remember_chat)
    profile = _awaited(client.Client.profile)
    correct_profile = _awaited(client.Client.correct_profile)
    forget_profile = _awaited(client.Client.forget_profile)
    ingest = _awaited(client.Client.ingest)
    recall = _awaited(client.Client.recall)
    context = _awaited(client.Client.context)
    skills = _awaited(client.Client.skills)
    feedback = _awaited(client.Client.feedback)
    update = _awaited(client.Client.update)
    review = _awaited(client.Client.review)
    get = _awaited(client.Client.get)
    page = _iterated(client.Client.page)
    memories = _iterated(client.Client.memories)
    forget = _awaited(client.Client.forget)
    facts = _iterated(client.Client.facts)
    traverse = _awaited(client.Client.traverse)
    impact = _awaited(client.Client.impact)
    path = _awaited(client.Client.path)
    schema = _awaited(client.Client.schema)
    plan = _awaited(client.Client.plan)
    query = _awaited(client.Client.query)
    retractions = _awaited(client.Client.retractions)
    entities = _iterated(client.Client.entities)
    alias = _awaited(client.Client.alias)
    retract = _awaited(client.Client.retract)
    suggest_merges = _awaited(client.Client.suggest_merges)
    close = _awaited(client.Client.close)

    def with_namespace(self, name: str) -> "Client":
        return Client(self._sync.with_namespace(name))

    def __await__(self) -> Generator[Any, None, Self]:
        """`await open(...)` and `async with open(...)` both work."""
        return self.__aenter__().__await__()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: Any) -> None:
        await self.close()


def open(path: str | os.PathLike[str], *, namespace: str = "default", config: Config = None) -> Client:
    """See `graphmem.open`. Opening loads no model or index."""
    return Client(_open.open(path, namespace=namespace, config=config))


def connect(
    address: str | Sequence[str],
    *,
    namespace: str = "default",
    token: str | None = None,
    tls: Tls = None,
    timeout: float | None = 30,
) -> Client:
    """See `graphmem.connect`."""
    return Client(_open.connect(address, namespace=namespace, token=token, tls=tls, timeout=timeout))
