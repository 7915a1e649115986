"""A namespace's facts as a graph in Kùzu, or in its fork Ladybug."""

import ctypes
import errno
import hashlib
import shutil
import tempfile
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

from graphmem._facts.edges import Direction, Edge, Period
from graphmem._index.engines import LEAST_ROOM, connect, open_database
from graphmem._index.follower import Work
from graphmem._index.recent_edges import RecentEdges
from graphmem._ledger.ledger import Session
from graphmem._wire.times import BEGINNING, END, to_micros

_SCHEMA = (
    "CREATE NODE TABLE IF NOT EXISTS Entity (code INT64 PRIMARY KEY, key STRING)",
    "CREATE REL TABLE IF NOT EXISTS Fact "
    "(FROM Entity TO Entity, id STRING, predicate STRING, code INT64, valid_from INT64, valid_to INT64)",
)
_CALLS_PER_CONNECTION = 200  # each call with parameters leaks 22 KiB until its connection closes
_COPY_FROM = 50  # edges; one COPY costs about as much as this many single inserts
_LOAD_BATCH = 100_000
_DUE_AT = 5_000  # changed facts; then they are written to the graph
# Three ways to find a hop's entities. In a large graph one look-up takes 0.7 ms, a scan 4 ms and more, and a join 60.
_LOOK_UP_TO = 4
_SCAN_UP_TO = 600
_JOINED = "UNWIND $codes AS code MATCH (a:Entity) WHERE a.code = code"
_SPARE_BYTES = 2**24
_BYTES_PER_EDGE = 1_000  # at the very most, with its nodes


class KuzuGraph:
    answers_many = False

    def __init__(self, engine: str, folder: Path | None) -> None:
        self._engine, self._file = engine, folder and folder / f"graph.{engine}"
        self._require_room()
        self._open(0)
        self._recent = RecentEdges()
        for statement in _SCHEMA:
            self._run(statement)

    def load(self, session: Session) -> None:
        ids = session.facts.all_ids()
        for start in range(0, len(ids), _LOAD_BATCH):
            self._insert(session.facts.edges(ids[start : start + _LOAD_BATCH]))

    def apply(self, session: Session, since: int, wait: Callable[[], None]) -> bool:
        ids, still_open = session.feed.since("fact", since), 0
        for start in range(0, len(ids), _LOAD_BATCH):
            some = ids[start : start + _LOAD_BATCH]
            self._recent.change(some, edges := session.facts.edges(some))
            still_open += sum(edge.valid_to is None for edge in edges)
            if len(ids) > _LOAD_BATCH:
                self._write_recent()
        return still_open < len(ids)

    def backlog(self) -> float:
        return len(self._recent.changed) / _DUE_AT

    def upkeep(self) -> Work:
        return lambda: self._write_recent  # a write stalls Kùzu's readers anyway, so all of it runs between queries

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
        # Only numbers, so they can be written into the query, which halves its time.
        typed = "" if predicates is None else f" AND f.code IN {sorted(map(_code, predicates))}"
        held = f"f.valid_from < {to_micros(period.end or END)} AND f.valid_to > {to_micros(period.start or BEGINNING)}"
        onwards, codes = f"{arrow}() WHERE {held}{typed}", sorted(map(_code, keys))
        if len(codes) <= _LOOK_UP_TO:
            rows = [
                row for code in codes for row in self._run(f"MATCH (:Entity {{code: {code}}}){onwards} RETURN f.id")
            ]
        elif len(codes) <= _SCAN_UP_TO:
            rows = self._run(f"MATCH (a:Entity){onwards} AND a.code IN {codes} RETURN f.id")
        else:
            rows = self._run(f"{_JOINED} WITH a MATCH (a){onwards} RETURN f.id", codes=codes)
        stored = [id_ for (id_,) in rows if id_ not in self._recent.changed]
        return sorted(stored + self._recent.hop(keys, predicates, direction, period))[:limit]

    def contents(self) -> list[list[Any]]:
        """Every edge, in order."""
        self._write_recent()
        columns = "f.id, a.key, f.predicate, b.key, f.valid_from, f.valid_to"
        return sorted(self._run(f"MATCH (a:Entity)-[f:Fact]->(b:Entity) RETURN {columns}"))

    def close(self, *, keep: bool) -> bool:
        if keep:
            self._write_recent()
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
        return True

    def _open(self, new_edges: int) -> None:
        self._room = self._room_for(new_edges)
        self._database = open_database(self._engine, self._file, self._room)
        self._left_as = self._stamp()
        self._connection, self._calls = connect(self._engine, self._database), 0

    def _room_for(self, new_edges: int) -> int:
        """A checkpoint may write every page anew."""
        size = self._file.stat().st_size if self._file and self._file.exists() else 0
        return max(LEAST_ROOM, 1 << (4 * size + _BYTES_PER_EDGE * new_edges).bit_length())

    def _write_recent(self) -> None:
        if self._recent.changed:
            self._require_room()
            # Nodes stay: DETACH DELETE can leave an edge behind, and a node without edges is never reached.
            self._run(
                "UNWIND $ids AS id MATCH ()-[f:Fact]->() WHERE f.id = id DELETE f", ids=list(self._recent.changed)
            )
            self._insert([edge for edge in self._recent.changed.values() if edge])
            self._recent = RecentEdges()

    def _insert(self, edges: Sequence[Edge]) -> None:
        if not edges:
            return
        self._require_room()
        if self._file and self._room_for(len(edges)) > self._room:
            self.close(keep=False)
            self._open(len(edges))
        self._recycle()
        keys = {key: _code(key) for key in {side.key for edge in edges for side in (edge.subject, edge.object)}}
        known = self._run(f"{_JOINED} RETURN a.key", codes=list(keys.values()))
        new_keys = sorted(keys.keys() - {key for (key,) in known})
        rows = [
            {
                "subject": keys[edge.subject.key],
                "object": keys[edge.object.key],
                "id": edge.fact_id,
                "predicate": edge.predicate,
                "code": _code(edge.predicate),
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
            self._run("COPY Entity FROM $rows", rows=pa.table({"code": list(map(_code, keys)), "key": keys}))
        self._run("COPY Fact FROM $rows", rows=pa.Table.from_pylist(rows))

    def _create(self, keys: list[str], rows: list[dict[str, Any]]) -> None:
        # One statement each: UNWIND with MATCH takes over a second on a large graph.
        self._run("BEGIN TRANSACTION")
        for key in keys:
            self._run("CREATE (:Entity {code: $code, key: $key})", code=_code(key), key=key)
        for row in rows:
            self._run(
                "MATCH (s:Entity {code: $subject}), (o:Entity {code: $object}) "
                "CREATE (s)-[:Fact {id: $id, predicate: $predicate, code: $code, "
                "valid_from: $start, valid_to: $stop}]->(o)",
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
            self._connection, self._calls = connect(self._engine, self._database), 0


def _code(name: str) -> int:
    """A number for a key or a predicate. The engine compares numbers several times faster than strings."""
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest()) >> 1
