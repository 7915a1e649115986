"""Stores that this process holds. Opening one twice shares it, and the last client to close releases it."""

import atexit
import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from google.protobuf.message import Message

from graphmem._client.transport import Transport
from graphmem._embedded.hosting import Host
from graphmem._embedded.lock import StoreLock
from graphmem._embedded.look_ahead import remember_in_order
from graphmem._ledger.records import Analysis
from graphmem._ledger.schema import FORMAT_VERSION
from graphmem._service.service import Service
from graphmem._settings.schema import Settings
from graphmem._store.store import Store
from graphmem._upkeep.background import Upkeep
from graphmem._wire.digests import digest
from graphmem._wire.methods import METHODS
from graphmem._write.writer import Writer
from graphmem.errors import FailedPreconditionError
from graphmem.v1.memory_pb2 import RememberRequest

if TYPE_CHECKING:
    from graphmem._client.ingestion.step import Step


@dataclass
class _Held:
    service: Service
    lock: StoreLock
    settings: Settings  # as they were given
    host: Host | None
    clients: int = 0

    def release(self) -> None:
        try:
            if self.host:
                self.host.close()
            self.service.close()
        finally:
            self.lock.release()


_held: dict[Path, _Held] = {}
_registry_lock = threading.RLock()


class EmbeddedTransport(Transport):
    def __init__(self, path: str | os.PathLike[str], settings: Settings, *, shares: bool = False) -> None:
        """With `shares`, other processes of this user may use the store through this one."""
        self._folder = Path(path).expanduser().resolve()
        self._pid = os.getpid()
        with _registry_lock:
            held = _held.get(self._folder) or _held.setdefault(self._folder, _hold(self._folder, settings, shares))
            if _of_the_store(held.settings) != _of_the_store(settings):
                raise FailedPreconditionError(
                    f"This process already has {self._folder} open with other settings. Close that client first.",
                    "SETTINGS_DIFFER",
                )
            held.clients += 1
        self.service, self.lock = held.service, held.lock
        self.graph_engine = settings.indexes.graph_engine
        self._is_closed = False

    def call(self, request: Message, prepared: Mapping[str, Analysis] | None = None) -> Any:
        if self._is_closed or self._pid != os.getpid():
            raise FailedPreconditionError("This client is closed, or was copied by a fork. Open it again.", "CLOSED")
        return self.service.handle(request, prepared=prepared)

    def remember_all(self, requests: Iterable[RememberRequest]) -> Iterator[Any]:
        return remember_in_order(self.service.writer, self.call, requests)

    def ingestion(self, namespace: str) -> "Step":
        from graphmem._embedded.preparation import PreparingStep  # slow to import

        return PreparingStep(self.call, namespace, self.service.store)

    def close(self) -> None:
        with _registry_lock:
            was_closed, self._is_closed = self._is_closed, True
            if not was_closed and self._pid == os.getpid() and (held := _held.get(self._folder)):
                held.clients -= 1
                if not held.clients:
                    _held.pop(self._folder).release()


def _hold(folder: Path, settings: Settings, shares: bool) -> _Held:
    shares &= os.name == "posix"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = StoreLock(folder, "" if shares else None)
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise FailedPreconditionError(
            f"Cannot keep a store in {folder}: {cause}. Name a folder that you can write to.", "STORE_UNWRITABLE"
        ) from None
    with ExitStack() as undo:
        undo.callback(lock.release)
        store = Store(folder, settings)
        undo.callback(store.close)
        writer = Writer(store)
        held = _Held(Service(writer, Upkeep(writer)), lock, settings, None)
        undo.pop_all()
    if shares:
        with suppress(OSError):  # where no socket can be made, the store is simply held
            held.host = Host(held.service, password_for(settings))
        lock.socket = held.host.address if held.host else None
        lock.announce(None)
    return held


def password_for(settings: Settings) -> str:
    shared = replace(_of_the_store(settings), models=replace(settings.models, threads=0))
    return digest(asdict(shared), FORMAT_VERSION, sorted(METHODS))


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
