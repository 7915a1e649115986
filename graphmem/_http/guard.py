"""Keeps web pages and strangers away from the routes."""

import ipaddress
from collections.abc import Callable, Collection, Mapping
from urllib.parse import urlsplit

import anyio
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphmem._http.visit import Answer, Visit, check_size, refusal
from graphmem._settings.schema import ServerSettings
from graphmem._wire.access import Principal
from graphmem.errors import GraphmemError, PermissionDeniedError

_ALWAYS = {"x-content-type-options": "nosniff", "x-frame-options": "DENY", "cache-control": "no-store"}


class Guard:
    def __init__(
        self,
        app: ASGIApp,
        answer: Answer,
        principal_of: Callable[[Mapping[str, str]], Principal],
        settings: ServerSettings,
        public: Collection[str],
    ) -> None:
        """The `public` paths hold nothing that is stored, and need no token."""
        self._app, self._answer, self._principal_of, self._public = app, answer, principal_of, public
        self._hosts = {"localhost", (settings.http or "").rpartition(":")[0], *map(str.lower, settings.http_hosts)}
        self._threads = anyio.CapacityLimiter(2 * (settings.threads + settings.queue_length))  # the queue refuses first

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, size = Headers(scope=scope), 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            check_size(size := size + len(message.get("body", b"")))
            return message

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ALWAYS)
            await send(message)

        try:
            self._check_place(headers)
            if scope["path"] not in self._public:
                principal = await anyio.to_thread.run_sync(self._principal_of, headers, limiter=self._threads)
                scope["graphmem"] = Visit(self._answer, headers, principal, self._threads)
            check_size(int(headers.get("content-length", "0")))
        except GraphmemError as error:
            return await refusal(error)(scope, receive, marked)
        return await self._app(scope, counted, marked)

    def _check_place(self, headers: Headers) -> None:
        """A page that points its own name at this address sends that name, and any other page its origin."""
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_ours(host):
            raise PermissionDeniedError(
                "This server is not known by that name. Add it to server.http_hosts.", "BAD_HOST"
            )
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise PermissionDeniedError("Another site's page may not call this server. Call it directly.", "BAD_ORIGIN")

    def _is_ours(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return "@" not in host and (name in self._hosts or bool(ipaddress.ip_address(name)))
        except ValueError:
            return False
