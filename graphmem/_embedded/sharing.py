"""Holds a store, or goes through the process of this user that does, and takes over when that one lets go."""

import json
import os
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Client as connection_to
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from graphmem._client.failover import made_repeatable
from graphmem._client.transport import Transport
from graphmem._embedded.lock import holder_of
from graphmem._embedded.transport import EmbeddedTransport, password_for
from graphmem._settings.schema import Settings
from graphmem._wire.methods import METHODS, error_of
from graphmem.errors import FailedPreconditionError, UnavailableError

_PATIENCE_SECONDS = 120.0  # for a holder that is migrating the store, or closing it
_LOOK_SECONDS = 0.05


def open_shared(path: str | os.PathLike[str], settings: Settings) -> Transport:
    folder = Path(path).expanduser().resolve()
    reached = _reach(folder, settings)
    return reached if isinstance(reached, EmbeddedTransport) else _Following(folder, settings, reached)


class _HostGoneError(Exception):
    def __init__(self, *, was_sent: bool) -> None:
        self.was_sent = was_sent


class _Guest(Transport):
    def __init__(self, address: str, password: str) -> None:
        self._address, self._password = address, password
        self._idle: list[Connection] = []
        self._exchange("", b"")

    def call(self, request: Message) -> Any:
        name = request.DESCRIPTOR.full_name
        return GetMessageClass(METHODS[name].output_type).FromString(self._exchange(name, request.SerializeToString()))

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _exchange(self, name: str, body: bytes) -> bytes:
        connection, was_sent = None, False
        try:
            connection = self._connection()
            connection.send_bytes(json.dumps([self._password, name]).encode() + b"\n" + body)
            was_sent = True
            head, _, answer = connection.recv_bytes().partition(b"\n")
        except BaseException as error:
            if connection:
                connection.close()  # which also tells the host to stop
            if isinstance(error, OSError | EOFError):
                raise _HostGoneError(was_sent=was_sent) from None
            raise
        self._idle.append(connection)
        if not head:
            return answer
        refusal = error_of(*json.loads(head))
        raise _HostGoneError(was_sent=False) if refusal.reason == "CLOSED" else refusal

    def _connection(self) -> Connection:
        with suppress(IndexError):
            return self._idle.pop()
        if Path(self._address).parent.stat().st_uid != os.getuid():
            raise PermissionError
        return connection_to(self._address, "AF_UNIX")


class _Following(Transport):
    def __init__(self, folder: Path, settings: Settings, current: Transport) -> None:
        self._folder, self._settings, self._current = folder, settings, current
        self._lock, self._pid, self._is_closed = threading.Lock(), os.getpid(), False

    def call(self, request: Message) -> Any:
        request, is_repeatable = made_repeatable(request)
        while not self._is_closed and self._pid == os.getpid():
            current = self._current
            try:
                return current.call(request)
            except _HostGoneError as gone:
                self._move_on(current)
                if gone.was_sent and not is_repeatable:
                    raise UnavailableError(
                        "The process that held the store ended during this call, which may or may not have taken "
                        "effect. Check, and retry.",
                        "COMMIT_UNKNOWN",
                    ) from None
        raise FailedPreconditionError("This client is closed, or was copied by a fork. Open it again.", "CLOSED")

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._current.close()

    def _move_on(self, gone: Transport) -> None:
        with self._lock:
            if self._current is gone and not self._is_closed:
                gone.close()
                self._current = _reach(self._folder, self._settings)


def _reach(folder: Path, settings: Settings) -> Transport:
    deadline, unknown = time.monotonic() + _PATIENCE_SECONDS, 0
    while True:
        try:
            return EmbeddedTransport(folder, settings, shares=True)
        except FailedPreconditionError as error:
            holder = holder_of(folder)
            unknown = 0 if holder else unknown + 1  # for a moment, between taking the lock and saying so
            is_shared = holder.socket is not None and holder.user == os.getuid() if holder else unknown < 20
            if error.reason != "STORE_HELD" or not is_shared or time.monotonic() > deadline:
                raise
        if holder and holder.socket:
            with suppress(_HostGoneError):
                return _Guest(holder.socket, password_for(settings))
        time.sleep(_LOOK_SECONDS)
