"""A namespace's facts as a graph in Kùzu, or in its fork Ladybug."""

import ctypes
import errno
import shutil
import tempfile
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

from graphmem._core.graph import Direction, Edge, Period
from graphmem._core.times import BEGINNING, END, to_micros
from graphmem._index.engines import connect, open_database
from graphmem._ledger.ledger import Session

_SCHEMA = (
    "CREATE NODE TABLE IF NOT EXISTS Entity (key STRING PRIMARY KEY)",
    "CREATE REL TABLE IF NOT EXISTS Fact "
    "(FROM Entity TO Entity, id STRING, predicate STRING, valid_from INT64, valid_to INT64)",
)
_CALLS_PER_CONNECTION = 200  # each call with parameters leaks 22 KiB until its connection closes
_COPY_FROM = 50  # edges; one COPY costs about as much as this many single inserts
_LOAD_BATCH = 100_000
_SPARE_BYTES = 2**24


class KuzuGraph:
    def __init__(self, engine: str, folder: Path | None) -> None:
        self._file = folder and folder / f"graph.{engine}"
        self._require_room()
        self._database = open_database(engine, self._file)
        self._left_as = self._stamp()
        self._connect: Callable[[], Any] = lambda: connect(engine, self._database)
        self._connection = self._connect()
        self._calls = 0
        for statement in _SCHEMA:
            self._run(statement)

    def load(self, session: Session) -> None:
        ids = session.facts.all_ids()
        for start in range(0, len(ids), _LOAD_BATCH):
            self._insert(session.facts.edges(ids[start : start + _LOAD_BATCH]))

    def apply(self, session: Session, since: int) -> None:
        if ids := session.feed.since("fact", since):
            self._require_room()
            # Nodes stay: DETACH DELETE can leave an edge behind, and a node without edges is never reached.
            self._run("MATCH ()-[f:Fact]->() WHERE f.id IN $ids DELETE f", ids=ids)
            self._insert(session.facts.edges(ids))

    def hop(
        self,
        keys: Collection[str],
        predicates: Collection[str] | None,
        direction: Direction,
        period: Period,
        limit: int,
    ) -> list[str]:
        """The ids of the facts one hop away. A variable-length match takes seconds near a hub, so we never use one."""
        if not keys or (predicates is not None and not predicates):
            return []
        self._recycle()
        arrow = "-[f:Fact]->" if direction == "out" else "<-[f:Fact]-"
        conditions = ["a.key IN $keys", "f.valid_from < $stop", "f.valid_to > $start"]
        parameters: dict[str, Any] = {
            "keys": list(keys),
            "start": to_micros(period.start or BEGINNING),
            "stop": to_micros(period.end or END),
        }
        if predicates is not None:
            conditions.append("f.predicate IN $predicates")
            parameters["predicates"] = list(predicates)
        query = f"MATCH (a:Entity){arrow}() WHERE {' AND '.join(conditions)} RETURN f.id"
        return sorted(id_ for (id_,) in self._run(query, **parameters))[:limit]

    def contents(self) -> list[list[Any]]:
        """Every edge, in order."""
        columns = "f.id, a.key, f.predicate, b.key, f.valid_from, f.valid_to"
        return sorted(self._run(f"MATCH (a:Entity)-[f:Fact]->(b:Entity) RETURN {columns}"))

    def close(self) -> None:
        try:
            self._require_room()
        except OSError:
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(self))  # closing writes, so leak it, even at exit
            raise
        try:
            self._refuse_if_touched()  # or the damage would be sealed as sound
        finally:
            self._connection.close()
            self._database.close()

    def _insert(self, edges: Sequence[Edge]) -> None:
        if not edges:
            return
        self._require_room()
        self._recycle()
        keys = {side.key for edge in edges for side in (edge.subject, edge.object)}
        known = self._run("MATCH (e:Entity) WHERE e.key IN $keys RETURN e.key", keys=list(keys))
        new_keys = sorted(keys - {key for (key,) in known})
        rows = [
            {
                "subject": edge.subject.key,
                "object": edge.object.key,
                "id": edge.fact_id,
                "predicate": edge.predicate,
                "start": to_micros(edge.valid_from),
                "stop": to_micros(edge.valid_to or END),
            }
            for edge in edges
        ]
        if len(rows) >= _COPY_FROM:
            self._copy(new_keys, rows)
        else:
            self._create(new_keys, rows)

    def _copy(self, keys: list[str], rows: list[dict[str, Any]]) -> None:
        import pyarrow as pa

        if keys:
            self._run("COPY Entity FROM $rows", rows=pa.table({"key": keys}))
        self._run("COPY Fact FROM $rows", rows=pa.Table.from_pylist(rows))

    def _create(self, keys: list[str], rows: list[dict[str, Any]]) -> None:
        # One statement each: UNWIND with MATCH takes over a second on a large graph.
        self._run("BEGIN TRANSACTION")
        for key in keys:
            self._run("CREATE (:Entity {key: $key})", key=key)
        for row in rows:
            self._run(
                "MATCH (s:Entity {key: $subject}), (o:Entity {key: $object}) "
                "CREATE (s)-[:Fact {id: $id, predicate: $predicate, valid_from: $start, valid_to: $stop}]->(o)",
                **row,
            )
        self._run("COMMIT")

    def _run(self, query: str, **parameters: Any) -> list[list[Any]]:
        self._refuse_if_touched()
        self._calls += 1
        with self._connection.execute(query, parameters) as result:
            rows: list[list[Any]] = result.get_all()
        self._left_as = self._stamp()
        return rows

    def _require_room(self) -> None:
        """When one of its writes fails, Kùzu may abort the process or spin for ever."""
        if self._file is None:
            return
        needed = _SPARE_BYTES + (self._file.stat().st_size if self._file.exists() else 0)
        if shutil.disk_usage(self._file.parent).free < needed:
            raise OSError(errno.ENOSPC, "No room for the graph")
        with tempfile.TemporaryFile(dir=self._file.parent) as probe:
            probe.truncate(2 * needed)  # meets any limit on a file's size

    def _refuse_if_touched(self) -> None:
        # Kùzu checks nothing that it reads, and crashes the process on a damaged file.
        if self._stamp() != self._left_as:
            raise RuntimeError("Another program changed the graph's file.")

    def _stamp(self) -> tuple[int, int] | None:
        if self._file is None:
            return None
        status = self._file.stat()
        return status.st_size, status.st_mtime_ns

    def _recycle(self) -> None:
        if self._calls >= _CALLS_PER_CONNECTION:
            self._connection.close()
            self._connection, self._calls = self._connect(), 0
