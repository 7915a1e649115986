"""Keeps one caller, or one bulk job, from crowding out the rest."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from graphmem._settings.schema import ServerSettings
from graphmem.errors import ResourceExhaustedError

_BURST_SECONDS = 2


class Throttle:
    def __init__(self, settings: ServerSettings) -> None:
        self._rate = settings.calls_per_second
        self._lock = threading.Lock()
        self._buckets: dict[str, tuple[float, float]] = {}  # by token: calls left, and when that was so
        self._bulk_places = threading.Semaphore(max(1, settings.threads // 2))  # the other threads stay free for recall

    def charge(self, token_id: str) -> None:
        burst, now = _BURST_SECONDS * self._rate, time.monotonic()
        with self._lock:
            left, then = self._buckets.get(token_id, (burst, now))
            left = min(burst, left + (now - then) * self._rate)
            self._buckets[token_id] = (left - 1 if left >= 1 else left), now
        if left < 1:
            raise ResourceExhaustedError(
                f"This token is over its limit of {self._rate:,} calls a second (server.calls_per_second). Slow down.",
                "RATE_LIMITED",
            )

    @contextmanager
    def bulk_turn(self) -> Iterator[None]:
        """Bulk calls share the models piece by piece, but only so many may hold a thread."""
        if not self._bulk_places.acquire(blocking=False):
            raise ResourceExhaustedError(
                "Too many bulk calls are running (the limit is half of server.threads). Retry shortly.", "QUEUE_FULL"
            )
        try:
            yield
        finally:
            self._bulk_places.release()
