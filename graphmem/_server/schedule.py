"""Runs maintenance on every namespace, at intervals that carry over a restart."""

import logging
import threading
from datetime import datetime

from graphmem._service.service import Service
from graphmem.errors import CancelledError, GraphmemError
from graphmem.v1.admin_pb2 import MaintainRequest

_log = logging.getLogger("graphmem")
_LAST_RUN = "maintained_at"
_LOOK_SECONDS = 60.0


class Schedule:
    def __init__(self, service: Service, every_hours: float) -> None:
        self._service = service
        self._seconds = 3600 * every_hours
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="graphmem-maintenance", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        while self._seconds and not self._stopping.wait(min(self._seconds, _LOOK_SECONDS)):
            try:
                self._maintain_if_due()
            except GraphmemError as error:
                _log.error("Scheduled maintenance failed: %s", error)

    def _maintain_if_due(self) -> None:
        ledger, now = self._service.store.ledger, self._service.store.clock()
        last = ledger.note(_LAST_RUN)
        if last and (now - datetime.fromisoformat(last)).total_seconds() < self._seconds:
            return
        # Of the servers that share a ledger, the one that moves the note does the run. The first note starts the clock.
        if not ledger.replace_note(_LAST_RUN, last, now.isoformat()) or last is None:
            return
        after = ""
        while not self._stopping.is_set() and (page := ledger.namespaces(after, 1)):
            after = page[0]
            try:
                self._service.handle(MaintainRequest(namespace=after), is_wanted=lambda: not self._stopping.is_set())
            except CancelledError:
                return
            except GraphmemError as error:
                _log.error("Maintenance of %s failed: %s", after, error)
