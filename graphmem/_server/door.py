"""What a call from the network goes through, whatever its protocol: its token, its rate, and the log."""

import time
from collections.abc import Callable, Mapping

from google.protobuf.message import Message

from graphmem._server.authentication import authenticate
from graphmem._server.monitoring import Monitor
from graphmem._server.throttle import Throttle
from graphmem._service.service import Service, precedence_of
from graphmem._wire.access import RULES, Principal
from graphmem.errors import GraphmemError


class Door:
    def __init__(self, service: Service, throttle: Throttle, monitor: Monitor) -> None:
        self._service, self._throttle, self._monitor = service, throttle, monitor

    def principal(self, headers: Mapping[str, str], certified: str | None = None) -> Principal:
        return authenticate(self._service.store.ledger, headers.get("authorization", ""), certified)

    def answer(
        self,
        name: str,
        parse: Callable[[], Message],
        headers: Mapping[str, str],
        is_wanted: Callable[[], bool],
        certified: str | None = None,
    ) -> Message:
        """The request is parsed only once its caller is known. `certified` is the name in a client's certificate."""
        started, who, outcome = time.perf_counter(), None, "INTERNAL"
        with precedence_of(RULES[name]):  # authenticating and logging let go of the GIL too
            try:
                principal = self.principal(headers, certified)
                who = principal.name
                if principal.id:
                    self._throttle.charge(principal.id)
                response = self._service.handle(parse(), principal, is_wanted, self._throttle.bulk_turn, None, headers)
                outcome = "ok"
                return response
            except GraphmemError as error:
                outcome = error.reason
                raise
            finally:
                self._monitor.record(name, who, outcome, time.perf_counter() - started)
