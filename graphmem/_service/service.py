"""What every call goes through on its way to its handler: authorise, validate, redact, audit."""

import logging
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext

from google.protobuf.message import Message

from graphmem._ledger.records import Analysis
from graphmem._running.precedence import taking_precedence
from graphmem._running.scope import Scope, current_scope, scoped, stop_if_unwanted
from graphmem._running.tracing import Tracing, span
from graphmem._screening.requests import Redactor
from graphmem._service import (  # noqa: F401 - importing registers the handlers
    admin_calls,
    document_calls,
    graph_calls,
    memory_calls,
    profile_calls,
    reading_calls,
    recall_calls,
    security_calls,
    thread_calls,
)
from graphmem._service.audit_log import AuditLog
from graphmem._service.handler import HANDLERS, Call
from graphmem._service.request_checks import check_request, is_bulk
from graphmem._upkeep.background import Upkeep
from graphmem._wire.access import EVERYWHERE, OWNER, RULES, Principal, Rule
from graphmem._wire.chats import as_remember_request
from graphmem._wire.methods import METHODS
from graphmem._wire.namespaces import checked_namespace
from graphmem._write.writer import Writer
from graphmem.errors import FailedPreconditionError, GraphmemError
from graphmem.v1.memory_pb2 import RememberChatRequest

_log = logging.getLogger("graphmem")

Turn = Callable[[], AbstractContextManager[None]]


class Service:
    def __init__(self, writer: Writer, upkeep: Upkeep) -> None:
        self.store = store = writer.store
        self.writer, self.upkeep = writer, upkeep
        self.audit = AuditLog(store.ledger, store.settings.audit.keep_days)
        self._redactor = Redactor(store.settings.redaction)
        self._tracing = Tracing(store.settings.tracing.endpoint)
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
        headers: Mapping[str, str] | None = None,
    ) -> Message:
        """A bulk call asks for its `turn` last, so one that will be refused takes up no place."""
        name = METHODS[request.DESCRIPTOR.full_name].name
        rule, namespace = RULES[name], checked_namespace(getattr(request, "namespace", "") or "default")
        is_local = hasattr(request, "namespace") and not getattr(request, "everywhere", False)
        reach = namespace if is_local else EVERYWHERE
        scope = Scope(name, self.store.clock(), principal.name, is_wanted, rule.stops_when_paused, rule.role != "read")
        scope.tracer = self._tracing.tracer()
        with self._in_flight(), scoped(scope), span(name, headers), precedence_of(rule):
            try:
                _authorise(request, principal, rule, reach)
                if isinstance(request, RememberChatRequest):  # from here on, it is checked and screened like any text
                    request = as_remember_request(request)
                scope.is_bulk = is_bulk(request, rule)
                response = self._run(request, rule, namespace, principal, turn, prepared or {})
            except GraphmemError as error:
                self.audit.note_refusal(scope, reach, error.reason)
                raise
            self.audit.note_answer(scope, [reach, *getattr(request, "namespaces", ())], response)
            return response

    def close(self) -> None:
        """Let the calls in flight finish, and refuse new ones."""
        with self._idle:
            self._is_closed = True
            self._idle.wait_for(lambda: not self._running)
        with closing(self._tracing), closing(self.store):
            self.upkeep.finish()
            self.audit.flush()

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
            with turn() if current_scope().is_bulk else nullcontext():
                stop_if_unwanted()  # it may have waited in a queue
                with span("redact"):
                    redacted = self._redactor.clean(request)
                call = Call(self.store, self.writer, self.upkeep, self.audit, namespace, principal, redacted, prepared)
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
