"""Serves a store over gRPC, with health and reflection, and perhaps over HTTP too."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health
from grpc_reflection.v1alpha import reflection

from graphmem._client.remote import split_address
from graphmem._embedded.transport import EmbeddedTransport
from graphmem._server.authentication import check_exposure, server_credentials
from graphmem._server.door import Door
from graphmem._server.health import Health
from graphmem._server.monitoring import Monitor
from graphmem._server.queueing import CallPool
from graphmem._server.schedule import start_maintenance
from graphmem._server.throttle import Throttle
from graphmem._settings.schema import ServerSettings, Settings
from graphmem._wire import limits
from graphmem._wire.methods import REASON_TRAILER, SERVICES
from graphmem.errors import (
    CancelledError,
    DeadlineExceededError,
    FailedPreconditionError,
    GraphmemError,
    InvalidArgumentError,
)

_SPARE_THREADS = 4  # for health checks and refusals
_DETAIL_CHARS = 600  # a longer message could overflow the trailers that a client accepts
_OPTIONS = (
    ("grpc.so_reuseport", 0),  # or a second server silently binds the same port
    ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 500 * limits.KEEPALIVE_SECONDS),
)
_WILDCARDS = {"0.0.0.0": "127.0.0.1", "[::]": "[::1]"}


class Server:
    """Listens from the moment that it is made. `address` is where, with the real port if 0 was asked for."""

    def __init__(self, settings: Settings) -> None:
        host, port = split_address(settings.server.listen)
        self._grace_seconds = settings.server.grace_seconds
        self._embedded = EmbeddedTransport(settings.store, settings)
        self._web: Any = None
        self.http_url: str | None = None
        with ExitStack() as undo:
            undo.callback(self._embedded.close)
            credentials = server_credentials(settings.server)
            check_exposure(host, settings.server, self._embedded.service.store.ledger)
            _listening(host, port, "--listen").close()  # gRPC's own failure is a page of log that hides the cause
            self.monitor = Monitor(settings.server.metrics_listen)
            undo.callback(self.monitor.stop)
            self._door = Door(self._embedded.service, Throttle(settings.server), self.monitor)
            spare = ThreadPoolExecutor(_SPARE_THREADS)
            self._health, calls = Health(self._embedded.service, spare), CallPool(settings.server, spare)
            undo.callback(self._health.stop)
            self._grpc = grpc.server(calls, interceptors=[calls], options=_OPTIONS)
            self._add_services()
            self.address = f"{_WILDCARDS.get(host, host)}:{self._bind(host, port, credentials)}"
            if settings.server.http:
                self._start_http(settings.server, calls)
            self._grpc.start()
            undo.callback(start_maintenance(self._embedded.service, settings.maintenance.every_hours).stop)
            self._closing = undo.pop_all()
        self._embedded.lock.announce(self.address)

    def stop(self) -> None:
        """Refuse new calls, let those in flight finish, then close the store."""
        self._health.stop()
        self._embedded.lock.announce(None)
        stopped = self._grpc.stop(self._grace_seconds)
        if self._web:
            self._web.stop()
        stopped.wait()
        self._closing.close()

    def _add_services(self) -> None:
        for service in SERVICES:
            methods: dict[str, Any] = {
                method.name: grpc.unary_unary_rpc_method_handler(partial(self._answer, method))
                for method in service.methods
            }
            self._grpc.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service.full_name, methods)])
        self._grpc.add_generic_rpc_handlers([self._health.handler()])
        names = [*(service.full_name for service in SERVICES), health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, self._grpc)

    def _bind(self, host: str, port: int, credentials: grpc.ServerCredentials | None) -> int:
        address = f"{host}:{port}"
        try:
            return (
                self._grpc.add_secure_port(address, credentials)
                if credentials
                else self._grpc.add_insecure_port(address)
            )
        except RuntimeError:
            raise _cannot_listen(host, port, "it could not be bound") from None

    def _answer(self, method: MethodDescriptor, data: bytes, context: Any) -> bytes:
        headers, names = dict(context.invocation_metadata()), context.auth_context().get("x509_common_name")
        parse, certified = partial(_parsed, method, data), names[0].decode(errors="replace") if names else None
        try:
            response = self._door.answer(method.name, parse, headers, partial(_is_waiting, context), certified)
            return response.SerializeToString()
        except GraphmemError as raised:
            # The deadline can pass here a moment before it does at the client, which may still retry.
            is_late = isinstance(raised, CancelledError) and context.time_remaining() == 0
            error = DeadlineExceededError("The call ran out of time. Retry, or raise timeout.") if is_late else raised
            context.set_trailing_metadata([(REASON_TRAILER, error.reason)])
            context.abort(grpc.StatusCode[error._status], str(error)[:_DETAIL_CHARS])
            raise

    def _start_http(self, settings: ServerSettings, calls: CallPool) -> None:
        from graphmem._server.web import WebServer  # its frameworks take a second to import

        host, port = split_address(settings.http or "")
        check_exposure(host, settings, self._embedded.service.store.ledger)
        listener = _listening(host, port, "--http")
        scheme = "https" if settings.tls_cert else "http"
        self.http_url = f"{scheme}://{_WILDCARDS.get(host, host)}:{listener.getsockname()[1]}"
        self._web = WebServer(listener, settings, self._door, calls)


def _parsed(method: MethodDescriptor, data: bytes) -> Message:
    """gRPC would parse it before the caller is known, and would call a bad one an internal error."""
    try:
        return GetMessageClass(method.input_type).FromString(data)
    except DecodeError:
        raise InvalidArgumentError(
            f"This is not a {method.input_type.name}, or its text is not valid UTF-8. Correct it."
        ) from None


def _is_waiting(context: Any) -> bool:
    return bool(context.is_active() and context.time_remaining() != 0)


def _listening(host: str, port: int, flag: str) -> socket.socket:
    try:
        family = socket.AF_INET6 if host.startswith("[") else socket.AF_INET
        return socket.create_server((host.strip("[]"), port), family=family)
    except OSError as error:
        raise _cannot_listen(host, port, str(error.strerror).split(" (")[0].lower(), flag) from None


def _cannot_listen(host: str, port: int, cause: str, flag: str = "--listen") -> GraphmemError:
    return FailedPreconditionError(
        f"Cannot listen on {host}:{port}: {cause}. Choose another address with {flag}.", "CANNOT_LISTEN"
    )
