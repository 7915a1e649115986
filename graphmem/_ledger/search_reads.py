"""What ranking reads from the ledger."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from graphmem._core.records import SEARCHABLE
from graphmem._core.selection import Selection
from graphmem._core.times import from_micros
from graphmem._ledger.filters import condition
from graphmem._ledger.sql import Table, quoted

_MENTIONS_READ = 1_000  # of one entity, however few of them a filter lets through


class SearchRow(NamedTuple):
    """The part of a memory that ranking needs, which is several times cheaper to load than all of it."""

    number: int
    text: str
    title: str | None
    speaker: str | None
    thread: str | None
    document: str | None
    key: str | None
    status: str
    importance: float
    occurred_at: datetime
    last_seen_at: datetime
    before: tuple[int, ...]  # the two turns before it in its thread, nearest first
    after: tuple[int, ...]


def _turn(comparison: str, order: str, offset: int) -> str:
    return (
        "CASE WHEN m.thread IS NOT NULL THEN (SELECT t.number FROM memories t WHERE t.ns = m.ns "
        f"AND t.thread = m.thread AND (t.occurred_at, t.number) {comparison} (m.occurred_at, m.number) "
        f"AND t.status IN {quoted(SEARCHABLE)} ORDER BY t.occurred_at {order}, t.number {order} "
        f"LIMIT 1 OFFSET {offset}) END"
    )


_TURNS = ", ".join(_turn(*side, offset) for side in (("<", "DESC"), (">", "ASC")) for offset in (0, 1))
_COLUMNS = ", ".join(f"m.{name}" for name in SearchRow._fields[:-2])


class SearchReads(Table):
    def rows(self, numbers: Collection[int], selection: Selection) -> list[SearchRow]:
        where, parameters = condition(selection)
        statement = f"SELECT {_COLUMNS}, {_TURNS} FROM memories m WHERE m.ns = ? AND {where} AND m.number IN (*)"
        return [
            SearchRow._make(
                (
                    *row[:-6],
                    *map(from_micros, row[-6:-4]),
                    tuple(filter(None, row[-4:-2])),
                    tuple(filter(None, row[-2:])),
                )
            )
            for row in self._sql.among(statement, self._ns, *parameters, values=numbers)
        ]

    def names_in(self, number: int) -> list[tuple[str, str]]:
        """The key and spelling of each entity that a memory mentions."""
        statement = "SELECT entity, spelling FROM mentions WHERE ns = ? AND memory = ?"
        return sorted(self._sql.rows(statement, self._ns, number))

    def mentioning(self, key: str, selection: Selection, limit: int) -> list[int]:
        """The newest selected memories that mention an entity."""
        where, parameters = condition(selection)
        newest = "SELECT DISTINCT memory FROM mentions WHERE ns = ? AND entity = ? ORDER BY memory DESC LIMIT ?"
        statement = (
            f"SELECT m.number FROM ({newest}) x CROSS JOIN memories m "
            f"WHERE m.ns = ? AND m.number = x.memory AND {where} LIMIT ?"
        )
        return self._sql.column(statement, self._ns, key, _MENTIONS_READ, self._ns, *parameters, limit)
