"""Runs the HTTP interfaces beside gRPC, on a thread of their own."""

import socket
import ssl
import threading
from collections.abc import Callable, Mapping
from pathlib import Path

import uvicorn
from google.protobuf.message import Message

from graphmem._http.app import build_app
from graphmem._server.door import Door
from graphmem._server.queueing import FULL, CallPool
from graphmem._settings.schema import ServerSettings
from graphmem.errors import ResourceExhaustedError


class WebServer:
    def __init__(self, listener: socket.socket, settings: ServerSettings, door: Door, calls: CallPool) -> None:
        def answer(
            name: str, parse: Callable[[], Message], headers: Mapping[str, str], wanted: Callable[[], bool]
        ) -> Message:
            if calls.is_full:
                raise ResourceExhaustedError(FULL, "QUEUE_FULL")
            return calls.submit(door.answer, name, parse, headers, wanted).result()  # type: ignore[no-any-return]

        paths = (settings.tls_cert, settings.tls_key, settings.client_ca)
        cert, key, authority = (str(Path(each).expanduser()) if each else None for each in paths)
        config = uvicorn.Config(
            build_app(answer, door.principal, settings),
            ssl_certfile=cert,
            ssl_keyfile=key,
            ssl_ca_certs=authority,
            ssl_cert_reqs=ssl.CERT_REQUIRED if authority else ssl.CERT_NONE,
            timeout_graceful_shutdown=int(settings.grace_seconds) + 1,
            log_config=None,
            access_log=False,  # a path or a query string is the caller's text
            server_header=False,
            proxy_headers=False,
            ws="none",
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), name="graphmem-http", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._server.should_exit = True
        self._thread.join()
