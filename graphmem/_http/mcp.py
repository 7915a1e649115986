"""MCP over streamable HTTP. It keeps no session, so each request stands on its own token."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from graphmem._client.client import Client
from graphmem._http.visit import visit_of
from graphmem._mcp.server import build_server
from graphmem._wire import limits

_GUARDED = TransportSecuritySettings(enable_dns_rebinding_protection=False)  # by `Guard`, for every route


class McpEndpoint:
    """A token that cannot write is not shown the tools that do."""

    def __init__(self) -> None:
        self._servers = {may: build_server(_client_in, allow_writes=may, reads_files=False) for may in (False, True)}
        for server in self._servers.values():
            server.streamable_http_app(
                json_response=True,
                stateless_http=True,
                transport_security=_GUARDED,
                max_request_body_size=limits.MESSAGE_BYTES,
            )

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self._servers[False].session_manager.run(), self._servers[True].session_manager.run():
            yield

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        may_write = visit_of(request).principal.may("write", _client_of(request).namespace)
        await self._servers[may_write].session_manager.handle_request(scope, receive, send)


def _client_of(request: Request) -> Client:
    return visit_of(request).client(request.query_params.get("namespace"))


def _client_in(context: Any) -> Client:
    return _client_of(context.request_context.request)
