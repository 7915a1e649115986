"""The aliases and retractions that users declared. They belong to no memory, so they outlive re-ingestion."""

from typing import NamedTuple

from graphmem._facts.retractions import Retraction
from graphmem._ledger.sql import Table


class Alias(NamedTuple):
    name: str
    of: str | None  # None pins the name as standing for itself


class Corrections(Table):
    def aliases(self) -> dict[str, Alias]:
        rows = self._sql.rows("SELECT key, name, target FROM aliases WHERE ns = ? ORDER BY key", self._ns)
        return {key: Alias(name, target) for key, name, target in rows}

    def set_alias(self, key: str, alias: Alias | None) -> None:
        self._sql.run("DELETE FROM aliases WHERE ns = ? AND key = ?", self._ns, key)
        if alias is not None:
            self._sql.run("INSERT INTO aliases VALUES (?, ?, ?, ?)", self._ns, key, *alias)

    def retractions(self) -> list[Retraction]:
        statement = "SELECT subject, predicate, object, last_number, at FROM retractions WHERE ns = ?"
        return [Retraction(*row) for row in self._sql.rows(statement, self._ns)]

    def add_retraction(self, retraction: Retraction) -> None:
        self.remove_retraction(retraction)
        self._sql.run("INSERT INTO retractions VALUES (?, ?, ?, ?, ?, ?)", self._ns, *retraction)

    def remove_retraction(self, retraction: Retraction) -> None:
        statement = "DELETE FROM retractions WHERE ns = ? AND subject = ? AND predicate = ? AND object = ?"
        self._sql.run(statement, self._ns, *retraction[:3])
