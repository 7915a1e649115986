"""Pytest fixtures for code that uses graphmem. Put `pytest_plugins = ["graphmem.testing"]` in your top conftest.py."""

import os
import threading
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

import pytest

from graphmem._client.caller import Caller
from graphmem._client.client import Client
from graphmem._settings.loading import load_settings
from graphmem._settings.schema import TEST_EMBEDDER
from graphmem._wire.times import system_clock, to_instant
from graphmem.types import When

__all__ = ["Clock", "graphmem_client", "graphmem_clock", "graphmem_config", "graphmem_snapshot"]

_TICK = timedelta(microseconds=1)


class Clock:
    """The time as the store sees it: the real time until you move it, and from then on wherever you put it."""

    def __init__(self) -> None:
        self._moment: datetime | None = None
        self._lock = threading.RLock()

    def now(self) -> datetime:
        with self._lock:
            if self._moment is None:
                return system_clock()
            # It creeps, because two statements made at the very same instant would contest each other.
            moment, self._moment = self._moment, self._moment + _TICK
            return moment

    def set(self, when: When) -> None:
        with self._lock:
            self._moment = to_instant(when, "when").astimezone(UTC)

    def advance(self, *, days: float = 0, hours: float = 0, minutes: float = 0, seconds: float = 0) -> None:
        with self._lock:
            self._moment = self.now() + timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)


@pytest.fixture
def graphmem_clock() -> Clock:
    """The clock of `graphmem_client`."""
    return Clock()


@pytest.fixture
def graphmem_config() -> Mapping[str, Any]:
    """Override this to give `graphmem_client` settings, in the shape that `graphmem.open` takes."""
    return {}


@pytest.fixture
def graphmem_snapshot() -> str | os.PathLike[str] | None:
    """Override this with the path of an export, and `graphmem_client` starts out holding it."""
    return None


@pytest.fixture
def graphmem_client(
    graphmem_clock: Clock,
    graphmem_config: Mapping[str, Any],
    graphmem_snapshot: str | os.PathLike[str] | None,
    tmp_path_factory: pytest.TempPathFactory,
) -> Iterator[Client]:
    """A client on a real store of its own, with an embedder that is fast and deterministic but knows only spelling."""
    from graphmem._embedded.transport import EmbeddedTransport  # slow, and pytest imports a plugin on every run

    models = {"embedder": TEST_EMBEDDER, **graphmem_config.get("models", {})}
    settings = load_settings({**graphmem_config, "models": models})
    transport = EmbeddedTransport(tmp_path_factory.mktemp("graphmem"), settings)
    transport.service.store.clock = graphmem_clock.now
    with Client(Caller(transport, "default")) as client:
        if graphmem_snapshot is not None:
            client.admin.restore(graphmem_snapshot)
        yield client
