"""The transport to a server."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import grpc
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from graphmem._client.batches import BATCH_BYTES
from graphmem._client.transport import Transport
from graphmem._wire import limits
from graphmem._wire.methods import METHODS, REASON_TRAILER, error_of
from graphmem.errors import (
    FailedPreconditionError,
    GraphmemError,
    InvalidArgumentError,
    UnavailableError,
)

_File = str | os.PathLike[str]
Tls = bool | _File | grpc.ChannelCredentials | None

_PATIENCE_SECONDS = 1.0  # before a server that has not answered is asked whether it is alive
_HEALTH_SECONDS = 2.0
_OPTIONS = (
    ("grpc.max_send_message_length", limits.MESSAGE_BYTES),
    ("grpc.max_receive_message_length", -1),
    ("grpc.enable_http_proxy", 0),  # memory goes to the address given, not to whatever http_proxy names
    ("grpc.use_local_subchannel_pool", 1),  # or a new client inherits an old one's wait before reconnecting
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    # A firewall may drop a connection without a word, and every later call would wait on it until its deadline.
    ("grpc.keepalive_time_ms", 1_000 * limits.KEEPALIVE_SECONDS),
    ("grpc.keepalive_timeout_ms", 1_000 * limits.KEEPALIVE_SECONDS),
    ("grpc.http2.ping_timeout_ms", 1_000 * limits.KEEPALIVE_SECONDS),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.max_pings_without_data", 0),
)


class RemoteTransport(Transport):
    def __init__(self, address: str, token: str | None, tls: Tls, timeout: float | None) -> None:
        split_address(address)
        if token is not None and not re.fullmatch(r"[!-~]+", token):
            raise InvalidArgumentError("The token is empty, or holds spaces or other stray characters. Copy it again.")
        self._address = address
        self._timeout = timeout
        self._metadata = (("authorization", f"Bearer {token}"),) if token else ()
        self._is_closed = False
        self._channel = (
            grpc.secure_channel(address, _credentials(tls), _OPTIONS)
            if tls
            else grpc.insecure_channel(address, _OPTIONS)
        )
        self._calls = {
            name: self._channel.unary_unary(
                f"/{method.containing_service.full_name}/{method.name}",
                request_serializer=GetMessageClass(method.input_type).SerializeToString,
                response_deserializer=GetMessageClass(method.output_type).FromString,
            )
            for name, method in METHODS.items()
        }
        self._health: Any = self._channel.unary_unary("/grpc.health.v1.Health/Check")

    def call(self, request: Message) -> Any:
        options, deadline = self._options_for(request)
        try:
            return self._calls[request.DESCRIPTOR.full_name](request, **options)
        except grpc.RpcError as error:
            raise self._translated(error, deadline) from None

    def watched_call(self, request: Message) -> Any:
        """Like `call`, but gives up on a server that has hung, without waiting for the deadline."""
        options, deadline = self._options_for(request)
        answer = self._calls[request.DESCRIPTOR.full_name].future(request, **options)
        try:
            while True:
                with suppress(grpc.FutureTimeoutError):
                    return answer.result(_PATIENCE_SECONDS)
                # A server that is stopping refuses the check, but still finishes the call.
                if self._health_status() == "DEADLINE_EXCEEDED" and not answer.done():
                    raise UnavailableError(f"{self._address} has stopped answering. Check that server.")
        except grpc.RpcError as error:
            raise self._translated(error, deadline) from None
        finally:
            answer.cancel()

    def is_up(self) -> bool:
        return self._health_status() not in ("DEADLINE_EXCEEDED", "UNAVAILABLE")

    def close(self) -> None:
        self._is_closed = True
        self._channel.close()

    def _options_for(self, request: Message) -> tuple[dict[str, Any], float]:
        self._refuse_if_closed()
        timeout = self._timeout
        if timeout and request.DESCRIPTOR.name == "PutDocumentsRequest":  # a long document cannot be split
            timeout *= max(1, request.ByteSize() / BATCH_BYTES)
        return {"timeout": timeout, "metadata": self._metadata}, time.monotonic() + 0.99 * (timeout or float("inf"))

    def _health_status(self) -> str:
        self._refuse_if_closed()
        try:
            self._health(b"", timeout=_HEALTH_SECONDS)
        except grpc.RpcError as error:
            return str(error.code().name)
        return "OK"

    def _refuse_if_closed(self) -> None:
        if self._is_closed:
            raise FailedPreconditionError("This client is closed. Connect again.", "CLOSED")

    def _translated(self, error: Any, deadline: float) -> GraphmemError:
        status, reason = error.code().name, dict(error.trailing_metadata() or ()).get(REASON_TRAILER)
        message = error.details()
        if reason is None and status == "RESOURCE_EXHAUSTED" and "larger than max" in str(message):
            return InvalidArgumentError(
                f"The request's size in bytes is over the limit of {limits.MESSAGE_BYTES:,}. Send less.",
                "LIMIT_EXCEEDED",
            )
        # A server that sees the deadline pass first may merely reset the stream.
        status = "DEADLINE_EXCEEDED" if status == "CANCELLED" and time.monotonic() >= deadline else status
        if reason is None:  # gRPC itself raised it
            message = {
                "UNAVAILABLE": f"Cannot reach a server at {self._address}. Check the address and whether it uses TLS, "
                "or start one with `graphmem serve`.",
                "DEADLINE_EXCEEDED": f"{self._address} did not answer in {self._timeout} s. Retry, or raise timeout.",
                "UNIMPLEMENTED": f"{self._address} does not have this call. Check that it is graphmem, and upgrade it.",
            }.get(status, f"{self._address} answered {status}: {' '.join(str(message).split())}")
        return error_of(status, message, reason)


def split_address(address: str) -> tuple[str, int]:
    match = re.fullmatch(r"(\[[^\]]+\]|[^\s:/]+):(\d{1,5})", address) if isinstance(address, str) else None
    if match is None or int(match[2]) > 65535:
        raise InvalidArgumentError(f"{address!r} is not an address. Write it as HOST:PORT, such as 127.0.0.1:7717.")
    return match[1], int(match[2])


def _credentials(tls: Tls) -> grpc.ChannelCredentials:
    if isinstance(tls, grpc.ChannelCredentials):
        return tls
    if tls is None or isinstance(tls, bool):
        return grpc.ssl_channel_credentials()
    return credentials_from(tls)


def credentials_from(ca: _File | None, key: _File | None = None, cert: _File | None = None) -> grpc.ChannelCredentials:
    """From the PEM files of an authority and, for a client certificate, its key and the certificate."""
    if bool(key) != bool(cert):
        raise InvalidArgumentError("A client certificate needs both tls.cert and tls.key. Set them.", "BAD_SETTING")
    files = ca, key, cert
    try:
        return grpc.ssl_channel_credentials(*(Path(file).expanduser().read_bytes() if file else None for file in files))
    except OSError as error:
        raise InvalidArgumentError(f"Cannot read {error.filename}: {error.strerror}. Check the path.") from None
