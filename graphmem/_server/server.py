"""Serves a store over gRPC, with health and reflection."""

import socket
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from graphmem._client.remote import split_address
from graphmem._client.transport import REASON_TRAILER, SERVICES
from graphmem._core import limits
from graphmem._core.settings import Settings
from graphmem._embedded import EmbeddedTransport
from graphmem._server.schedule import Schedule
from graphmem.errors import FailedPreconditionError, GraphmemError

_OPTIONS = (
    ("grpc.so_reuseport", 0),  # or a second server silently binds the same port
    ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
)
_WILDCARDS = {"0.0.0.0": "127.0.0.1", "[::]": "[::1]"}


class Server:
    """Listens from the moment that it is made. `address` is where, with the real port if 0 was asked for."""

    def __init__(self, settings: Settings) -> None:
        host, port = split_address(settings.server.listen)
        self._grace_seconds = settings.server.grace_seconds
        self._embedded = EmbeddedTransport(settings.store, settings)
        self._health = health.HealthServicer()
        try:
            _check_free(host, port)
            self._grpc = grpc.server(ThreadPoolExecutor(settings.server.threads), options=_OPTIONS)
            self._add_services()
            self.address = f"{_WILDCARDS.get(host, host)}:{self._bind(host, port)}"
            self._grpc.start()
        except BaseException:
            self._embedded.close()
            raise
        self._schedule = Schedule(self._embedded.service, settings.maintenance.every_hours)
        self._embedded.lock.announce(self.address)

    def stop(self) -> None:
        """Refuse new calls, let those in flight finish, then close the store."""
        self._health.enter_graceful_shutdown()
        self._embedded.lock.announce(None)
        self._grpc.stop(self._grace_seconds).wait()
        self._schedule.stop()
        self._embedded.close()

    def _add_services(self) -> None:
        for service in SERVICES:
            methods = {
                method.name: grpc.unary_unary_rpc_method_handler(
                    self._handle,
                    request_deserializer=GetMessageClass(method.input_type).FromString,
                    response_serializer=GetMessageClass(method.output_type).SerializeToString,
                )
                for method in service.methods
            }
            self._grpc.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(service.full_name, methods)])
            self._health.set(service.full_name, health_pb2.HealthCheckResponse.SERVING)
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._grpc)
        names = [*(service.full_name for service in SERVICES), health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, self._grpc)

    def _bind(self, host: str, port: int) -> int:
        try:
            return self._grpc.add_insecure_port(f"{host}:{port}")
        except RuntimeError:
            raise _cannot_listen(host, port, "it could not be bound") from None

    def _handle(self, request: Message, context: Any) -> Message:
        try:
            return self._embedded.service.handle(request)
        except GraphmemError as error:
            context.set_trailing_metadata([(REASON_TRAILER, error.reason)])
            context.abort(grpc.StatusCode[error._status], str(error))
            raise


def _check_free(host: str, port: int) -> None:
    """gRPC's own failure to bind is a page of log that hides the cause."""
    try:
        family = socket.AF_INET6 if host.startswith("[") else socket.AF_INET
        socket.create_server((host.strip("[]"), port), family=family).close()
    except OSError as error:
        raise _cannot_listen(host, port, str(error.strerror).split(" (")[0].lower()) from None


def _cannot_listen(host: str, port: int, cause: str) -> GraphmemError:
    return FailedPreconditionError(
        f"Cannot listen on {host}:{port}: {cause}. Choose another address with --listen.", "CANNOT_LISTEN"
    )
