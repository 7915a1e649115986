"""Threads and their events."""

import json
from collections.abc import Sequence

from graphmem._ledger.records import ThreadState
from graphmem._ledger.sql import Row, Table, marks
from graphmem._wire.times import from_micros, to_instant, to_micros
from graphmem.types import Event

_STATES = "SELECT id, length, updated_at, summary, summarised, reflected, scratch FROM threads WHERE ns = ?"


class Threads(Table):
    def get(self, id_: str) -> ThreadState:
        """A thread that does not exist is an empty one."""
        return next(map(_to_state, self._sql.rows(f"{_STATES} AND id = ?", self._ns, id_)), ThreadState(id=id_))

    def page(self, after: str, limit: int) -> list[ThreadState]:
        return list(map(_to_state, self._sql.rows(f"{_STATES} AND id > ? ORDER BY id LIMIT ?", self._ns, after, limit)))

    def put(self, state: ThreadState) -> None:
        self._sql.run("DELETE FROM threads WHERE ns = ? AND id = ?", self._ns, state.id)
        row = state.id, state.length, to_micros(state.updated_at), state.summary, state.summarised, state.reflected
        scratch = json.dumps(state.scratch, ensure_ascii=False)
        self._sql.run(f"INSERT INTO threads VALUES ({marks(8)})", self._ns, *row, scratch)

    def add_events(self, thread: str, events: Sequence[Event], request_id: str | None = None) -> None:
        for event in events:
            at, metadata = to_micros(to_instant(event.at, "at")), json.dumps(event.metadata or {}, ensure_ascii=False)
            row = event.position, at, event.type, event.role, event.name, request_id, metadata, event.text
            self._sql.run(f"INSERT INTO events VALUES ({marks(10)})", self._ns, thread, *row)

    def events(self, thread: str, start: int, limit: int) -> list[Event]:
        statement = (
            "SELECT text, type, role, name, metadata, at, position FROM events "
            "WHERE ns = ? AND thread = ? AND position >= ? ORDER BY position LIMIT ?"
        )
        rows = self._sql.rows(statement, self._ns, thread, start, limit)
        return [
            Event(text, type=type_, role=role, name=name, metadata=json.loads(data), at=from_micros(at), position=place)
            for text, type_, role, name, data, at, place in rows
        ]

    def set_text(self, thread: str, position: int, text: str) -> None:
        self._purge_is_due()
        statement = "UPDATE events SET text = ? WHERE ns = ? AND thread = ? AND position = ?"
        self._sql.run(statement, text, self._ns, thread, position)

    def appended_by(self, thread: str, request_id: str) -> list[tuple[int, str]]:
        """The position and text of each event that a request appended."""
        statement = "SELECT position, text FROM events WHERE ns = ? AND thread = ? AND request_id = ?"
        return sorted(self._sql.rows(statement, self._ns, thread, request_id))

    def delete(self, id_: str) -> None:
        self._purge_is_due()
        self._sql.run("DELETE FROM events WHERE ns = ? AND thread = ?", self._ns, id_)
        self._sql.run("DELETE FROM threads WHERE ns = ? AND id = ?", self._ns, id_)

    def clear(self) -> None:
        self._purge_is_due()
        self._sql.run("DELETE FROM events WHERE ns = ?", self._ns)
        self._sql.run("DELETE FROM threads WHERE ns = ?", self._ns)

    def count(self) -> int:
        return int(self._sql.value("SELECT COUNT(*) FROM threads WHERE ns = ?", self._ns))


def _to_state(row: Row) -> ThreadState:
    id_, length, updated_at, summary, summarised, reflected, scratch = row
    return ThreadState(
        id=id_,
        length=length,
        updated_at=from_micros(updated_at),
        summary=summary,
        summarised=summarised,
        reflected=reflected,
        scratch=json.loads(scratch),
    )
