"""Who made which call, when, and on which memories. It holds no text."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from graphmem._ledger.sql import Sql
from graphmem._wire.times import from_micros, to_micros
from graphmem.types import AuditEntry


class AuditQuery(NamedTuple):
    namespace: str | None
    who: str | None
    memory_id: str | None
    since: datetime | None
    until: datetime | None


class AuditTrail:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def add(self, entries: Iterable[AuditEntry]) -> None:
        self._sql.each(
            "INSERT INTO audit (at, namespace, who, call, outcome, ids) VALUES (?, ?, ?, ?, ?, ?)",
            ((to_micros(e.at), e.namespace, e.who, e.call, e.outcome, " ".join(e.ids)) for e in entries),
        )

    def drop_before(self, at: datetime) -> None:
        self._sql.run("DELETE FROM audit WHERE at < ?", to_micros(at))

    def page(self, query: AuditQuery, after: tuple[int, ...], limit: int) -> list[tuple[tuple[int, int], AuditEntry]]:
        """Oldest first, each with its (time, number)."""
        tests = {
            "namespace = ?": query.namespace,
            "who = ?": query.who,
            "REPLACE(' ' || ids || ' ', ' ' || ? || ' ', '') != ' ' || ids || ' '": query.memory_id,
            "at >= ?": to_micros(query.since),
            "at < ?": to_micros(query.until),
        }
        given = {test: value for test, value in tests.items() if value is not None}
        where = " AND ".join(["(at, number) > (?, ?)", *given])
        statement = (
            f"SELECT at, number, namespace, who, call, outcome, ids FROM audit WHERE {where} ORDER BY at, number"
        )
        return [
            (
                (at, number),
                AuditEntry(
                    at=from_micros(at), namespace=name, who=who, call=call, outcome=outcome, ids=tuple(ids.split())
                ),
            )
            for at, number, name, who, call, outcome, ids in self._sql.rows(
                f"{statement} LIMIT ?", *after, *given.values(), limit
            )
        ]
