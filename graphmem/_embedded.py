"""Stores that this process holds. Opening one twice shares it, and the last client to close releases it."""

import atexit
import os
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from google.protobuf.message import Message

from graphmem._client.caller import Caller
from graphmem._core.records import Analysis
from graphmem._core.settings import Settings
from graphmem._lock import StoreLock
from graphmem._service.service import Service
from graphmem._service.store import Store
from graphmem.errors import FailedPreconditionError


@dataclass
class _Held:
    service: Service
    lock: StoreLock
    clients: int = 0

    def release(self) -> None:
        try:
            self.service.close()
        finally:
            self.lock.release()


_held: dict[Path, _Held] = {}
_registry_lock = threading.RLock()


class EmbeddedTransport:
    def __init__(self, path: str | os.PathLike[str], settings: Settings) -> None:
        self._folder = Path(path).expanduser().resolve()
        self._pid = os.getpid()
        with _registry_lock:
            held = _held.get(self._folder) or _held.setdefault(self._folder, _hold(self._folder, settings))
            if _of_the_store(held.service.store.given_settings) != _of_the_store(settings):
                raise FailedPreconditionError(
                    f"This process already has {self._folder} open with other settings. Close that client first.",
                    "SETTINGS_DIFFER",
                )
            held.clients += 1
        self.service, self.lock = held.service, held.lock
        self._is_closed = False

    def call(self, request: Message, prepared: Mapping[str, Analysis] | None = None) -> Any:
        if self._is_closed or self._pid != os.getpid():
            raise FailedPreconditionError("This client is closed, or was copied by a fork. Open it again.", "CLOSED")
        return self.service.handle(request, prepared=prepared)

    def ingestion_step(self, caller: Caller) -> Any:
        from graphmem._service.preparation import PreparingStep

        return PreparingStep(caller, self.service.store, self.call)

    def close(self) -> None:
        with _registry_lock:
            was_closed, self._is_closed = self._is_closed, True
            if not was_closed and self._pid == os.getpid() and (held := _held.get(self._folder)):
                held.clients -= 1
                if not held.clients:
                    _held.pop(self._folder).release()


def _hold(folder: Path, settings: Settings) -> _Held:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = StoreLock(folder)
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise FailedPreconditionError(
            f"Cannot keep a store in {folder}: {cause}. Name a folder that you can write to.", "STORE_UNWRITABLE"
        ) from None
    try:
        return _Held(Service(Store(folder, settings)), lock)
    except BaseException:
        lock.release()
        raise


def _of_the_store(settings: Settings) -> Settings:
    """Leave out the settings that only say how to reach a store."""
    return replace(settings, store="", namespace="", address=None, token=None, tls=Settings.tls, server=Settings.server)


@atexit.register
def _release_all() -> None:
    """A script that never closes its client still leaves indexes that need no rebuild."""
    with _registry_lock:
        while _held:
            _held.popitem()[1].release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_held.clear)
