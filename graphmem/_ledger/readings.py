"""The reading queue: how far each memory has been read, and which has been handed out to whom."""

import re
from collections.abc import Collection
from datetime import datetime

from graphmem._ledger.records import SEARCHABLE, Extraction
from graphmem._ledger.sql import Sql, Table, quoted
from graphmem._wire.times import to_micros

UNREAD, READ_LOCALLY, READ_BY_MODEL = 0, 1, 2
MOST_ATTEMPTS = 4  # by a model, for which each costs money; the local reader tries for ever

_FIRST_WAIT, _LONGEST_WAIT = 2 * 10**6, 3_600 * 10**6
_WORD = re.compile(r"\w+")
_BEHIND = 1_000  # more than any passage promises
_OF_MEMORIES = "readings r CROSS JOIN memories m WHERE m.ns = r.ns AND m.number = r.memory AND r.ns = ?"
_FOR_A_MODEL = f"stage = {READ_LOCALLY} AND m.status IN {quoted(SEARCHABLE)}"


class Readings(Table):
    def note(self, number: int, extraction: Extraction) -> None:
        """Text that comes with its claims has no place here. Work that was handed out keeps its id once it is done."""
        stage = UNREAD if extraction.has_failed else READ_BY_MODEL if extraction.is_by_model else READ_LOCALLY
        if extraction.explicit:
            self._sql.run("DELETE FROM readings WHERE ns = ? AND memory = ?", self._ns, number)
            return
        self._sql.run(
            "INSERT INTO readings VALUES (?, ?, ?, ?, NULL, 0, 0, NULL) ON CONFLICT (ns, memory) DO UPDATE SET "
            "stage = excluded.stage, priority = excluded.priority, due_at = 0, attempts = 0, problem = NULL, "
            f"work = CASE WHEN excluded.stage = {READ_BY_MODEL} THEN readings.work END",
            self._ns,
            number,
            stage,
            extraction.priority,
        )

    def unread(self, now: datetime, limit: int) -> list[int]:
        statement = f"SELECT memory FROM readings WHERE ns = ? AND stage = {UNREAD} AND due_at <= ? LIMIT ?"
        return self._sql.column(statement, self._ns, to_micros(now), limit)

    def any_unread(self, numbers: Collection[int]) -> bool:
        statement = f"SELECT 1 FROM readings WHERE ns = ? AND stage = {UNREAD} AND memory IN (*)"
        return bool(self._sql.among(statement, self._ns, values=numbers))

    def most_promising(self, now: datetime, limit: int, *, attempts: int = MOST_ATTEMPTS) -> list[int]:
        statement = f"SELECT memory FROM {_OF_MEMORIES} AND {_FOR_A_MODEL} AND due_at <= ? AND attempts < ?"
        return self._sql.column(
            f"{statement} ORDER BY priority DESC LIMIT ?", self._ns, to_micros(now), attempts, limit
        )

    def waiting_among(self, numbers: Collection[int], now: datetime) -> set[int]:
        statement = f"SELECT memory FROM {_OF_MEMORIES} AND {_FOR_A_MODEL} AND due_at <= ? AND memory IN (*)"
        return {number for (number,) in self._sql.among(statement, self._ns, to_micros(now), values=numbers)}

    def hand_out(self, numbers: Collection[int], work: str, until: datetime) -> None:
        statement = "UPDATE readings SET work = ?, due_at = ? WHERE ns = ? AND memory IN (*)"
        self._sql.among(statement, work, to_micros(until), self._ns, values=numbers)

    def handed_out(self, work: str) -> list[int]:
        return sorted(self._sql.column("SELECT memory FROM readings WHERE ns = ? AND work = ?", self._ns, work))

    def release(self, prefix: str) -> None:
        """Takes back the work whose id begins so."""
        statement = "UPDATE readings SET due_at = 0 WHERE ns = ? AND work >= ? AND work < ? AND problem IS NULL"
        self._sql.run(statement, self._ns, prefix, f"{prefix}~")

    def put_off(self, numbers: Collection[int], now: datetime, problem: str) -> None:
        """Each failure makes the wait four times as long."""
        statement = "SELECT memory, attempts FROM readings WHERE ns = ? AND memory IN (*)"
        rows = [
            (
                attempts + 1,
                to_micros(now) + min(_FIRST_WAIT * 4 ** min(attempts, 9), _LONGEST_WAIT),
                problem,
                self._ns,
                n,
            )
            for n, attempts in self._sql.among(statement, self._ns, values=numbers)
        ]
        self._sql.each("UPDATE readings SET attempts = ?, due_at = ?, problem = ? WHERE ns = ? AND memory = ?", rows)

    def send_to_back(self, numbers: Collection[int]) -> None:
        statement = f"UPDATE readings SET due_at = 0, priority = priority - {_BEHIND} WHERE ns = ? AND memory IN (*)"
        self._sql.among(statement, self._ns, values=numbers)

    def retry(self) -> None:
        statement = "UPDATE readings SET attempts = 0, due_at = 0, problem = NULL WHERE ns = ? AND problem IS NOT NULL"
        self._sql.run(statement, self._ns)

    def counts(self) -> dict[str, int]:
        given_up = f"CASE WHEN attempts >= {MOST_ATTEMPTS} THEN 1 ELSE 0 END"
        where = f"(stage = {UNREAD} OR m.status IN {quoted(SEARCHABLE)})"
        counts = dict.fromkeys(("unread", "waiting", "read", "failed"), 0)
        for stage, has_failed, count in self._sql.rows(
            f"SELECT stage, {given_up}, COUNT(*) FROM {_OF_MEMORIES} AND {where} GROUP BY 1, 2", self._ns
        ):
            counts[("unread", "failed" if has_failed else "waiting", "read")[stage]] += count
        return counts

    def problem(self) -> str | None:
        problem: str | None = self._sql.value(
            "SELECT problem FROM readings WHERE ns = ? AND problem IS NOT NULL LIMIT 1", self._ns
        )
        return problem

    def has_had_a_model(self) -> bool:
        return bool(
            self._sql.value(f"SELECT 1 FROM readings WHERE ns = ? AND stage = {READ_BY_MODEL} LIMIT 1", self._ns)
        )

    def unread_about(self, keys: Collection[str], limit: int, *, by_model: bool) -> list[int]:
        """Those that mention any of these entities. Text that nobody has read may mention anything."""
        statement = f"SELECT memory FROM {_OF_MEMORIES} AND stage = {UNREAD} AND m.status IN {quoted(SEARCHABLE)}"
        unread = self._sql.column(f"{statement} LIMIT 1000", self._ns)
        found = set()
        if unread or by_model:
            statement = (
                "SELECT r.memory FROM mentions x CROSS JOIN readings r WHERE r.ns = x.ns AND r.memory = x.memory "
                "AND x.ns = ? AND stage <= ? AND entity IN (*)"
            )
            stage = READ_LOCALLY if by_model else UNREAD
            found = {number for (number,) in self._sql.among(statement, self._ns, stage, values=keys)}
        texts = self._sql.among(
            "SELECT number, text FROM memories WHERE ns = ? AND number IN (*)", self._ns, values=unread
        )
        for number, text in texts:
            letters = "".join(filter(str.isalnum, text.casefold()))
            found |= {number} if any(key.partition("#")[0].replace(".", "") in letters for key in keys) else set()
        if by_model:  # the local reader passes over a name that is an ordinary word
            statement = f"SELECT memory, m.text FROM {_OF_MEMORIES} AND {_FOR_A_MODEL} LIMIT 200"
            waiting = self._sql.rows(statement, self._ns)
            found |= {number for number, text in waiting if not set(_WORD.findall(text.casefold())).isdisjoint(keys)}
        return sorted(found, reverse=True)[:limit]


def namespaces_at(sql: Sql, stage: int) -> list[str]:
    is_there = "EXISTS (SELECT 1 FROM readings r WHERE r.ns = n.ns AND stage = ?)"
    return sql.column(f"SELECT name FROM namespaces n WHERE {is_there} ORDER BY name", stage)
