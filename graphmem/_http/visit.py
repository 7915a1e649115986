"""One HTTP request's way to the handlers."""

import asyncio
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import anyio
from google.protobuf.message import Message
from starlette.requests import Request
from starlette.responses import JSONResponse

from graphmem._client.caller import Caller
from graphmem._client.client import Client
from graphmem._client.transport import Transport
from graphmem._wire import limits
from graphmem._wire.access import EVERYWHERE, Principal
from graphmem._wire.methods import METHODS, REASON_TRAILER
from graphmem._wire.namespaces import checked_namespace
from graphmem.errors import GraphmemError, InvalidArgumentError

T = TypeVar("T")
Answer = Callable[[str, Callable[[], Message], Mapping[str, str], Callable[[], bool]], Message]

STATUSES = {
    "INVALID_ARGUMENT": 400, "FAILED_PRECONDITION": 400, "UNAUTHENTICATED": 401, "PERMISSION_DENIED": 403,
    "NOT_FOUND": 404, "ABORTED": 409, "RESOURCE_EXHAUSTED": 429, "CANCELLED": 499, "INTERNAL": 500, "DATA_LOSS": 500,
    "UNAVAILABLE": 503, "DEADLINE_EXCEEDED": 504,
}  # fmt: skip


@dataclass
class Visit(Transport):
    answer: Answer
    headers: Mapping[str, str]
    principal: Principal
    threads: anyio.CapacityLimiter
    is_wanted: bool = True

    def call(self, request: Message) -> Any:
        return self.send(METHODS[request.DESCRIPTOR.full_name].name, lambda: request)

    def send(self, name: str, parse: Callable[[], Message]) -> Message:
        return self.answer(name, parse, self.headers, lambda: self.is_wanted)

    def close(self) -> None:
        self.is_wanted = False

    def client(self, namespace: object) -> Client:
        """With no namespace named, the only one that the token has, or else the default."""
        prefixes = {grant.partition(":")[2] for grant in self.principal.grants}
        usual = prefixes.pop() if len(prefixes) == 1 and EVERYWHERE not in prefixes else "default"
        return Client(Caller(self, checked_namespace(namespace or usual)))

    async def run(self, work: Callable[[], T], request: Request | None = None) -> T:
        """On a thread. Given the request, whose body has been read, it stops once the caller has gone."""

        async def watch(request: Request) -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            self.close()

        watching = request and asyncio.ensure_future(watch(request))
        try:
            return await anyio.to_thread.run_sync(work, limiter=self.threads)
        finally:
            if watching:
                watching.cancel()


def visit_of(request: Any) -> Visit:
    visit: Visit = request.scope["graphmem"]
    return visit


def parsed(body: bytes) -> Any:
    try:
        return json.loads(body or b"{}")
    except (ValueError, RecursionError):
        raise InvalidArgumentError("The body is not valid JSON. Correct it.") from None


def check_size(size: int) -> None:
    limits.at_most(size, limits.MESSAGE_BYTES, "The request's size in bytes")


def refusal(error: GraphmemError) -> JSONResponse:
    status = STATUSES[error._status]
    body = {"code": error._status, "reason": error.reason, "message": str(error).encode(errors="replace").decode()}
    headers = {REASON_TRAILER: error.reason} | ({"www-authenticate": "Bearer"} if status == 401 else {})
    return JSONResponse(body | {"retryable": error.retryable}, status, headers)
