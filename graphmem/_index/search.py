"""A namespace's text as a LanceDB table, with a row for each window of each searchable memory."""

import zlib
from collections.abc import Callable, Collection, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np

from graphmem._core.records import SEARCHABLE, Record, Window, digest
from graphmem._core.selection import COLUMNS, EVERYTHING_SEARCHABLE, Selection
from graphmem._core.terms import MAX_TERM_CHARS
from graphmem._core.times import to_micros
from graphmem._index.lexicon import Lexicon
from graphmem._ledger.ledger import Session

_TABLE = "windows"
_BATCH = 5_000  # memories in one append
_CHANGES_PER_COMPACTION = 24  # each leaves a fragment, and a thousand of those slow a search fifty-fold
_UNINDEXED_ROWS = 200  # keyword search scans the rows that its index lacks
_INDEX_VECTORS_FROM = 20_000  # windows; an exact scan of that many takes about 30 ms
_REFINE = 3  # times the limit are scored exactly, which found all of the true best 40 among real embeddings
# The default caches take gigabytes, and a busy table fills them with old versions of itself.
_CACHES = {"index_cache_size_bytes": 2**24, "metadata_cache_size_bytes": 2**21}
_COUNTED = ["memory", "terms", "title", "speaker"]


class LanceSearch:
    def __init__(self, folder: Path | None) -> None:
        """With no folder, nothing is written to disk."""
        import lancedb

        self._database = lancedb.connect(folder or "memory://", session=lancedb.Session(**_CACHES))
        exists = folder is not None and (folder / f"{_TABLE}.lance").exists()
        self._table: Any = self._database.open_table(_TABLE) if exists else None
        self._is_on_disk = folder is not None
        self.lexicon = Lexicon()
        self._numbers: set[int] = set()
        self._changes = self._unindexed = 0
        self._has_vector_index = False
        if self._table is not None:
            self._has_vector_index = any(index.columns == ["vector"] for index in self._table.list_indices())
            self._count(self._stored(None), sign=1)

    def load(self, session: Session) -> None:
        self._append(session, session.memories.matching(EVERYTHING_SEARCHABLE))
        self._tidy_if_due()

    def apply(self, session: Session, since: int) -> None:
        numbers = sorted(map(int, session.feed.since("memory", since)))
        if stale := self._numbers.intersection(numbers):
            where = _among(stale)
            self._count(self._stored(where), sign=-1)
            self._table.delete(where)
            self._changes += 1
        self._append(session, numbers)
        self._tidy_if_due()

    def nearest(self, vector: np.ndarray[Any, Any], where: str | None, limit: int) -> list[int]:
        if not self.lexicon.windows:
            return []

        def search() -> Any:
            # No cap on probes, or a narrow filter would find nothing in the nearest partitions.
            return self._table.search(vector).distance_type("dot").refine_factor(_REFINE).maximum_nprobes(0)

        return _best(search, "_distance", where, limit)

    def matching(self, terms: Collection[str], where: str | None, limit: int) -> list[int]:
        from lancedb.query import MatchQuery

        known = " ".join(sorted(term for term in terms if self.lexicon.frequency(term)))
        if not known:
            return []
        # MatchQuery, because a plain string with quotes in it is parsed as a phrase, and raises.
        return _best(lambda: self._table.search(MatchQuery(known, "terms")), "_score", where, limit)

    def contents(self) -> list[int]:
        """A checksum of each row, in order."""
        batches = self._table.search().limit(None).to_batches() if self._table is not None else ()
        return sorted(zlib.crc32(repr(row).encode()) for batch in batches for row in batch.to_pylist())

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
                table = _to_arrow(rows)
                self._add(table)
                self._count(table, sign=1)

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
        # Building a vector index writes temporary files, even for a table in memory.
        if self._is_on_disk and not self._has_vector_index and self.lexicon.windows >= _INDEX_VECTORS_FROM:
            from lancedb.index import IvfRq

            self._table.create_index("vector", config=IvfRq(distance_type="dot"))
            self._has_vector_index = True

    def _tidy(self) -> None:
        self._table.optimize(cleanup_older_than=timedelta(milliseconds=1))  # less would print a warning
        self._changes = self._unindexed = 0

    def _stored(self, where: str | None) -> Any:
        query = self._table.search().select(_COUNTED).limit(None)
        return (query.where(where) if where else query).to_arrow()

    def _count(self, rows: Any, *, sign: int) -> None:
        numbers, terms, titles, speakers = (rows[column].to_pylist() for column in _COUNTED)
        self.lexicon.count_windows(terms, sign=sign)
        for memory in set(zip(numbers, titles, speakers, strict=True)):
            (self.lexicon.add_memory if sign > 0 else self.lexicon.remove_memory)(*memory)
        (self._numbers.update if sign > 0 else self._numbers.difference_update)(numbers)


def prefilter(selection: Selection, session: Session) -> str | None:
    """A selection as a Lance condition. It holds only digests and numbers, so no text can inject into it."""
    if selection.entities is not None:
        return _among(session.memories.matching(selection))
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


def _among(numbers: Collection[int]) -> str:
    return f"memory IN ({','.join(map(str, numbers)) or 0})"


def _best(search: Callable[[], Any], score_column: str, where: str | None, limit: int) -> list[int]:
    """The memories of the best `limit` windows, and of the next best until that makes half as many memories."""
    found: list[int] = []
    while True:
        # One long memory can own every window of a page of results.
        condition = " AND ".join(filter(None, (where, f"NOT ({_among(found)})" if found else None)))
        query = search().select(["memory", score_column]).limit(limit)
        page = (query.where(condition, prefilter=True) if condition else query).to_arrow()["memory"].to_pylist()
        found += dict.fromkeys(page)
        if len(page) < limit or 2 * len(found) >= limit:
            return found


def _to_arrow(rows: Sequence[tuple[Record, Window]]) -> Any:
    import pyarrow as pa

    values = np.frombuffer(b"".join(window.vector for _, window in rows), dtype="<f4")
    return pa.table(
        {
            "memory": pa.array([record.number for record, _ in rows], pa.int64()),
            "vector": pa.FixedSizeListArray.from_arrays(values, len(values) // len(rows)),
            "terms": pa.array([window.terms for _, window in rows], pa.string()),
            "title": pa.array([record.memory.title for record, _ in rows], pa.string()),
            "speaker": pa.array([record.memory.speaker for record, _ in rows], pa.string()),
            "labels": pa.array([_labels(record) for record, _ in rows], pa.list_(pa.string())),
            "occurred_at": pa.array([to_micros(record.memory.occurred_at) for record, _ in rows], pa.int64()),
        }
    )


def _labels(record: Record) -> list[str]:
    values = ((column, getattr(record.memory, column)) for column in (*COLUMNS, "speaker", "status"))
    return [*record.labels, *(digest(column, value) for column, value in values if value is not None)]
