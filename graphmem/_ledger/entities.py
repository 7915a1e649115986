"""Entities, and the memories that mention them."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from graphmem._ledger.filters import condition
from graphmem._ledger.records import SEARCHABLE
from graphmem._ledger.selection import Selection
from graphmem._ledger.sql import Table, quoted
from graphmem.types import Entity
from graphmem_extractors._records import Mention, Referent
from graphmem_extractors._vocabulary import PHRASE_TYPE

# History keeps the entities of archived and replaced text, but listings leave them out.
_IS_LISTED = (
    f"type != '{PHRASE_TYPE}' AND EXISTS (SELECT 1 FROM mentions x CROSS JOIN memories m WHERE x.ns = e.ns "
    f"AND x.entity = e.key AND m.ns = x.ns AND m.number = x.memory AND m.status IN {quoted(SEARCHABLE)})"
)


class Entities(Table):
    def set_mentions(self, number: int, mentions: Sequence[Mention]) -> None:
        before = set(self.mentioned_in([number]).get(number, ()))
        self._sql.run("DELETE FROM mentions WHERE ns = ? AND memory = ?", self._ns, number)
        self._sql.each(
            "INSERT INTO mentions VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            ((self._ns, m.referent.key, number, m.spelling, int(m.is_alias)) for m in mentions),
        )
        referents = {mention.referent.key: mention.referent for mention in mentions}
        self._sql.each(
            "INSERT INTO entities VALUES (?, ?, ?, ?) "
            "ON CONFLICT (ns, key) DO UPDATE SET name = excluded.name, type = excluded.type",
            ((self._ns, *referent) for referent in referents.values()),
        )
        unmentioned = "NOT EXISTS (SELECT 1 FROM mentions x WHERE x.ns = entities.ns AND x.entity = entities.key)"
        statement = f"DELETE FROM entities WHERE ns = ? AND {unmentioned} AND key IN (*)"
        self._sql.among(statement, self._ns, values=before - referents.keys())

    def by_keys(self, keys: Collection[str]) -> dict[str, Referent]:
        statement = "SELECT key, name, type FROM entities WHERE ns = ? AND key IN (*)"
        return {row[0]: Referent(*row) for row in self._sql.among(statement, self._ns, values=keys)}

    def page(self, after: str, limit: int, *, type_: str | None = None, containing: str = "") -> list[Referent]:
        statement = (
            "SELECT key, name, type FROM entities e WHERE ns = ? AND key > ? AND type = COALESCE(?, type) "
            f"AND (? = '' OR REPLACE(key, ?, '') != key) AND {_IS_LISTED} ORDER BY key LIMIT ?"
        )
        return [
            Referent(*row) for row in self._sql.rows(statement, self._ns, after, type_, containing, containing, limit)
        ]

    def in_facts(self, limit: int) -> list[Referent]:
        ends = (
            f"SELECT * FROM (SELECT DISTINCT {side} AS k FROM facts WHERE ns = ? LIMIT ?) {side}s"
            for side in ("subject", "object")
        )
        statement = (
            f"SELECT key, name, type FROM ({' UNION '.join(ends)}) f CROSS JOIN entities e "
            "WHERE e.ns = ? AND e.key = f.k ORDER BY key"
        )
        return [Referent(*row) for row in self._sql.rows(statement, self._ns, limit, self._ns, limit, self._ns)]

    def count(self) -> int:
        return int(self._sql.value(f"SELECT COUNT(*) FROM entities e WHERE ns = ? AND {_IS_LISTED}", self._ns))

    def count_types(self) -> dict[str, int]:
        return dict(
            self._sql.rows(f"SELECT type, COUNT(*) FROM entities e WHERE ns = ? AND {_IS_LISTED} GROUP BY 1", self._ns)
        )

    def is_mentioned_by(self, key: str, selection: Selection) -> bool:
        where, parameters = condition(selection)
        statement = (
            "SELECT 1 FROM mentions x CROSS JOIN memories m WHERE m.ns = x.ns AND m.number = x.memory "
            f"AND x.ns = ? AND x.entity = ? AND {where} LIMIT 1"
        )
        return bool(self._sql.value(statement, self._ns, key, *parameters))

    def describe(self, referents: Sequence[Referent], declared: dict[str, set[str]]) -> list[Entity]:
        """`declared` holds, by entity key, the aliases that users gave, which no text need mention."""
        aliases = defaultdict(set, {key: set(names) for key, names in declared.items()})
        statement = "SELECT DISTINCT entity, spelling FROM mentions WHERE ns = ? AND is_alias = 1 AND entity IN (*)"
        for key, spelling in self._sql.among(statement, self._ns, values=[referent.key for referent in referents]):
            aliases[key].add(spelling)
        return [Entity(name=r.name, type=r.type, aliases=tuple(sorted(aliases[r.key] - {r.name}))) for r in referents]

    def mentioned_in(self, numbers: Collection[int]) -> dict[int, list[str]]:
        found = defaultdict(list)
        statement = "SELECT DISTINCT memory, entity FROM mentions WHERE ns = ? AND memory IN (*)"
        for number, key in self._sql.among(statement, self._ns, values=numbers):
            found[number].append(key)
        return dict(found)

    def mentioning(self, key: str, limit: int) -> list[int]:
        """The newest memories that mention an entity."""
        statement = "SELECT DISTINCT memory FROM mentions WHERE ns = ? AND entity = ? ORDER BY memory DESC LIMIT ?"
        return self._sql.column(statement, self._ns, key, limit)
