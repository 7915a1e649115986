"""A bounded queue of calls. gRPC's own bound would turn health checks away too."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import grpc

from graphmem._server.health import on_pool
from graphmem._settings.schema import ServerSettings
from graphmem._wire.methods import REASON_TRAILER

FULL = "The queue is full (server.queue_length). Retry shortly."


class CallPool(ThreadPoolExecutor, grpc.ServerInterceptor):
    def __init__(self, settings: ServerSettings, spare: ThreadPoolExecutor) -> None:
        """A refusal is sent from a `spare` thread, or it would wait in the very queue that is full."""
        super().__init__(settings.threads)
        self._most, self._spare = settings.threads + settings.queue_length, spare
        self._calls: set[Future[Any]] = set()

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        self._calls.add(call := super().submit(work, *arguments, **options))
        call.add_done_callback(self._calls.discard)
        return call

    @property
    def is_full(self) -> bool:
        return len(self._calls) >= self._most

    def intercept_service(self, continuation: Callable[[Any], Any], handler_call_details: Any) -> Any:
        if not self.is_full or not handler_call_details.method.startswith("/graphmem."):
            return continuation(handler_call_details)

        def refuse(_: bytes, context: Any) -> None:
            context.set_trailing_metadata([(REASON_TRAILER, "QUEUE_FULL")])
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, FULL)

        return grpc.unary_unary_rpc_method_handler(on_pool(refuse, self._spare))
