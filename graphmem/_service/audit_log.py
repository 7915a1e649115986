"""Audits reads and refusals in batches, off the request path. A write is audited by the commit that makes it."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from google.protobuf.message import Message

from graphmem._ledger.ledger import Ledger
from graphmem._running.batching import Batcher
from graphmem._running.scope import Scope
from graphmem._wire.times import system_clock
from graphmem.types import AuditEntry

_ID_FIELDS = frozenset({"graphmem.v1.Memory.id", "graphmem.v1.Evidence.memory_id", "graphmem.v1.Excerpt.memory_id"})
_TOKEN_CALLS = frozenset({"CreateToken", "RevokeToken"})
_LONGEST_DAYS = 100_000


class AuditLog(Batcher[AuditEntry]):
    def __init__(self, ledger: Ledger, keep_days: float) -> None:
        super().__init__()
        self._ledger = ledger
        self._kept_for = timedelta(days=min(keep_days or _LONGEST_DAYS, _LONGEST_DAYS))

    def note_refusal(self, scope: Scope, namespace: str, reason: str) -> None:
        self._note(scope, namespace, reason, ())

    def note_answer(self, scope: Scope, namespaces: Sequence[str], response: Any) -> None:
        """Each namespace that was read gets an entry, with its own ids only."""
        if scope.is_audited:
            return
        distinct = dict.fromkeys(namespaces)
        ids = [response.token.id] if scope.call in _TOKEN_CALLS else list(dict.fromkeys(_memory_ids_in(response)))
        for namespace in distinct:
            self._note(scope, namespace, "ok", self._those_in(namespace, ids) if len(distinct) > 1 else ids)
        if scope.audits_commits:  # a change to a token or the kill switch must not be lost in a crash
            self.flush()

    def _those_in(self, namespace: str, ids: Sequence[str]) -> list[str]:
        with self._ledger.read(namespace) as session:
            return [record.memory.id for record in session.memories.by_ids(ids)]

    def _note(self, scope: Scope, namespace: str, outcome: str, ids: Sequence[str]) -> None:
        at = scope.at or system_clock()
        self.add(
            AuditEntry(at=at, who=scope.who, call=scope.call, namespace=namespace, outcome=outcome, ids=tuple(ids))
        )

    def _write(self, items: list[AuditEntry]) -> None:
        self._ledger.add_audit(items, drop_before=items[-1].at - self._kept_for)
        items.clear()


def _memory_ids_in(message: Message) -> Iterator[str]:
    """The memories whose text, or a sentence of it, a response shows."""
    for descriptor, value in message.ListFields():
        inner = descriptor.message_type
        if descriptor.full_name in _ID_FIELDS:
            yield value
        elif inner and inner.file.package == "graphmem.v1" and not inner.GetOptions().map_entry:
            for item in [value] if isinstance(value, Message) else value:
                yield from _memory_ids_in(item)
