"""Runs an embedded store's models on the next batch of observations while the last is linked and stored."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from threading import Event
from typing import Any

from graphmem._ledger.records import Analysis
from graphmem._running.background import started
from graphmem._running.scope import Scope, scoped
from graphmem._screening.requests import Redactor
from graphmem._service.memory_calls import observations_in
from graphmem._service.request_checks import check_request
from graphmem._write.writer import Writer
from graphmem.errors import GraphmemError
from graphmem.v1 import memory_pb2 as pb

Prepared = Mapping[str, Analysis]


def remember_in_order(
    writer: Writer, call: Callable[..., Any], requests: Iterable[pb.RememberRequest]
) -> Iterator[Any]:
    """Yields each response. A request is made only once those before it have succeeded."""
    preparer, waiting = _Preparer(writer), iter(requests)
    with ThreadPoolExecutor(1, "graphmem-look-ahead") as pool:

        def start_next() -> tuple[pb.RememberRequest, Future[Prepared]] | None:
            request = next(waiting, None)
            return None if request is None else (request, started(pool, partial(preparer.prepare, request)))

        try:
            following = start_next()
            while following:
                request, prepared = following
                try:
                    following = start_next()
                except Exception:  # what came before a bad item is stored, as it is through a server
                    yield call(request, prepared.result())
                    raise
                yield call(request, prepared.result())
        finally:
            preparer.stopped.set()


class _Preparer:
    """It only spares the store some work. The real call still checks everything, and is the one to report an error."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._redactor = Redactor(writer.store.settings.redaction)
        self._last: Prepared = {}  # perhaps not stored yet
        self.stopped = Event()

    def prepare(self, given: pb.RememberRequest) -> Prepared:
        request, writer = pb.RememberRequest(), self._writer
        request.CopyFrom(given)  # the real call must find the secrets again, to report them
        scope = Scope(is_wanted=lambda: not self.stopped.is_set(), stops_when_paused=True, is_bulk=True)
        with scoped(scope), suppress(GraphmemError):
            check_request(request)
            self._redactor.clean(request)
            fresh = writer.unseen(request.namespace, writer.admit_all(request.namespace, observations_in(request)))
            self._last = writer.analyser.analyse_distinct(fresh, but=self._last)
            return self._last
        return {}
