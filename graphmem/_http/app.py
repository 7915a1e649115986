"""All the routes."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from graphmem._http import a2a, page
from graphmem._http.guard import Guard
from graphmem._http.mcp import McpEndpoint
from graphmem._http.openapi import document
from graphmem._http.visit import Answer, parsed, refusal, visit_of
from graphmem._settings.schema import ServerSettings
from graphmem._wire.access import Principal
from graphmem._wire.as_json import from_json, to_json
from graphmem._wire.methods import METHODS
from graphmem.errors import GraphmemError, NotFoundError


def build_app(
    answer: Answer, principal_of: Callable[[Mapping[str, str]], Principal], settings: ServerSettings
) -> ASGIApp:
    mcp = McpEndpoint()
    routes = [
        *(Route(f"/v1/{method.name}", partial(_call, method), methods=["POST"]) for method in METHODS.values()),
        Route("/openapi.json", lambda _: JSONResponse(document())),
        Route("/mcp", mcp),
        *a2a.routes(is_behind_tls=settings.behind_tls_proxy),
        *page.ROUTES,
    ]
    handlers: dict[Any, Any] = {
        GraphmemError: lambda _, error: refusal(error),
        ClientDisconnect: lambda *_: Response(status_code=499),
        404: _no_route,
    }
    app = Starlette(routes=routes, exception_handlers=handlers, lifespan=lambda _: mcp.running())
    return Guard(app, answer, principal_of, settings, public=("/", "/openapi.json", a2a.CARD))


async def _call(method: Any, request: Request) -> Response:
    visit, body = visit_of(request), await request.body()

    def answered() -> Response:
        return JSONResponse(to_json(visit.send(method.name, lambda: from_json(method.input_type, parsed(body)))))

    return await visit.run(answered, request)


def _no_route(_: Request, __: HTTPException) -> Response:
    return refusal(NotFoundError("There is no such path. /openapi.json lists the calls.", "NO_SUCH_CALL"))
