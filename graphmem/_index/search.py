"""A namespace's text as a LanceDB table, with a row for each window of each searchable memory."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from graphmem._core.records import SEARCHABLE, Record, Window, digest
from graphmem._core.selection import COLUMNS, EVERYTHING_SEARCHABLE, Selection
from graphmem._core.terms import MAX_TERM_CHARS
from graphmem._core.times import to_micros
from graphmem._ledger.ledger import Session

_TABLE = "windows"
_BATCH = 5_000  # memories in one append
_CHANGES_PER_COMPACTION = 24  # each leaves a fragment, and a thousand of those slow a search fifty-fold
_UNINDEXED_ROWS = 200  # keyword search scans the rows that its index lacks


class TermStatistics(NamedTuple):
    windows: int
    mean_length: float
    frequency: Mapping[str, int]  # how many windows hold each term


class LanceSearch:
    def __init__(self, folder: Path) -> None:
        import lancedb

        self._database = lancedb.connect(folder)
        self._table: Any = self._database.open_table(_TABLE) if (folder / f"{_TABLE}.lance").exists() else None
        # Lance's own statistics count deleted rows until a compaction, so scores would depend on a store's past.
        self._frequency: Counter[str] = Counter()
        self._windows = self._length = 0
        self._numbers: set[int] = set()
        self._changes = self._unindexed = 0
        if self._table is not None:
            self._count(*self._stored(None), sign=1)

    def load(self, session: Session) -> None:
        self._append(session, session.memories.matching(EVERYTHING_SEARCHABLE))
        self._tidy_if_due()

    def apply(self, session: Session, since: int) -> None:
        numbers = sorted(map(int, session.feed.since("memory", since)))
        if stale := self._numbers.intersection(numbers):
            where = _among(stale)
            self._count(*self._stored(where), sign=-1)
            self._table.delete(where)
            self._changes += 1
        self._append(session, numbers)
        self._tidy_if_due()

    def nearest(self, vector: np.ndarray[Any, Any], where: str | None, limit: int) -> list[int]:
        if not self._windows:
            return []
        return _numbers_of(self._table.search(vector).distance_type("dot"), "_distance", where, limit)

    def matching(self, terms: Collection[str], where: str | None, limit: int) -> list[int]:
        from lancedb.query import MatchQuery

        known = [term for term in terms if self._frequency.get(term)]
        if not known:
            return []
        # MatchQuery, because a plain string with quotes in it is parsed as a phrase, and raises.
        return _numbers_of(self._table.search(MatchQuery(" ".join(known), "terms")), "_score", where, limit)

    def statistics(self, terms: Iterable[str]) -> TermStatistics:
        frequency = {term: self._frequency.get(term, 0) for term in terms}
        return TermStatistics(self._windows, self._length / max(1, self._windows), frequency)

    def close(self) -> None:
        if self._changes:
            self._tidy()
        self._table = self._database = None

    def _append(self, session: Session, numbers: Sequence[int]) -> None:
        for start in range(0, len(numbers), _BATCH):
            records = session.memories.by_numbers(numbers[start : start + _BATCH])
            windows = session.analyses.windows([n for n, r in records.items() if r.memory.status in SEARCHABLE])
            rows = [(records[number], window) for number in sorted(windows) for window in windows[number]]
            if rows:
                self._add(_to_arrow(rows))
                self._count([record.number for record, _ in rows], [window.terms for _, window in rows], sign=1)

    def _add(self, rows: Any) -> None:
        from lancedb.index import FTS

        if self._table is not None:
            self._table.add(rows)
            self._changes += 1
            self._unindexed += len(rows)
            return
        self._table = self._database.create_table(_TABLE, rows)
        as_given = {"lower_case": False, "stem": False, "remove_stop_words": False, "ascii_folding": False}
        config = FTS(base_tokenizer="whitespace", max_token_length=4 * MAX_TERM_CHARS + 1, **as_given)
        self._table.create_index("terms", config=config)

    def _tidy_if_due(self) -> None:
        if self._changes >= _CHANGES_PER_COMPACTION or self._unindexed >= _UNINDEXED_ROWS:
            self._tidy()

    def _tidy(self) -> None:
        self._table.optimize(cleanup_older_than=timedelta(0))
        self._changes = self._unindexed = 0

    def _stored(self, where: str | None) -> tuple[list[int], list[str]]:
        query = self._table.search().select(["memory", "terms"]).limit(None)
        rows = (query.where(where) if where else query).to_arrow()
        return rows["memory"].to_pylist(), rows["terms"].to_pylist()

    def _count(self, numbers: list[int], terms: list[str], *, sign: int) -> None:
        frequency: Counter[str] = Counter()
        for text in terms:
            split = text.split()
            frequency.update(set(split))
            self._length += sign * len(split)
        for term, count in frequency.items():
            self._frequency[term] += sign * count
            if not self._frequency[term]:
                del self._frequency[term]
        self._windows += sign * len(terms)
        (self._numbers.update if sign > 0 else self._numbers.difference_update)(numbers)


def prefilter(selection: Selection, session: Session) -> str | None:
    """A selection as a Lance condition. It holds only digests and numbers, so no text can inject into it."""
    if selection.entities is not None or selection.statuses != SEARCHABLE:
        return _among(session.memories.matching(selection))
    clauses = []
    if labels := {*selection.labels, *(digest(*item) for item in selection.equal.items())}:
        clauses.append(f"array_has_all(labels, {sorted(labels)})")
    if selection.since:
        clauses.append(f"occurred_at >= {to_micros(selection.since)}")
    if selection.until:
        clauses.append(f"occurred_at < {to_micros(selection.until)}")
    return " AND ".join(clauses) or None


def _among(numbers: Collection[int]) -> str:
    return f"memory IN ({','.join(map(str, numbers)) or 0})"


def _numbers_of(query: Any, score_column: str, where: str | None, limit: int) -> list[int]:
    query = query.select(["memory", score_column]).limit(limit)
    found = (query.where(where, prefilter=True) if where else query).to_arrow()
    return list(dict.fromkeys(found["memory"].to_pylist()))


def _to_arrow(rows: Sequence[tuple[Record, Window]]) -> Any:
    import pyarrow as pa

    values = np.frombuffer(b"".join(window.vector for _, window in rows), dtype="<f4")
    return pa.table(
        {
            "memory": pa.array([record.number for record, _ in rows], pa.int64()),
            "vector": pa.FixedSizeListArray.from_arrays(values, len(values) // len(rows)),
            "terms": pa.array([window.terms for _, window in rows], pa.string()),
            "labels": pa.array([_labels(record) for record, _ in rows], pa.list_(pa.string())),
            "occurred_at": pa.array([to_micros(record.memory.occurred_at) for record, _ in rows], pa.int64()),
        }
    )


def _labels(record: Record) -> list[str]:
    values = ((column, getattr(record.memory, column)) for column in COLUMNS)
    return [*record.labels, *(digest(column, value) for column, value in values if value is not None)]
