"""The LanceDB table itself. Searches and changes use different handles, so a change shows once it is published."""

import time
from collections.abc import Collection, Iterable, Sequence, Set
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np

from graphmem._index.lance_loop import awaited, connected
from graphmem._index.recent import Condition, Row
from graphmem._index.shelf import Scored
from graphmem._running.baton import in_native_code
from graphmem._text.terms import MAX_TERM_CHARS

_NAME = "windows"
_INDEX_VECTORS_FROM = 1_500  # windows; from here an index is quicker than a scan
_PARTITION = 500  # windows
_PARTITION_FROM = 12_000  # windows; a smaller table is searched whole
_PROBES = 48  # partitions
_COMPACTION = {"target_rows_per_fragment": 16_384}  # it leaves alone what has reached this size
_CACHE_BYTES, _CACHE_BYTES_PER_ROW = 2**24, 2_000  # room for both indexes; the default caches take gigabytes


class WindowsTable:
    def __init__(self, folder: Path | None) -> None:
        """With no folder, nothing is written to disk."""
        self._folder = folder
        self._database: Any = None
        self._published: Any = None
        self._has_vector_index = False
        self._row_ids = self._numbers = np.zeros(0)  # each row's memory, as reading that column would double a search
        self._published_after: float | None = None  # a moment before the version that searches use was written
        if folder is not None and (folder / f"{_NAME}.lance").exists():
            self.publish(self._opened())

    @property
    def exists(self) -> bool:
        return self._published is not None

    def nearest(self, vector: Any, condition: Condition, limit: int) -> Scored:
        if self._published is None:
            return []
        query = self._published.query().nearest_to(vector).column("vector").select(["_distance"])
        if self._has_vector_index:  # no cap on probes, or a narrow filter would find nothing in the nearest partitions
            query = query.maximum_nprobes(0).minimum_nprobes(_PROBES).fast_search()
        found = self._run(query, condition, limit)
        return [(1 - squared / 2, number) for squared, number in zip(found["_distance"], found["memory"], strict=True)]

    def matching(
        self, terms: Set[str], condition: Condition, limit: int, columns: Sequence[str]
    ) -> dict[str, list[Any]]:
        """Gives `memory` and `_score`, and the columns named."""
        if self._published is None:
            return {column: [] for column in (*columns, "memory", "_score")}
        from lancedb.query import MatchQuery

        # MatchQuery, because a plain string with quotes in it is parsed as a phrase, and raises.
        query = self._published.query().nearest_to_text(MatchQuery(" ".join(sorted(terms)), "terms"))
        return self._run(query.select([*columns, "_score"]).fast_search(), condition, limit)

    def scan(self, columns: Sequence[str], numbers: Collection[int] | None = None) -> Iterable[dict[str, list[Any]]]:
        if self._published is not None:
            query = self._published.query().select(list(columns))
            batches = aiter(awaited((query if numbers is None else query.where(_among(numbers))).to_batches()))
            while (batch := awaited(anext(batches, None))) is not None:
                yield batch.to_pydict()

    def rewritten(self, deleted: Collection[int], added: Iterable[Sequence[Row]]) -> Any:
        """Make a change, index it and compact, while searches go on. Returns what to `publish`."""
        began, table = time.time(), awaited(self._connection().open_table(_NAME)) if self.exists else None
        if table is not None and deleted:
            awaited(table.delete(_among(deleted)))
        for rows in filter(None, added):
            if table is None:
                table = awaited(self._connection().create_table(_NAME, _to_arrow(rows)))
            else:
                awaited(table.add(_to_arrow(rows)))
        if table is None:
            return None
        if self._published is None:
            from lancedb.index import FTS

            as_given = {"lower_case": False, "stem": False, "remove_stop_words": False, "ascii_folding": False}
            config = FTS(base_tokenizer="whitespace", max_token_length=4 * MAX_TERM_CHARS + 1, **as_given)
            awaited(table.create_index("terms", config=config))
        else:
            awaited(table.optimize(compaction_options=_COMPACTION))
            if self._published_after:  # apart, or the time taken above would make the published version look old
                _remove_old_versions(table, keep_from=self._published_after)
        self._train_if_due(table)
        self._published_after = began
        opened = self._opened()
        for index in awaited(opened[0].list_indices()):  # or the next search would wait for that
            awaited(opened[0].prewarm_index(index.name))
        return opened

    def publish(self, opened: Any) -> None:
        if opened is not None:
            self._published, self._has_vector_index, self._row_ids, self._numbers = opened

    def close(self, *, compact: bool) -> None:
        if compact and self._published is not None:
            _remove_old_versions(self._published, keep_from=time.time())
        self._published = self._database = None

    def _train_if_due(self, table: Any) -> None:
        """Partitions fit the table that they were trained on, so they are trained again each time that it doubles."""
        from lancedb.index import IvfSq

        rows = awaited(table.count_rows())
        # Building a vector index writes temporary files, even for a table in memory.
        if self._folder is None or rows < _INDEX_VECTORS_FROM:
            return
        note = self._folder / "trained_on"
        if not note.exists() or rows >= 2 * int(note.read_text()):
            partitions = rows // _PARTITION if rows > _PARTITION_FROM else 1
            config = IvfSq(num_partitions=partitions, max_iterations=15, sample_rate=128)
            awaited(table.create_index("vector", config=config))
            note.write_text(str(rows))

    def _opened(self) -> tuple[Any, ...]:
        table = awaited(self._connection().open_table(_NAME))
        if self._folder is not None:  # a cache of its own, so that those of old versions are freed
            cache = _CACHE_BYTES + awaited(table.count_rows()) * _CACHE_BYTES_PER_ROW
            table = awaited(connected(self._folder, cache).open_table(_NAME))
        rows = awaited(table.query().select(["memory"]).with_row_id().to_arrow()).sort_by("_rowid")
        has_vector_index = any(index.columns == ["vector"] for index in awaited(table.list_indices()))
        return table, has_vector_index, rows["_rowid"].to_numpy(), rows["memory"].to_numpy()

    def _run(self, query: Any, condition: Condition, limit: int) -> dict[str, list[Any]]:
        query, where = query.with_row_id().limit(limit), _where(condition)
        with in_native_code():
            columns: dict[str, list[Any]] = awaited((query.where(where) if where else query).to_arrow()).to_pydict()
        places = np.searchsorted(self._row_ids, np.array(columns["_rowid"], np.uint64))
        return columns | {"memory": self._numbers[places].tolist()}

    def _connection(self) -> Any:
        if self._database is None:
            self._database = connected(self._folder, _CACHE_BYTES)
        return self._database


def _where(condition: Condition) -> str:
    clauses = [f"array_has_any(labels, {list(choices)})" for choices in condition.labels]
    clauses += [f"occurred_at >= {condition.since}"] * (condition.since is not None)
    clauses += [f"occurred_at < {condition.until}"] * (condition.until is not None)
    clauses += [] if condition.numbers is None else [_among(condition.numbers)]
    return " AND ".join([*clauses, f"NOT ({_among(condition.but)})"] if condition.but else clauses)


def _among(numbers: Collection[int]) -> str:
    return f"memory IN ({','.join(map(str, numbers)) or 0})"


def _remove_old_versions(table: Any, keep_from: float) -> None:
    age = timedelta(seconds=max(0.001, time.time() - keep_from))  # less would print a warning
    awaited(table.optimize(cleanup_older_than=age, compaction_options=_COMPACTION))


def _to_arrow(rows: Sequence[Row]) -> Any:
    import pyarrow as pa

    values = np.frombuffer(b"".join(row.vector for row in rows), dtype="<f4")
    return pa.table(
        {
            "memory": pa.array([row.memory for row in rows], pa.int64()),
            "vector": pa.FixedSizeListArray.from_arrays(values, len(values) // len(rows)),
            "terms": pa.array([row.terms for row in rows], pa.string()),
            "title": pa.array([row.title for row in rows], pa.string()),
            "speaker": pa.array([row.speaker for row in rows], pa.string()),
            "labels": pa.array([row.labels for row in rows], pa.list_(pa.string())),
            "occurred_at": pa.array([row.occurred_at for row in rows], pa.int64()),
        }
    )
