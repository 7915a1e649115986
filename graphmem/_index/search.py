"""A namespace's text, with a row for each window of each searchable memory: in LanceDB, once there are many."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from graphmem._index.follower import Publish, Work
from graphmem._index.lexicon import Lexicon
from graphmem._index.recent import Condition, Recent, Row
from graphmem._index.shelf import Scored, Scores
from graphmem._index.windows_table import WindowsTable
from graphmem._ledger.ledger import Session
from graphmem._ledger.records import SEARCHABLE, Record, Window
from graphmem._ledger.selection import COLUMNS, EVERYTHING_SEARCHABLE, Selection
from graphmem._running.background import started
from graphmem._running.baton import in_native_code
from graphmem._wire.digests import digest
from graphmem._wire.times import to_micros

_BATCH = 5_000  # memories in one append
_DUE_AT = 300  # changed memories; then they are written to the table
_MOST_RECENT = 5_000  # more changes at once than this go straight to the table
_MOST_STALE = 500  # rows; a search asks the table for this many more than it needs
_COUNTED = ("memory", "terms", "title", "speaker")


class LanceSearch:
    answers_many = True

    def __init__(self, in_memory: int, folder: Path | None) -> None:
        """Up to `in_memory` windows there is no table, and LanceDB is not even imported."""
        self._in_memory = in_memory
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
        self._take_in(session, session.memories.matching(EVERYTHING_SEARCHABLE), lambda: None, 0)

    def apply(self, session: Session, since: int, wait: Callable[[], None]) -> bool:
        return self._take_in(session, sorted(map(int, session.feed.since("memory", since))), wait, _MOST_RECENT)

    def backlog(self) -> float:
        if not self._table.exists and self.lexicon.windows <= self._in_memory:
            return 0
        return len(self._recent.rows.keys() | self._stale.keys()) / _DUE_AT

    def upkeep(self) -> Work:
        deleted, added = list(self._stale), dict(self._recent.rows)
        self._changed.clear()

        def rewrite() -> Publish:
            opened = self._table.rewritten(deleted, [[row for rows in added.values() for row in rows]])
            return lambda: self._publish(opened, deleted, added)

        return rewrite

    def nearest_or_matching(self, vector: Scores, terms: Set[str], condition: Condition, limit: int) -> list[int]:
        """The best `limit` of each. A table is asked for both at once."""
        if not self._in_table:
            return self.nearest(vector, condition, limit) + self.matching(terms, condition, limit)
        with in_native_code(), ThreadPoolExecutor(1) as pool:
            matching = started(pool, partial(self.matching, terms, condition, limit))
            return self.nearest(vector, condition, limit) + matching.result()

    def nearest(self, vector: Scores, condition: Condition, limit: int) -> list[int]:
        def search(condition: Condition, count: int) -> Scored:
            stored = self._table.nearest(vector, condition, count) if self._in_table else []
            fresh = self._recent.nearest(vector, condition, limit)
            return [each for each in stored if each[1] not in self._stale] + fresh

        return self._best(search, condition, limit)

    def matching(self, terms: Iterable[str], condition: Condition, limit: int) -> list[int]:
        known = {term for term in terms if self.lexicon.frequency(term)}

        def search(condition: Condition, count: int) -> Scored:
            fresh = self._recent.matching(known, self.lexicon, condition, limit)
            found = self._table.matching(known, condition, count, ["terms"] if fresh else [])
            # Lance's statistics lack the recent rows, so its scores cannot be set beside theirs.
            scores = [self.lexicon.bm25(text.split(), known) for text in found["terms"]] if fresh else found["_score"]
            return [each for each in zip(scores, found["memory"], strict=True) if each[1] not in self._stale] + fresh

        return self._best(search, condition, limit) if known else []

    def windows(self, numbers: Collection[int], session: Session) -> dict[int, Sequence[Row | Window]]:
        """From the ledger, unless they are at hand."""
        at_hand = {number: self._recent.rows[number] for number in numbers if number in self._recent.rows}
        return {**at_hand, **session.analyses.windows([number for number in numbers if number not in at_hand])}

    def contents(self) -> list[int]:
        """A checksum of each row, in order."""
        rows = [row for each in self._recent.rows.values() for row in each]
        for columns in self._table.scan(Row._fields):
            columns["vector"] = [np.array(vector, "<f4").tobytes() for vector in columns["vector"]]
            stored = map(Row._make, zip(*(columns[name] for name in Row._fields), strict=True))
            rows += [row for row in stored if row.memory not in self._stale]
        return sorted(zlib.crc32(repr(row).encode()) for row in rows)

    def close(self, *, keep: bool) -> bool:
        if keep and self.backlog():
            self.upkeep()()()
        exists = self._table.exists
        self._table.close(compact=keep and self._was_rewritten)
        return exists

    def _take_in(self, session: Session, numbers: Sequence[int], wait: Callable[[], None], most_recent: int) -> bool:
        stale = sum(self._stale.values()) + sum(self._in_table.get(number, 0) for number in numbers)
        most_recent = most_recent if self._table.exists else max(most_recent, self._in_memory)
        is_large = len(numbers) + len(self._recent.rows) > most_recent or stale > _MOST_STALE
        if is_large:
            wait()
        has_lost = any(number in self._in_table or number in self._recent.rows for number in numbers)
        self._withdraw(numbers)
        if is_large:
            self._write_through(session, numbers)
            return has_lost
        added = _rows_of(session, numbers)
        for number, rows in added.items():
            self._recent.add(number, rows)
        self._count((_counted(row) for rows in added.values() for row in rows), sign=1)
        return has_lost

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

    def _best(self, search: Callable[[Condition, int], Scored], condition: Condition, limit: int) -> list[int]:
        """The memories of the best `limit` windows, and of the next best until that makes half as many memories."""
        found: list[int] = []
        while True:
            # One long memory can own every window of a page of results.
            scored = search(condition._replace(but=found), limit + sum(self._stale.values()))
            page = sorted(scored, key=lambda each: (-each[0], each[1]))[:limit]
            found += dict.fromkeys(number for _, number in page)
            if len(page) < limit or 2 * len(found) >= limit:
                return found

    def _count(self, rows: Iterable[tuple[Any, ...]], *, sign: int) -> None:
        listed = list(rows)
        self.lexicon.count_windows([terms for _, terms, _, _ in listed], sign=sign)
        for memory in {(number, title, speaker) for number, _, title, speaker in listed}:
            (self.lexicon.add_memory if sign > 0 else self.lexicon.remove_memory)(*memory)


def condition_of(selection: Selection, session: Session) -> Condition:
    if selection.entities is not None or selection.numbers is not None:
        return Condition(numbers=session.memories.matching(selection))
    labels = [[label] for label in sorted({*selection.labels, *(_label(*item) for item in selection.equal.items())})]
    if not set(selection.statuses) >= set(SEARCHABLE):
        labels.append([_label("status", status) for status in selection.statuses])
    return Condition(labels, to_micros(selection.since), to_micros(selection.until))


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
