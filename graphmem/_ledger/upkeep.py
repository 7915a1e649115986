"""A namespace's policy, its counters, and the record of what maintenance changed."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any, NamedTuple

from graphmem._ledger.records import Policy
from graphmem._ledger.sql import Table, marks
from graphmem._wire.times import from_micros, to_micros


class Applied(NamedTuple):
    memory: int
    action: str
    related: tuple[str, ...]
    before: dict[str, Any]
    after: dict[str, Any]


class Upkeep(Table):
    def policy(self) -> Policy:
        policy = Policy(**json.loads(self._sql.value("SELECT policy FROM namespaces WHERE ns = ?", self._ns) or "{}"))
        return replace(policy, allow_kinds=tuple(policy.allow_kinds))

    def set_policy(self, policy: Policy) -> None:
        self._sql.run("UPDATE namespaces SET policy = ? WHERE ns = ?", json.dumps(asdict(policy)), self._ns)

    def count(self, increments: Mapping[str, int]) -> None:
        self._sql.each(
            "INSERT INTO counters VALUES (?, ?, ?) "
            "ON CONFLICT (ns, name) DO UPDATE SET value = counters.value + excluded.value",
            ((self._ns, *item) for item in increments.items()),
        )

    def set_counters(self, counters: Mapping[str, int]) -> None:
        self._sql.run("DELETE FROM counters WHERE ns = ?", self._ns)
        self.count(counters)

    def counters(self) -> Counter[str]:
        return Counter(dict(self._sql.rows("SELECT name, value FROM counters WHERE ns = ?", self._ns)))

    def add_run(self, run: str, at: datetime, changes: Sequence[Applied]) -> None:
        rows = (
            (self._ns, run, place, to_micros(at), *change[:2], *(json.dumps(x, default=to_micros) for x in change[2:]))
            for place, change in enumerate(changes)
        )
        self._sql.each(f"INSERT INTO changes VALUES ({marks(9)})", rows)

    def latest_run(self) -> str | None:
        run: str | None = self._sql.value("SELECT MAX(run) FROM changes WHERE ns = ?", self._ns)
        return run

    def take_run(self, run: str) -> list[Applied]:
        """Remove a run from the record, and return its changes."""
        statement = (
            "SELECT memory, action, related, before, after FROM changes WHERE ns = ? AND run = ? ORDER BY position"
        )
        rows = self._sql.rows(statement, self._ns, run)
        self._sql.run("DELETE FROM changes WHERE ns = ? AND run = ?", self._ns, run)
        return [Applied(row[0], row[1], tuple(json.loads(row[2])), _fields(row[3]), _fields(row[4])) for row in rows]


def _fields(text: str) -> dict[str, Any]:
    return {name: from_micros(value) if name.endswith("_at") else value for name, value in json.loads(text).items()}
