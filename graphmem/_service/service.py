"""What every call goes through on its way to its handler."""

import logging
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from google.protobuf.message import Message

from graphmem._core.namespaces import checked_namespace
from graphmem._service import (  # noqa: F401 - importing registers the handlers
    admin_calls,
    document_calls,
    graph_calls,
    memory_calls,
    recall_calls,
    thread_calls,
)
from graphmem._service.handler import HANDLERS, Call
from graphmem._service.store import Store
from graphmem.errors import FailedPreconditionError, GraphmemError, InvalidArgumentError

_log = logging.getLogger("graphmem")


class Service:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._idle = threading.Condition()
        self._running = 0
        self._is_closed = False

    def handle(self, request: Message) -> Message:
        _refuse_unknown_fields(request)
        call = Call(self.store, checked_namespace(getattr(request, "namespace", "") or "default"))
        with self._in_flight():
            try:
                return HANDLERS[request.DESCRIPTOR.full_name](call, request)
            except GraphmemError:
                raise
            except Exception as error:
                # The exception's own message may quote stored text, so only its type and place are told.
                _log.error("%s in\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
                raise GraphmemError(
                    f"graphmem failed with {type(error).__name__}, which is a bug. Please report it with the log."
                ) from error

    def close(self) -> None:
        """Let the calls in flight finish, and refuse new ones."""
        with self._idle:
            self._is_closed = True
            self._idle.wait_for(lambda: not self._running)
        self.store.close()

    @contextmanager
    def _in_flight(self) -> Iterator[None]:
        with self._idle:
            if self._is_closed:
                raise FailedPreconditionError("The store is closed. Open it again.", "CLOSED")
            self._running += 1
        try:
            yield
        finally:
            with self._idle:
                self._running -= 1
                self._idle.notify_all()


def _refuse_unknown_fields(request: Message) -> None:
    """A server that ignored a newer client's filter field would widen its Forget."""
    size = request.ByteSize()
    request.DiscardUnknownFields()
    if request.ByteSize() != size:
        raise InvalidArgumentError(
            "The request has a field that this server does not know. Upgrade the server.", "UNKNOWN_FIELD"
        )
