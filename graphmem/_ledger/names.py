"""What a namespace knows about each name, and which memories depend on that."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping

from graphmem._ledger.sql import Sql, Table
from graphmem_extractors._records import Name, Vote

_LOOKUP_CHARS = 500


class NameTable(Table):
    def __init__(self, sql: Sql, ns: int) -> None:
        super().__init__(sql, ns)
        self._seen: dict[str, Name | None] = {}

    def get(self, key: str) -> Name | None:
        if key not in self._seen:
            self.preload([key])
        return self._seen[key]

    def preload(self, keys: Collection[str]) -> None:
        missing = {key for key in keys if key not in self._seen}
        self._seen |= dict.fromkeys(missing)
        for key, text in self._sql.among(
            "SELECT key, name FROM names WHERE ns = ? AND key IN (*)", self._ns, values=missing
        ):
            name = Name(*json.loads(text))
            self._seen[key] = name._replace(short_for=tuple(name.short_for))

    def put(self, names: Mapping[str, Name | None]) -> None:
        self._sql.among("DELETE FROM names WHERE ns = ? AND key IN (*)", self._ns, values=names)
        rows = ((self._ns, key, json.dumps(name, ensure_ascii=False)) for key, name in names.items() if name)
        self._sql.each("INSERT INTO names VALUES (?, ?, ?)", rows)
        self._seen |= names

    def count_votes(self, votes: Collection[Vote]) -> dict[str, list[Vote]]:
        """Add these weights, which may be negative, and return the new totals of their keys."""
        self._sql.each(
            "INSERT INTO votes VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT (ns, key, facet, value) DO UPDATE SET weight = votes.weight + excluded.weight",
            ((self._ns, *vote) for vote in votes),
        )
        keys = {vote.key for vote in votes}
        self._sql.among("DELETE FROM votes WHERE ns = ? AND weight = 0 AND key IN (*)", self._ns, values=keys)
        totals = defaultdict(list)
        statement = "SELECT key, facet, value, weight FROM votes WHERE ns = ? AND key IN (*)"
        for row in sorted(self._sql.among(statement, self._ns, values=keys)):
            totals[row[0]].append(Vote(*row))
        return {key: totals[key] for key in keys}

    def set_lookups(self, number: int, keys: Collection[str]) -> None:
        keys = _indexable(keys)
        before = set(self._sql.column("SELECT key FROM lookups WHERE ns = ? AND memory = ?", self._ns, number))
        statement = "DELETE FROM lookups WHERE ns = ? AND memory = ? AND key IN (*)"
        self._sql.among(statement, self._ns, number, values=before.difference(keys))
        self._sql.each("INSERT INTO lookups VALUES (?, ?, ?)", ((self._ns, key, number) for key in set(keys) - before))

    def readers(self, keys: Collection[str]) -> set[int]:
        """The memories whose linking looked up any of these keys."""
        statement = "SELECT memory FROM lookups WHERE ns = ? AND key IN (*)"
        return {number for (number,) in self._sql.among(statement, self._ns, values=_indexable(keys))}


def _indexable(keys: Collection[str]) -> set[str]:
    """Any token of a text may be looked up, however long. Keys that begin alike only cause some needless linking."""
    return {key[:_LOOKUP_CHARS] for key in keys}
