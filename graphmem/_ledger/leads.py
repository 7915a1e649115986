"""The claims that the local reader is too unsure of for them to be facts."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from graphmem._ledger.records import SEARCHABLE
from graphmem._ledger.sql import Row, Table, marks, quoted
from graphmem_extractors._records import STATED, Lead
from graphmem_extractors._vocabulary import Vocabulary

_DEPENDENCIES = quoted(Vocabulary().with_narrower("depends_on"))
# One that some other sentence settles, or that somebody has reviewed, is no longer open.
_IS_OPEN = f"""NOT EXISTS (
    SELECT 1 FROM claims c CROSS JOIN memories m CROSS JOIN memories own
    WHERE c.ns = l.ns AND c.subject = l.subject AND c.object = l.object
    AND (c.predicate = l.predicate OR (c.predicate IN {_DEPENDENCIES} AND l.predicate IN {_DEPENDENCIES}))
    AND (c.ended = l.ended OR (c.reader = '{STATED}' AND c.memory > l.memory))
    AND m.ns = c.ns AND m.number = c.memory AND m.status IN {quoted(SEARCHABLE)}
    AND own.ns = l.ns AND own.number = l.memory AND m.trust IN ('trusted', own.trust)
)"""
_SELECT = f"SELECT * FROM leads l WHERE ns = ? AND {_IS_OPEN}"


class StoredLead(NamedTuple):
    memory: int
    position: int
    subject: str
    predicate: str
    object: str
    ended: bool
    confidence: float
    line: int
    names: list[str]  # the subject's name and type, then the object's
    sentence: str

    @property
    def triple(self) -> tuple[str, str, str]:
        return self.subject, self.predicate, self.object


class Leads(Table):
    def replace(self, number: int, text: str, leads: Sequence[Lead]) -> None:
        self._sql.run("DELETE FROM leads WHERE ns = ? AND memory = ?", self._ns, number)
        rows = (
            (self._ns, number, position, subject.key, predicate, object_.key, int(ended), confidence,
             text.count("\n", 0, offset), json.dumps([*subject[1:], *object_[1:]]), sentence)
            for position, (subject, predicate, object_, sentence, offset, confidence, ended) in enumerate(leads)
        )  # fmt: skip
        self._sql.each(f"INSERT INTO leads VALUES ({marks(11)})", rows)

    def about(self, keys: Collection[str], limit: int) -> list[StoredLead]:
        """The surest first."""
        sides = ("subject", "object")
        rows = {row for side in sides for row in self._sql.among(f"{_SELECT} AND {side} IN (*)", self._ns, values=keys)}
        return sorted(map(_to_lead, rows), key=lambda lead: (-lead.confidence, lead[:2]))[:limit]

    def page(self, after: tuple[int, int], limit: int) -> list[StoredLead]:
        statement = f"{_SELECT} AND (memory, position) > (?, ?) ORDER BY memory, position LIMIT ?"
        return list(map(_to_lead, self._sql.rows(statement, self._ns, *after, limit)))


def _to_lead(row: Row) -> StoredLead:
    lead = StoredLead(*row[1:])
    return lead._replace(ended=bool(lead.ended), names=json.loads(row[9]))
