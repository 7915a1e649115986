"""Memories, with their sightings, labels and derivations."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from graphmem._ledger.feed import Feed
from graphmem._ledger.filters import condition
from graphmem._ledger.records import HELD, SEARCHABLE, Record
from graphmem._ledger.selection import COLUMNS, Selection
from graphmem._ledger.sql import Row, Sql, Table, marks, quoted
from graphmem._wire.chats import CHAT_TURN
from graphmem._wire.times import END, from_micros, to_micros
from graphmem.types import Memory

_OWN = (
    "number",
    "fingerprint",
    "document",
    "subject",
    "is_converted",
    "withdrawn_at",
    "recalls",
    "recalled_at",
    "utc_offset",
    "if_version",
)
_STRINGS = ("id", "status", "kind", "key", "source", "speaker", "thread", "author", "trust", "title", "run", "text")
_NUMBERS = ("version", "line", "page", "importance", "sightings", "pinned", "helped", "failed", "event")
_TIMES = ("occurred_at", "recorded_at", "last_seen_at", "expires_at", "confirmed_at")
_LISTS = ("headings", "tags", "derived_from")
_COLUMNS = (*_OWN, *_STRINGS, *_NUMBERS, *_TIMES, *_LISTS, "metadata", "archived_because")
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM memories m WHERE ns = ?"
_DEPENDENT_TABLES = (
    "sightings",
    "labels",
    "derivations",
    "requests",
    "windows",
    "extractions",
    "changes",
    "readings",
    "leads",
    "topics",
    "replacements",
)
_INDEXED = frozenset({*COLUMNS, "status", "occurred_at", "tags", "metadata", "text", "title"})
_SIGHTINGS_KEPT = 64  # each one is folded, so a text seen every minute must not keep them all
_ADMITTED = f"status NOT IN {quoted(HELD)}"
_LAST = 2**62
_DAY = 86_400 * 10**6


class Memories(Table):
    def __init__(self, sql: Sql, ns: int, namespace: str, feed: Feed) -> None:
        super().__init__(sql, ns)
        self._namespace = namespace
        self._feed = feed
        self.touched: dict[str, None] = {}  # the ids that this transaction wrote, for the audit

    def add(self, record: Record) -> Record:
        self._sql.run("UPDATE namespaces SET last_number = last_number + 1 WHERE ns = ?", self._ns)
        record = replace(record, number=self.last_number())
        statement = f"INSERT INTO memories (ns, {', '.join(_COLUMNS)}) VALUES (?, {marks(len(_COLUMNS))})"
        self._sql.run(statement, self._ns, *_to_row(record))
        self.touched[record.memory.id] = None
        self._label(record)
        self.add_sighting(record.number, record.memory.occurred_at)
        self._sql.among(
            "INSERT INTO derivations SELECT ns, ?, number FROM memories WHERE ns = ? AND id IN (*)",
            record.number,
            self._ns,
            values=set(record.memory.derived_from),
        )
        self._feed.note("memory", [record.number])
        return record

    def change(self, record: Record, **changes: Any) -> Record:
        """Set fields of the record, or of its memory."""
        own = {name: changes.pop(name) for name in _OWN if name in changes}
        changed = replace(record, memory=replace(record.memory, **changes), **own)
        pairs = zip(_COLUMNS, _to_row(record), _to_row(changed), strict=True)
        values = {column: new for column, old, new in pairs if old != new}
        if values.keys() & {"text", "metadata", "tags"}:
            self._purge_is_due()
        if values:
            self.touched[record.memory.id] = None
            assignments = ", ".join(f"{column} = ?" for column in values)
            statement = f"UPDATE memories SET {assignments} WHERE ns = ? AND number = ?"
            self._sql.run(statement, *values.values(), self._ns, record.number)
        if "text" in values:
            self._sql.run("DELETE FROM topics WHERE ns = ? AND memory = ?", self._ns, record.number)
        if values.keys() & {"tags", "metadata"}:
            self._sql.run("DELETE FROM labels WHERE ns = ? AND memory = ?", self._ns, record.number)
            self._label(changed)
        if values.keys() & _INDEXED:
            self._feed.note("memory", [record.number])
        return changed

    def meeting(self, test: Callable[[Mapping[str, Any]], bool]) -> frozenset[int]:
        """Those whose metadata passes."""
        rows = self._sql.rows("SELECT number, metadata FROM memories WHERE ns = ?", self._ns)
        passing = {text for text in {text for _, text in rows} if test(json.loads(text))}
        return frozenset(number for number, text in rows if text in passing)

    def described(self) -> list[int]:
        """The chunks that have metadata."""
        statement = "SELECT number FROM memories WHERE ns = ? AND document IS NOT NULL AND metadata != '{}'"
        return self._sql.column(statement, self._ns)

    def delete(self, numbers: Collection[int]) -> None:
        if not numbers:
            return
        self._purge_is_due()
        ids = self._sql.among("SELECT id FROM memories WHERE ns = ? AND number IN (*)", self._ns, values=numbers)
        self.touched |= {id_: None for (id_,) in ids}
        # Chats are sent again whole, and that must not bring a forgotten turn back.
        kept = f"SET memory = 0, fingerprint = '' WHERE ns = ? AND SUBSTR(id, 1, {len(CHAT_TURN)}) = '{CHAT_TURN}'"
        self._sql.among(f"UPDATE requests {kept} AND memory IN (*)", self._ns, values=numbers)
        for table in _DEPENDENT_TABLES:
            self._sql.among(f"DELETE FROM {table} WHERE ns = ? AND memory IN (*)", self._ns, values=numbers)
        self._sql.among("DELETE FROM replacements WHERE ns = ? AND old IN (*)", self._ns, values=numbers)
        self._sql.among("DELETE FROM memories WHERE ns = ? AND number IN (*)", self._ns, values=numbers)
        self._feed.note("memory", numbers)

    def by_numbers(self, numbers: Collection[int]) -> dict[int, Record]:
        rows = self._sql.among(f"{_SELECT} AND number IN (*)", self._ns, values=numbers)
        return {row[0]: self._to_record(row) for row in rows}

    def by_ids(self, ids: Collection[str]) -> list[Record]:
        return list(map(self._to_record, self._sql.among(f"{_SELECT} AND id IN (*)", self._ns, values=ids)))

    def by_fingerprint(self, fingerprint: str, *, held: bool = False) -> Record | None:
        twins = self._having("fingerprint", fingerprint)
        return next((twin for twin in twins if (twin.memory.status in HELD) == held), None)

    def pinned(self) -> list[int]:
        return self._sql.column("SELECT number FROM memories WHERE ns = ? AND pinned = 1", self._ns)

    def foremost(self, selection: Selection, limit: int, *, keyed: bool = False) -> list[Record]:
        """The most important, and of those the latest."""
        where, parameters = condition(selection)
        where += " AND key IS NOT NULL" if keyed else ""
        statement = f"{_SELECT} AND {where} ORDER BY importance DESC, last_seen_at DESC, number DESC LIMIT ?"
        return list(map(self._to_record, self._sql.rows(statement, self._ns, *parameters, limit)))

    def count_recalls(self, recalls: Mapping[int, int], at: datetime) -> None:
        statement = "UPDATE memories SET recalls = recalls + ?, recalled_at = ? WHERE ns = ? AND number = ?"
        self._sql.each(statement, ((count, to_micros(at), self._ns, number) for number, count in recalls.items()))

    def versions(self, key: str) -> list[Record]:
        """Oldest first, by when they occurred."""
        admitted = [record for record in self._having("key", key) if record.memory.status not in HELD]
        return sorted(admitted, key=lambda record: (record.memory.occurred_at, record.number))

    def version_before(self, key: str, at: datetime = END, number: int = _LAST) -> Record | None:
        """In that order; by default the current one."""
        return self._version_beside(key, "<", "DESC", at, number)

    def version_after(self, key: str, at: datetime, number: int) -> Record | None:
        return self._version_beside(key, ">", "ASC", at, number)

    def highest_version(self, key: str, trust: str) -> int:
        statement = f"SELECT version FROM memories WHERE ns = ? AND key = ? AND trust = ? AND {_ADMITTED}"
        return int(self._sql.value(f"{statement} ORDER BY version DESC LIMIT 1", self._ns, key, trust) or 0)

    def chunks(self, document: str) -> list[Record]:
        return self._having("document", document)

    def around(self, record: Record) -> list[int]:
        """What is searchable of its thread or else its document, and itself, in order."""
        column, value = ("thread", record.memory.thread) if record.memory.thread else ("document", record.document)
        order = "occurred_at, 0" if record.memory.thread else "COALESCE(page, 0), COALESCE(line, 0)"
        statement = f"SELECT {order}, number, status FROM memories WHERE ns = ? AND {column} = ?"
        rows = sorted(self._sql.rows(statement, self._ns, value)) if value else []
        return [n for *_, n, status in rows if status in SEARCHABLE or n == record.number] or [record.number]

    def archived(self) -> list[int]:
        rows = self._sql.rows("SELECT number FROM memories WHERE ns = ? AND status = 'archived'", self._ns)
        return sorted(number for (number,) in rows)

    def turns(self, thread: str, around: datetime, limit: int) -> list[Record]:
        """Of a thread, up to `limit` before a moment and as many from it on."""
        statement = f"{_SELECT} AND thread = ? AND occurred_at {{}} ? ORDER BY occurred_at {{}}, number LIMIT ?"
        earlier, later = (
            self._sql.rows(statement.format(*way), self._ns, thread, to_micros(around), limit)
            for way in (("<", "DESC"), (">=", "ASC"))
        )
        return list(map(self._to_record, [*reversed(earlier), *later]))

    def expired(self, now: datetime) -> list[Record]:
        statement = f"{_SELECT} AND status IN {quoted(SEARCHABLE)} AND expires_at <= ?"
        return list(map(self._to_record, self._sql.rows(statement, self._ns, to_micros(now))))

    def page(self, selection: Selection, after: int, limit: int) -> list[Record]:
        where, parameters = condition(selection)
        statement = f"{_SELECT} AND number > ? AND {where} ORDER BY number LIMIT ?"
        return list(map(self._to_record, self._sql.rows(statement, self._ns, after, *parameters, limit)))

    def matching(self, selection: Selection, among: Collection[int] | None = None) -> list[int]:
        where, parameters = condition(selection)
        statement = f"SELECT number FROM memories m WHERE ns = ? AND {where}"
        if among is None:
            return self._sql.column(f"{statement} ORDER BY number", self._ns, *parameters)
        rows = self._sql.among(f"{statement} AND number IN (*)", self._ns, *parameters, values=among)
        return [number for (number,) in rows]

    def count(self, selection: Selection) -> int:
        where, parameters = condition(selection)
        return int(self._sql.value(f"SELECT COUNT(*) FROM memories m WHERE ns = ? AND {where}", self._ns, *parameters))

    def last_number(self) -> int:
        return int(self._sql.value("SELECT last_number FROM namespaces WHERE ns = ?", self._ns) or 0)

    def with_derived(self, numbers: Collection[int]) -> set[int]:
        found, frontier = set(numbers), set(numbers)
        while frontier:
            rows = self._sql.among(
                "SELECT memory FROM derivations WHERE ns = ? AND parent IN (*)", self._ns, values=frontier
            )
            frontier = {number for (number,) in rows} - found
            found |= frontier
        return found

    def add_sighting(self, number: int, at: datetime) -> None:
        self._sql.run("INSERT INTO sightings VALUES (?, ?, ?) ON CONFLICT DO NOTHING", self._ns, number, to_micros(at))

    def sightings(self, number: int) -> list[datetime]:
        """The first of each day, and the latest few."""
        times = self._sql.column("SELECT at FROM sightings WHERE ns = ? AND memory = ? ORDER BY at", self._ns, number)
        daily = {at // _DAY: at for at in reversed(times)}
        return [from_micros(int(at)) for at in sorted({*daily.values(), *times[-_SIGHTINGS_KEPT:]})]

    def earlier_request(self, request_id: str) -> tuple[int, str, str] | None:
        """The memory, fingerprint and outcome of the write that had this id."""
        statement = "SELECT memory, fingerprint, outcome FROM requests WHERE ns = ? AND id = ?"
        return next(iter(self._sql.rows(statement, self._ns, request_id)), None)

    def clear_requests(self) -> None:
        self._sql.run("DELETE FROM requests WHERE ns = ? AND memory = 0", self._ns)

    def last_requests(self, prefix: str, limit: int) -> list[tuple[str, int]]:
        """In the order of their ids, each with its memory, or with 0 if that was forgotten."""
        statement = "SELECT id, memory FROM requests WHERE ns = ? AND id > ? AND id < ? ORDER BY id DESC LIMIT ?"
        return sorted(self._sql.rows(statement, self._ns, prefix, f"{prefix}~", limit))

    def note_request(self, request_id: str, number: int, fingerprint: str, outcome: str) -> None:
        self._sql.run("INSERT INTO requests VALUES (?, ?, ?, ?, ?)", self._ns, request_id, number, fingerprint, outcome)

    def _version_beside(self, key: str, side: str, order: str, at: datetime, number: int) -> Record | None:
        statement = f"{_SELECT} AND key = ? AND (occurred_at, number) {side} (?, ?) AND {_ADMITTED}"
        rows = self._sql.rows(
            f"{statement} ORDER BY occurred_at {order}, number {order} LIMIT 1", self._ns, key, to_micros(at), number
        )
        return self._to_record(rows[0]) if rows else None

    def _having(self, column: str, value: str) -> list[Record]:
        # Sorted here: with ORDER BY, SQLite prefers the primary key and scans the namespace.
        return list(map(self._to_record, sorted(self._sql.rows(f"{_SELECT} AND {column} = ?", self._ns, value))))

    def _label(self, record: Record) -> None:
        self._sql.each("INSERT INTO labels VALUES (?, ?, ?)", ((self._ns, record.number, x) for x in record.labels))

    def _to_record(self, row: Row) -> Record:
        values = dict(zip(_COLUMNS, row, strict=True))
        values["pinned"], values["is_converted"] = bool(values["pinned"]), bool(values["is_converted"])
        for name in (*_TIMES, "withdrawn_at", "recalled_at"):
            values[name] = from_micros(values[name])
        for name in _LISTS:
            values[name] = () if values[name] == "[]" else tuple(json.loads(values[name]))
        values["metadata"] = {} if values["metadata"] == "{}" else json.loads(values["metadata"])
        own = {name: values.pop(name) for name in _OWN}
        return Record(memory=Memory(namespace=self._namespace, **values), **own)


def _to_row(record: Record) -> list[object]:
    row: list[object] = []
    for name in _COLUMNS:
        value = getattr(record if name in _OWN else record.memory, name)
        if isinstance(value, datetime):
            value = to_micros(value)
        elif name in _LISTS or name == "metadata":
            value = json.dumps(value, ensure_ascii=False)
        row.append(value)
    return row
