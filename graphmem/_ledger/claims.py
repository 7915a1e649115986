"""Linked claims: the input of the fold."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from graphmem._facts.fold import Stated
from graphmem._ledger.sql import Row, Table, marks
from graphmem._wire.times import from_micros, to_micros

_COLUMNS = (
    "timeline, c.subject, predicate, object, said_at, valid_from, valid_to, "
    "ended, replaces, confidence, c.line, sentence, reader"
)

Placed = tuple[str, str, str]  # a claim's timeline, subject and object


class Claims(Table):
    def replace(self, number: int, claims: Sequence[tuple[str, Stated]]) -> set[Placed]:
        """Set a memory's claims, each with its timeline, and say where any came or went."""
        before = set(self._sql.rows(f"SELECT {_COLUMNS} FROM claims c WHERE ns = ? AND memory = ?", self._ns, number))
        after = {_to_row(timeline, claim) for timeline, claim in claims}
        if before != after:
            self._sql.run("DELETE FROM claims WHERE ns = ? AND memory = ?", self._ns, number)
            rows = ((self._ns, number, *row) for row in after)
            self._sql.each(f"INSERT INTO claims VALUES ({marks(15)})", rows)
        return {(row[0], row[1], row[3]) for row in before ^ after}

    def placed(self, numbers: Collection[int]) -> set[Placed]:
        statement = "SELECT timeline, subject, object FROM claims WHERE ns = ? AND memory IN (*)"
        return set(self._sql.among(statement, self._ns, values=numbers))

    def timelines_about(self, keys: Collection[str]) -> set[str]:
        return {
            timeline
            for side in ("subject", "object")
            for (timeline,) in self._sql.among(
                f"SELECT timeline FROM claims WHERE ns = ? AND {side} IN (*)", self._ns, values=keys
            )
        }

    def on(self, timelines: Collection[str]) -> dict[str, list[Stated]]:
        return self._where("timeline", timelines)

    def made_by(self, numbers: Collection[int]) -> list[Stated]:
        return [claim for claims in self._where("memory", numbers).values() for claim in claims]

    def _where(self, column: str, values: Collection[object]) -> dict[str, list[Stated]]:
        """By timeline."""
        statement = (
            f"SELECT {_COLUMNS}, memory, trust, status, document, withdrawn_at FROM claims c CROSS JOIN memories m "
            f"WHERE m.ns = c.ns AND m.number = c.memory AND c.ns = ? AND {column} IN (*)"
        )
        found = defaultdict(list)
        for row in self._sql.among(statement, self._ns, values=values):
            timeline, subject, predicate, object_, said_at, valid_from, valid_to, ended, replaces = row[:9]
            confidence, line, sentence, reader, number, trust, status, document, withdrawn_at = row[9:]
            claim = Stated(
                memory=number,
                subject=subject,
                predicate=predicate,
                object=object_,
                said_at=from_micros(said_at),
                sentence=sentence,
                line=line,
                confidence=confidence,
                valid_from=from_micros(valid_from),
                valid_to=from_micros(valid_to),
                ended=bool(ended),
                replaces=bool(replaces),
                reader=reader,
                trusted=trust == "trusted",
                live=status != "archived",
                document=document,
                withdrawn_at=from_micros(withdrawn_at),
            )
            found[timeline].append(claim)
        return dict(found)


def _to_row(timeline: str, claim: Stated) -> Row:
    times = to_micros(claim.said_at), to_micros(claim.valid_from), to_micros(claim.valid_to)
    flags = int(claim.ended), int(claim.replaces)
    return timeline, *claim.triple, *times, *flags, claim.confidence, claim.line, claim.sentence, claim.reader
