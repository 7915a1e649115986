"""The live page, and the two calls of its own that it makes. For the rest it uses the JSON calls."""

from dataclasses import replace
from functools import cache
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from graphmem._http.visit import parsed, visit_of
from graphmem._wire.as_json import from_json
from graphmem._wire.codec import decode
from graphmem.errors import InvalidArgumentError
from graphmem.explore._view import page
from graphmem.explore._view.scene import gather
from graphmem.types import Lead
from graphmem.v1 import reading_pb2

_HOPS = 2
_html = cache(page.live)


async def _scene(request: Request) -> Response:
    visit, given = visit_of(request), await _arguments(request)

    def draw() -> Response:
        asked = given.get("around") or None, _HOPS, given.get("question") or None, given.get("as_of") or None
        scene = gather(visit.client(given.get("namespace")), *asked)
        return JSONResponse(page.data_of(replace(scene, with_passages=True)))

    return await visit.run(draw, request)


async def _review_lead(request: Request) -> Response:
    visit, given = visit_of(request), await _arguments(request)
    lead = decode(Lead, from_json(reading_pb2.Lead.DESCRIPTOR, given.get("lead")))
    if not isinstance(given.get("approve"), bool) or lead.evidence is None:
        raise InvalidArgumentError("Give a lead as ListLeads gave it, and approve as true or false.")
    await visit.run(lambda: visit.client(given.get("namespace")).reading.review(lead, approve=given["approve"]))
    return JSONResponse({})


async def _arguments(request: Request) -> dict[str, Any]:
    if not isinstance(given := parsed(await request.body()), dict):
        raise InvalidArgumentError("The body is a JSON object. Correct it.")
    return given


ROUTES = [
    Route("/", lambda _: HTMLResponse(_html())),
    Route("/page/scene", _scene, methods=["POST"]),
    Route("/page/lead", _review_lead, methods=["POST"]),
]
