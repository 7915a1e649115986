"""What ranking reads from the ledger."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from graphmem._ledger.filters import condition
from graphmem._ledger.records import SEARCHABLE
from graphmem._ledger.selection import EVERYTHING_SEARCHABLE, Selection
from graphmem._ledger.sql import Row, Table, quoted
from graphmem._wire.times import from_micros
from graphmem_extractors._people import is_machine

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
    helped: int
    failed: int
    occurred_at: datetime
    last_seen_at: datetime
    before: tuple[int, ...]  # the two turns before it in its thread, nearest first
    after: tuple[int, ...]


def _turn(comparison: str, order: str, offset: int) -> str:
    # Without the plus signs SQLite seeks by time alone, and scans all the turns that share it.
    return (
        "CASE WHEN m.thread IS NOT NULL THEN (SELECT t.number FROM memories t WHERE t.ns = m.ns "
        f"AND t.thread = m.thread AND (t.occurred_at, t.number) {comparison} (+m.occurred_at, +m.number) "
        f"AND t.status IN {quoted(SEARCHABLE)} ORDER BY t.occurred_at {order}, t.number {order} "
        f"LIMIT 1 OFFSET {offset}) END"
    )


_TURNS = ", ".join(_turn(*side, offset) for side in (("<", "DESC"), (">", "ASC")) for offset in (0, 1))
_COLUMNS = ", ".join(f"m.{name}" for name in SearchRow._fields[:-2])


def _to_row(row: Row) -> SearchRow:
    fields, times, before, after = row[:-6], row[-6:-4], row[-4:-2], row[-2:]
    return SearchRow._make((*fields, *map(from_micros, times), tuple(filter(None, before)), tuple(filter(None, after))))


class SearchReads(Table):
    def rows(self, numbers: Collection[int], selection: Selection) -> list[SearchRow]:
        where, parameters = condition(selection)
        # A join, because given a filter on the thread SQLite would rather scan the thread than seek each number.
        statement = (
            f"SELECT {_COLUMNS}, {_TURNS} FROM memories x CROSS JOIN memories m "
            f"WHERE m.ns = x.ns AND m.number = x.number AND {where} AND x.ns = ? AND x.number IN (*)"
        )
        return list(map(_to_row, self._sql.among(statement, *parameters, self._ns, values=numbers)))

    def between_people(self, numbers: Collection[int]) -> set[int]:
        """The turns around which people talk to each other, and no machine has a word."""
        rows = self.rows(numbers, EVERYTHING_SEARCHABLE)
        around = self.rows({number for row in rows for number in (*row.before, *row.after)}, EVERYTHING_SEARCHABLE)
        assisted = {row.thread for row in around if is_machine(row.speaker)}
        return among_people(row for row in (*rows, *around) if row.thread not in assisted).intersection(numbers)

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


def among_people(rows: Iterable[SearchRow]) -> set[int]:
    """The turns of threads in which these show two people or more, and not one person with a machine."""
    turns = [row for row in rows if row.thread]
    speakers = {(row.thread, row.speaker) for row in turns if not is_machine(row.speaker)}
    people = Counter(thread for thread, _ in speakers)
    return {row.number for row in turns if people[row.thread] > 1}
