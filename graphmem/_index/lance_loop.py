"""Runs LanceDB's asynchronous calls on a loop of our own.

Its own loop writes through a pool that refuses work once the main thread ends, and a store closes after that.
"""

import asyncio
import os
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

from graphmem._running.background import started
from graphmem_extractors._quietly import starting_quietly


class _LastingPool(ThreadPoolExecutor):
    def submit(self, work: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        return started(super(), partial(work, *arguments, **options))  # type: ignore[arg-type]


def awaited(call: Awaitable[Any]) -> Any:
    async def run() -> Any:
        return await call

    return asyncio.run_coroutine_threadsafe(run(), _loop(os.getpid())).result()


def connected(folder: Path | None, cache_bytes: int) -> Any:
    with starting_quietly():
        import lancedb

    session = lancedb.Session(index_cache_size_bytes=cache_bytes, metadata_cache_size_bytes=2**22)
    return awaited(lancedb.connect_async(folder or "memory://", session=session))


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """One for each process, as a fork leaves its thread behind."""
    loop = asyncio.new_event_loop()
    loop.set_default_executor(_LastingPool())
    threading.Thread(target=loop.run_forever, name="graphmem-lance", daemon=True).start()
    return loop
