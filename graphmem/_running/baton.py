"""Searches take turns at their Python, and overlap only in native code.

SQLite lets go of the GIL for every row. Threads that then all want it spend a third of their time handing it over.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_PATIENCE = 0.1  # seconds; a holder that takes longer is slow or blocked, and is not waited for


class _Baton:
    def __init__(self) -> None:
        self._lock, self._taken_at = threading.Lock(), 0.0
        self._holder: int | None = None

    def take(self) -> None:
        while not self._lock.acquire(timeout=max(0.0, self._taken_at + _PATIENCE - time.monotonic())):
            if time.monotonic() >= self._taken_at + _PATIENCE:
                return
        self._holder, self._taken_at = threading.get_ident(), time.monotonic()

    def give_up(self) -> bool:
        if is_held := self._holder == threading.get_ident():
            self._holder, self._taken_at = None, time.monotonic()
            self._lock.release()
        return is_held


_baton = _Baton()


@contextmanager
def holding_the_baton() -> Iterator[None]:
    _baton.take()
    try:
        yield
    finally:
        _baton.give_up()


@contextmanager
def in_native_code() -> Iterator[None]:
    was_held = _baton.give_up()
    try:
        yield
    finally:
        if was_held:
            _baton.take()
