"""Audits reads and refusals in batches, off the request path. A write is audited by the commit that makes it."""

from collections.abc import Iterator
from datetime import timedelta

from google.protobuf.message import Message

from graphmem._ledger.ledger import Ledger
from graphmem._service.batching import Batcher
from graphmem.types import AuditEntry

_ID_FIELDS = frozenset({"graphmem.v1.Memory.id", "graphmem.v1.Evidence.memory_id"})
_LONGEST_DAYS = 100_000


class AuditLog(Batcher[AuditEntry]):
    def __init__(self, ledger: Ledger, keep_days: float) -> None:
        super().__init__()
        self._ledger = ledger
        self._kept_for = timedelta(days=min(keep_days or _LONGEST_DAYS, _LONGEST_DAYS))

    def _write(self, items: list[AuditEntry]) -> None:
        with self._ledger.whole(write=True) as store:
            store.audit.add(items)
            store.audit.drop_before(items[-1].at - self._kept_for)


def memory_ids_in(message: Message) -> Iterator[str]:
    """The memories whose text, or a sentence of it, a response shows."""
    for descriptor, value in message.ListFields():
        inner = descriptor.message_type
        if descriptor.full_name in _ID_FIELDS:
            yield value
        elif inner and inner.file.package == "graphmem.v1" and not inner.GetOptions().map_entry:
            for item in [value] if isinstance(value, Message) else value:
                yield from memory_ids_in(item)
