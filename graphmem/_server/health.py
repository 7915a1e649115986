"""The standard health service. It has threads of its own, so that a busy server is not taken for dead."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2

from graphmem._running.chores import Chore
from graphmem._running.scope import Scope, scoped
from graphmem._service.service import Service
from graphmem._wire.methods import SERVICES
from graphmem.errors import GraphmemError

_Response = health_pb2.HealthCheckResponse
_LOOK_SECONDS = 1.0
_BACKGROUND = "graphmem.background"  # a name of its own, since restarting a server that still answers would not help


class Health:
    def __init__(self, service: Service, pool: ThreadPoolExecutor) -> None:
        self._service, self._pool = service, pool
        self._servicer = health.HealthServicer(experimental_thread_pool=pool)
        self._watchers: set[Callable[[Any], None]] = set()
        self._told: dict[str, bool] = {}
        self.is_serving = True
        self._set(is_reachable=True)
        self._probe = Chore("health", self._look, delay=_LOOK_SECONDS)
        self._probe.wake()

    def handler(self) -> Any:
        def check(request: Any, context: Any) -> Any:
            self._set(is_reachable=self.is_serving)
            return self._servicer.Check(request, context)

        def watch(request: Any, context: Any, send: Callable[[Any], None]) -> None:
            self._watchers.add(send)
            context.add_callback(lambda: self._watchers.discard(send))
            self._servicer.Watch(request, context, send)

        watch.experimental_non_blocking = True  # type: ignore[attr-defined]
        codec = health_pb2.HealthCheckRequest.FromString, _Response.SerializeToString
        methods: dict[str, Any] = {
            "Check": grpc.unary_unary_rpc_method_handler(on_pool(check, self._pool), *codec),
            "Watch": grpc.unary_stream_rpc_method_handler(on_pool(watch, self._pool), *codec),
        }
        return grpc.method_handlers_generic_handler(health.SERVICE_NAME, methods)

    def stop(self) -> None:
        """Tell every watcher, and end its stream, which would otherwise use up the grace period."""
        self._servicer.enter_graceful_shutdown()
        for send in self._watchers.copy():
            send(None)
        self._probe.stop()

    def _look(self) -> float:
        deadline = time.monotonic() + _LOOK_SECONDS
        try:
            with scoped(Scope(is_wanted=lambda: time.monotonic() < deadline)):
                self._service.store.ledger.note("format_version")
            self.is_serving = True
        except GraphmemError as error:
            self.is_serving = error.reason == "LEDGER_LOCKED"  # which is only busy
        self._set(is_reachable=self.is_serving)
        return _LOOK_SECONDS

    def _set(self, *, is_reachable: bool) -> None:
        statuses = dict.fromkeys(("", *(service.full_name for service in SERVICES)), is_reachable)
        statuses[_BACKGROUND] = not self._service.upkeep.troubles()
        for name, is_well in statuses.items():
            if self._told.get(name) != is_well:  # watchers hear of every `set`
                self._servicer.set(name, _Response.SERVING if is_well else _Response.NOT_SERVING)
        self._told = statuses


def on_pool(behaviour: Any, pool: ThreadPoolExecutor) -> Any:
    behaviour.experimental_thread_pool = pool
    return behaviour
