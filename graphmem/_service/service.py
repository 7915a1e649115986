"""What every call goes through on its way to its handler: authorise, validate, redact, audit."""

import logging
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext

from google.protobuf.message import Message

from graphmem._client.transport import METHODS
from graphmem._core.access import EVERYWHERE, OWNER, RULES, Principal, Rule
from graphmem._core.namespaces import checked_namespace
from graphmem._core.precedence import taking_precedence
from graphmem._core.records import Analysis
from graphmem._core.scope import Scope, current_scope, scoped, stop_if_unwanted
from graphmem._service import (  # noqa: F401 - importing registers the handlers
    admin_calls,
    document_calls,
    graph_calls,
    memory_calls,
    reading_calls,
    recall_calls,
    security_calls,
    thread_calls,
)
from graphmem._service.handler import HANDLERS, Call
from graphmem._service.redacting import Redactor
from graphmem._service.request_checks import check_request, is_bulk
from graphmem._service.store import Store
from graphmem.errors import FailedPreconditionError, GraphmemError

_log = logging.getLogger("graphmem")

Turn = Callable[[], AbstractContextManager[None]]


class Service:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._redactor = Redactor(store.settings.redaction)
        self._idle = threading.Condition()
        self._running = 0
        self._is_closed = False

    def handle(
        self,
        request: Message,
        principal: Principal = OWNER,
        is_wanted: Callable[[], bool] = lambda: True,
        turn: Turn = nullcontext,
        prepared: Mapping[str, Analysis] | None = None,
    ) -> Message:
        """A bulk call waits for its `turn` last, so one that will be refused takes no place in the queue."""
        name = METHODS[request.DESCRIPTOR.full_name].name
        rule, namespace = RULES[name], checked_namespace(getattr(request, "namespace", "") or "default")
        is_local = hasattr(request, "namespace") and not getattr(request, "everywhere", False)
        reach = namespace if is_local else EVERYWHERE
        scope = Scope(name, self.store.clock(), principal.name, is_wanted, rule.stops_when_paused, rule.role != "read")
        scope.is_bulk = is_bulk(request, rule)
        with self._in_flight(), scoped(scope), precedence_of(rule):
            try:
                _authorise(request, principal, rule, reach)
                response = self._run(request, rule, namespace, principal, turn, prepared or {})
            except GraphmemError as error:
                self.store.audit.note_refusal(scope, reach, error.reason)
                raise
            self.store.audit.note_answer(scope, [reach, *getattr(request, "namespaces", ())], response)
            return response

    def close(self) -> None:
        """Let the calls in flight finish, and refuse new ones."""
        with self._idle:
            self._is_closed = True
            self._idle.wait_for(lambda: not self._running)
        self.store.close()

    def _run(
        self,
        request: Message,
        rule: Rule,
        namespace: str,
        principal: Principal,
        turn: Turn,
        prepared: Mapping[str, Analysis],
    ) -> Message:
        try:
            check_request(request)
            if rule.stops_when_paused:
                self.store.ledger.refuse_if_paused(namespace)  # the commit checks again; this spares the models
            with turn() if current_scope().is_bulk else nullcontext():
                stop_if_unwanted()  # it may have waited in a queue
                call = Call(self.store, namespace, principal, self._redactor.clean(request), prepared)
                return HANDLERS[request.DESCRIPTOR.full_name](call, request)
        except GraphmemError:
            raise
        except Exception as error:
            # The exception's own message may quote stored text, so only its type and place are told.
            _log.error("%s in\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
            raise GraphmemError(
                f"graphmem failed with {type(error).__name__}, which is a bug. Please report it with the log."
            ) from error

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


def precedence_of(rule: Rule) -> AbstractContextManager[None]:
    return taking_precedence() if rule.role == "read" else nullcontext()


def _authorise(request: Message, principal: Principal, rule: Rule, reach: str) -> None:
    if not rule.filters_itself:
        principal.require(rule.role, reach)
    for other in getattr(request, "namespaces", ()):
        principal.require("read", checked_namespace(other))
