"""A namespace's text in LanceDB, with a row for each window of each searchable memory."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from graphmem._core.records import SEARCHABLE, Record, digest
from graphmem._core.selection import COLUMNS, EVERYTHING_SEARCHABLE, Selection
from graphmem._core.times import to_micros
from graphmem._index.follower import Publish, Work
from graphmem._index.lexicon import Lexicon
from graphmem._index.recent import Recent, Row, Scored
from graphmem._index.windows_table import WindowsTable, among
from graphmem._ledger.ledger import Session

_BATCH = 5_000  # memories in one append
_DUE_AT = 300  # changed memories; then they are written to the table
_MOST_RECENT = 5_000  # more changes at once than this go straight to the table
_MOST_STALE = 500  # rows; a search asks the table for this many more than it needs
_COUNTED = ("memory", "terms", "title", "speaker")


class Within(NamedTuple):
    """A selection, as each part of the index applies it."""

    where: str | None
    recent: Collection[int]


class LanceSearch:
    def __init__(self, folder: Path | None) -> None:
        self.lexicon = Lexicon()
        self._table = WindowsTable(folder)
        self._recent = Recent()
        self._in_table: dict[int, int] = defaultdict(int)  # how many current rows each memory has there
        self._stale: dict[int, int] = {}  # and how many that no longer count
        self._changed: set[int] = set()  # since the last change to the table began
        self._was_rewritten = False
        for columns in self._table.scan(_COUNTED):
            self._count(zip(*(columns[name] for name in _COUNTED), strict=True), sign=1)
            for number in columns["memory"]:
                self._in_table[number] += 1

    def load(self, session: Session) -> None:
        self._write_through(session, session.memories.matching(EVERYTHING_SEARCHABLE))

    def apply(self, session: Session, since: int, wait: Callable[[], None]) -> bool:
        numbers = sorted(map(int, session.feed.since("memory", since)))
        stale = sum(self._stale.values()) + sum(self._in_table.get(number, 0) for number in numbers)
        is_large = len(numbers) + len(self._recent.rows) > _MOST_RECENT or stale > _MOST_STALE
        if is_large:
            wait()
        has_lost = any(number in self._in_table or number in self._recent.rows for number in numbers)
        self._withdraw(numbers)
        if is_large:
            self._write_through(session, numbers)
        for number, rows in () if is_large else _rows_of(session, numbers).items():
            self._recent.add(number, rows)
            self._count(map(_counted, rows), sign=1)
        return has_lost

    def backlog(self) -> float:
        return len(self._recent.rows.keys() | self._stale.keys()) / _DUE_AT

    def upkeep(self) -> Work:
        deleted, added = list(self._stale), dict(self._recent.rows)
        self._changed.clear()

        def rewrite() -> Publish:
            opened = self._table.rewritten(deleted, [[row for rows in added.values() for row in rows]])
            return lambda: self._publish(opened, deleted, added)

        return rewrite

    def within(self, selection: Selection, session: Session) -> Within:
        if selection == EVERYTHING_SEARCHABLE:
            return Within(None, self._recent.rows.keys())
        return Within(_condition(selection, session), set(session.memories.matching(selection, self._recent.rows)))

    def nearest(self, vector: np.ndarray[Any, Any], within: Within, limit: int) -> list[int]:
        def search(where: str | None, recent: Collection[int], count: int) -> Scored:
            stored = self._table.nearest(vector, where, count) if self._in_table else []
            return [each for each in stored if each[1] not in self._stale] + self._recent.nearest(vector, recent, limit)

        return self._best(search, within, limit)

    def matching(self, terms: Iterable[str], within: Within, limit: int) -> list[int]:
        known = {term for term in terms if self.lexicon.frequency(term)}

        def search(where: str | None, recent: Collection[int], count: int) -> Scored:
            fresh = self._recent.matching(known, self.lexicon, recent, limit)
            found = self._table.matching(known, where, count, ["terms"] if fresh else [])
            # Lance's statistics lack the recent rows, so its scores cannot be set beside theirs.
            scores = [self.lexicon.bm25(text.split(), known) for text in found["terms"]] if fresh else found["_score"]
            return [each for each in zip(scores, found["memory"], strict=True) if each[1] not in self._stale] + fresh

        return self._best(search, within, limit) if known else []

    def contents(self) -> list[int]:
        """A checksum of each row, in order."""
        rows = [row for each in self._recent.rows.values() for row in each]
        for columns in self._table.scan(Row._fields):
            columns["vector"] = [np.array(vector, "<f4").tobytes() for vector in columns["vector"]]
            stored = map(Row._make, zip(*(columns[name] for name in Row._fields), strict=True))
            rows += [row for row in stored if row.memory not in self._stale]
        return sorted(zlib.crc32(repr(row).encode()) for row in rows)

    def close(self, *, keep: bool) -> None:
        if keep and self.backlog():
            self.upkeep()()()
        self._table.close(compact=keep and self._was_rewritten)

    def _withdraw(self, numbers: Sequence[int]) -> None:
        self._changed.update(numbers)
        for number in self._recent.rows.keys() & numbers:
            self._count(map(_counted, self._recent.remove(number)), sign=-1)
        if stored := [number for number in numbers if number in self._in_table]:
            batches = self._table.scan(_COUNTED, stored)
            self._count((row for c in batches for row in zip(*(c[name] for name in _COUNTED), strict=True)), sign=-1)
            self._stale |= {number: self._in_table.pop(number) for number in stored}

    def _write_through(self, session: Session, numbers: Sequence[int]) -> None:
        deleted, added = list(self._stale), dict(self._recent.rows)
        self._changed.clear()

        def batches() -> Iterator[list[Row]]:
            yield [row for rows in added.values() for row in rows]
            for start in range(0, len(numbers), _BATCH):
                batch = _rows_of(session, numbers[start : start + _BATCH])
                self._in_table |= {number: len(rows) for number, rows in batch.items()}
                rows = [row for each in batch.values() for row in each]
                self._count(map(_counted, rows), sign=1)
                yield rows

        self._publish(self._table.rewritten(deleted, batches()), deleted, added)

    def _publish(self, opened: Any, deleted: Sequence[int], added: dict[int, Sequence[Row]]) -> None:
        self._was_rewritten |= bool(deleted or added or self._in_table)
        self._table.publish(opened)
        for number in deleted:
            del self._stale[number]
        for number, rows in added.items():
            if number in self._changed:  # again, while it was being written
                self._stale[number] = len(rows)
            else:
                self._in_table[number] = len(self._recent.remove(number))

    def _best(
        self, search: Callable[[str | None, Collection[int], int], Scored], within: Within, limit: int
    ) -> list[int]:
        """The memories of the best `limit` windows, and of the next best until that makes half as many memories."""
        found: list[int] = []
        while True:
            # One long memory can own every window of a page of results.
            where = " AND ".join(filter(None, (within.where, f"NOT ({among(found)})" if found else None)))
            recent = set(within.recent).difference(found) if found else within.recent
            scored = search(where or None, recent, limit + sum(self._stale.values()))
            page = sorted(scored, key=lambda each: (-each[0], each[1]))[:limit]
            found += dict.fromkeys(number for _, number in page)
            if len(page) < limit or 2 * len(found) >= limit:
                return found

    def _count(self, rows: Iterable[tuple[Any, ...]], *, sign: int) -> None:
        listed = list(rows)
        self.lexicon.count_windows([terms for _, terms, _, _ in listed], sign=sign)
        for memory in {(number, title, speaker) for number, _, title, speaker in listed}:
            (self.lexicon.add_memory if sign > 0 else self.lexicon.remove_memory)(*memory)


def _condition(selection: Selection, session: Session) -> str | None:
    """It holds only digests and numbers, so no text can inject into it."""
    if selection.entities is not None:
        return among(session.memories.matching(selection))
    clauses = []
    if not set(selection.statuses) >= set(SEARCHABLE):
        clauses.append(f"array_has_any(labels, {[digest('status', status) for status in selection.statuses]})")
    if labels := {*selection.labels, *(digest(*item) for item in selection.equal.items())}:
        clauses.append(f"array_has_all(labels, {sorted(labels)})")
    if selection.since:
        clauses.append(f"occurred_at >= {to_micros(selection.since)}")
    if selection.until:
        clauses.append(f"occurred_at < {to_micros(selection.until)}")
    return " AND ".join(clauses) or None


def _rows_of(session: Session, numbers: Sequence[int]) -> dict[int, list[Row]]:
    records = session.memories.by_numbers(numbers)
    windows = session.analyses.windows([n for n, record in records.items() if record.memory.status in SEARCHABLE])
    rows = {}
    for number in sorted(windows):
        memory = records[number].memory
        shared = memory.title, memory.speaker, _labels(records[number]), to_micros(memory.occurred_at)
        rows[number] = [Row(number, window.vector, window.terms, *shared) for window in windows[number]]
    return rows


def _counted(row: Row) -> tuple[Any, ...]:
    return row.memory, row.terms, row.title, row.speaker


def _labels(record: Record) -> list[str]:
    values = ((column, getattr(record.memory, column)) for column in (*COLUMNS, "speaker", "status"))
    return [*sorted(record.labels), *(_label(column, value) for column, value in values if value is not None)]


_label = lru_cache(maxsize=1_000)(digest)
