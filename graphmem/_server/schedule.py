"""Runs maintenance on every namespace, at intervals that carry over a restart."""

from datetime import datetime

from graphmem._running.chores import Chore
from graphmem._running.scope import current_scope
from graphmem._service.service import Service
from graphmem.errors import CancelledError, GraphmemError
from graphmem.v1.admin_pb2 import MaintainRequest

_LAST_RUN = "maintained_at"
_LOOK_SECONDS = 60.0


def start_maintenance(service: Service, every_hours: float) -> Chore:
    look = min(3600 * every_hours, _LOOK_SECONDS)
    failed: list[str] = []

    def work() -> float:
        _maintain(service, _due(service, 3600 * every_hours) or failed[:], failed)
        return look

    chore = Chore("maintenance", work, delay=look)
    if every_hours:
        service.upkeep.watched.append(chore)
        chore.wake()
    return chore


def _due(service: Service, seconds: float) -> list[str]:
    ledger, now = service.store.ledger, service.store.clock()
    last = ledger.note(_LAST_RUN)
    if last and (now - datetime.fromisoformat(last)).total_seconds() < seconds:
        return []
    # Of the servers that share a ledger, the one that moves the note does the run. The first note starts the clock.
    is_ours = ledger.replace_note(_LAST_RUN, last, now.isoformat())
    return ledger.namespaces("", 2**31 - 1) if is_ours and last else []


def _maintain(service: Service, namespaces: list[str], failed: list[str]) -> None:
    """One namespace that fails keeps no other from its turn, and is left in `failed` for the next try."""
    errors: dict[str, GraphmemError] = {}
    for namespace in namespaces:
        try:
            service.handle(MaintainRequest(namespace=namespace), is_wanted=current_scope().is_wanted)
        except CancelledError:
            raise
        except GraphmemError as error:
            errors |= {} if error.reason == "WRITES_PAUSED" else {namespace: error}
    failed[:] = errors
    if errors:
        raise next(iter(errors.values()))
