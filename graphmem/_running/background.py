"""Starts work on another thread, where that is possible."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def started(pool: ThreadPoolExecutor, work: Callable[[], T]) -> Future[T]:
    try:
        return pool.submit(work)
    except RuntimeError:  # pools refuse work once the main thread ends, but `atexit` and other threads may still write
        done: Future[T] = Future()
        done.set_result(work())
        return done
