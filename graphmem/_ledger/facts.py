"""Facts, the output of the fold, with their evidence."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from graphmem._facts.edges import Edge, Period
from graphmem._facts.fold import Interval
from graphmem._ledger.feed import Feed
from graphmem._ledger.sql import Row, Sql, Table, marks
from graphmem._wire.digests import digest
from graphmem._wire.times import BEGINNING, END, from_micros, to_micros
from graphmem.types import Evidence, Fact
from graphmem_extractors._records import Referent

_EVIDENCE_SHOWN = 20
_MOST_KEPT = 5_000  # facts; more at once are for an index, which asks only once
_WITH_ENTITIES = (
    "SELECT f.id, s.key, s.name, s.type, predicate, o.key, o.name, o.type, valid_from, valid_to, confidence, contested "
    "FROM facts f CROSS JOIN entities s CROSS JOIN entities o "
    "WHERE s.ns = f.ns AND s.key = f.subject AND o.ns = f.ns AND o.key = f.object AND f.ns = ?"
)


class FactQuery(NamedTuple):
    period: Period
    subjects: Collection[str] | None = None
    predicates: Collection[str] | None = None
    objects: Collection[str] | None = None


class Shape(NamedTuple):
    subject_type: str
    predicate: str
    object_type: str
    facts: int
    example: str  # a fact's id


class Facts(Table):
    def __init__(self, sql: Sql, ns: int, feed: Feed, *, is_snapshot: bool) -> None:
        super().__init__(sql, ns)
        self._feed = feed
        self._loaded: dict[str, Row] | None = {} if is_snapshot else None  # nothing changes under a read

    def replace(self, timeline: str, intervals: Sequence[Interval]) -> list[str]:
        """Set a timeline's facts. Returns the ids of those that now hold for longer than they did."""
        columns = "id, subject, predicate, object, valid_from, valid_to, confidence, contested"
        rows = self._sql.rows(f"SELECT {columns} FROM facts WHERE ns = ? AND timeline = ?", self._ns, timeline)
        before = {row[0]: row for row in rows}
        after = {row[0]: (row, interval) for interval in intervals for row in [_to_row(interval)]}
        changed = [id_ for id_ in before | after if id_ not in after or before.get(id_) != after[id_][0]]
        self._sql.among("DELETE FROM facts WHERE ns = ? AND id IN (*)", self._ns, values=changed)
        self._sql.each(
            f"INSERT INTO facts (ns, timeline, {columns}) VALUES ({marks(10)})",
            ((self._ns, timeline, *after[id_][0]) for id_ in changed if id_ in after),
        )
        # A fact keeps its id when new settings move it here from another timeline.
        self._replace_evidence(before.keys() | after.keys(), {id_: interval for id_, (_, interval) in after.items()})
        ends = {id_: (_end(before[id_]), _end(after[id_][0])) for id_ in changed if id_ in before and id_ in after}
        self._feed.note("fact", [id_ for id_ in changed if id_ not in ends or ends[id_][0] != ends[id_][1]])
        return [id_ for id_, (old, new) in ends.items() if new > old]

    def edges(self, ids: Collection[str]) -> list[Edge]:
        return list(map(_to_edge, self._rows(ids)))

    def page(self, query: FactQuery, after: tuple[int, str] | None, limit: int) -> list[tuple[int, str]]:
        """The (start, id) of each fact, in that order."""
        where, parameters = _condition(query)
        # The unary plus keeps SQLite on the index of the entity, where there is one.
        start = "valid_from" if query.subjects is None and query.objects is None else "+valid_from"
        statement = f"SELECT valid_from, id FROM facts WHERE ns = ? AND {where} AND ({start}, id) > (?, ?)"
        after = after or (to_micros(BEGINNING), "")
        return self._sql.rows(f"{statement} ORDER BY {start}, id LIMIT ?", self._ns, *parameters, *after, limit)

    def count(self, at: datetime) -> int:
        where, parameters = _condition(FactQuery(Period.instant(at)))
        return int(self._sql.value(f"SELECT COUNT(*) FROM facts WHERE ns = ? AND {where}", self._ns, *parameters))

    def latest(self, at: datetime, limit: int) -> list[str]:
        """Of the facts that hold, those that began last."""
        where, parameters = _condition(FactQuery(Period.instant(at)))
        statement = f"SELECT id FROM facts WHERE ns = ? AND {where} ORDER BY valid_from DESC, id DESC LIMIT ?"
        return self._sql.column(statement, self._ns, *parameters, limit)

    def shapes(self) -> list[Shape]:
        joined = _WITH_ENTITIES.partition(" FROM ")[2]
        statement = f"SELECT s.type, predicate, o.type, COUNT(*), MIN(f.id) FROM {joined} GROUP BY 1, 2, 3"
        return [Shape(*row) for row in self._sql.rows(statement, self._ns)]

    def all_ids(self) -> list[str]:
        return self._sql.column("SELECT id FROM facts WHERE ns = ?", self._ns)

    def describe(self, ids: Collection[str]) -> dict[str, Fact]:
        statement = (
            "SELECT fact, ends, m.id, source, m.line + v.line * (1 - is_converted), page, sentence, recorded_at, "
            "reader, trust "
            "FROM evidence v CROSS JOIN memories m WHERE m.ns = v.ns AND m.number = v.memory "
            "AND v.ns = ? AND fact IN (*) ORDER BY fact, position"
        )
        evidence: dict[tuple[str, int], list[Evidence]] = defaultdict(list)
        recorded: dict[str, int] = {}
        trusted = set()
        for row in self._sql.among(statement, self._ns, values=ids):
            id_, ends, memory, source, line, page, sentence, at, reader, trust = row
            if len(evidence[id_, ends]) < _EVIDENCE_SHOWN:
                cited = Evidence(
                    memory_id=memory, source=source, line=line, page=page, sentence=sentence, reader=reader, trust=trust
                )
                evidence[id_, ends].append(cited)
            if not ends:
                recorded[id_] = min(int(at), recorded.get(id_, int(at)))
                trusted |= {id_} if trust == "trusted" else set()
        facts = {}
        for row in self._rows(ids):
            edge = _to_edge(row)
            facts[edge.fact_id] = Fact(
                subject=edge.subject.name,
                predicate=edge.predicate,
                object=edge.object.name,
                subject_type=edge.subject.type,
                object_type=edge.object.type,
                valid_from=None if edge.valid_from == BEGINNING else edge.valid_from,
                valid_to=edge.valid_to,
                recorded_at=from_micros(recorded[edge.fact_id]),
                confidence=row[10],
                contested=bool(row[11]),
                evidence=tuple(evidence[edge.fact_id, 0]),
                ended_by=tuple(evidence[edge.fact_id, 1]),
                trust="trusted" if edge.fact_id in trusted else "untrusted",
            )
        return facts

    def has_any(self, key: str, side: str, predicates: Collection[str]) -> bool:
        statement = (
            f"SELECT 1 FROM facts WHERE ns = ? AND {side} = ? AND predicate IN ({marks(len(predicates))}) LIMIT 1"
        )
        return bool(self._sql.value(statement, self._ns, key, *predicates))

    def trusted_among(self, ids: Collection[str]) -> set[str]:
        statement = (
            "SELECT v.fact FROM evidence v CROSS JOIN memories m WHERE m.ns = v.ns AND m.number = v.memory "
            "AND v.ends = 0 AND m.trust = 'trusted' AND v.ns = ? AND v.fact IN (*)"
        )
        return {id_ for (id_,) in self._sql.among(statement, self._ns, values=ids)}

    def sources(self, ids: Collection[str]) -> dict[str, list[tuple[int, str]]]:
        """The (memory, sentence) pairs that state each fact, newest first."""
        statement = "SELECT fact, memory, sentence FROM evidence WHERE ns = ? AND ends = 0 AND fact IN (*)"
        found = defaultdict(list)
        for id_, number, sentence in self._sql.among(f"{statement} ORDER BY fact, position DESC", self._ns, values=ids):
            found[id_].append((number, sentence))
        return dict(found)

    def stated_by(self, numbers: Collection[int]) -> dict[int, list[str]]:
        statement = "SELECT memory, fact, ends FROM evidence WHERE ns = ? AND memory IN (*)"
        found = defaultdict(list)
        for number, id_, ends in sorted(set(self._sql.among(statement, self._ns, values=numbers))):
            if not ends:
                found[number].append(id_)
        return dict(found)

    def enders(self, ids: Collection[str]) -> dict[str, int]:
        """The memory that ended each fact, where one did."""
        statement = "SELECT fact, memory FROM evidence WHERE ns = ? AND ends = 1 AND fact IN (*)"
        return dict(self._sql.among(statement, self._ns, values=ids))

    def ended_by(self, numbers: Collection[int]) -> list[tuple[int, str]]:
        """Each of these memories, with each fact that it ended."""
        statement = "SELECT memory, fact FROM evidence WHERE ns = ? AND ends = 1 AND memory IN (*)"
        return self._sql.among(statement, self._ns, values=numbers)

    def _rows(self, ids: Collection[str]) -> list[Row]:
        loaded = {} if self._loaded is None or len(ids) > _MOST_KEPT else self._loaded
        missing = [id_ for id_ in ids if id_ not in loaded]
        loaded |= {
            row[0]: row for row in self._sql.among(f"{_WITH_ENTITIES} AND f.id IN (*)", self._ns, values=missing)
        }
        return [loaded[id_] for id_ in sorted({*ids} & loaded.keys())]

    def _replace_evidence(self, old_ids: Collection[str], intervals: dict[str, Interval]) -> None:
        statement = (
            "SELECT fact, position, memory, ends, line, sentence, reader FROM evidence WHERE ns = ? AND fact IN (*)"
        )
        before = set(self._sql.among(statement, self._ns, values=old_ids))
        after: set[Row] = set()
        for id_, interval in intervals.items():
            cited = [(claim.memory, 0, claim.line, claim.sentence, claim.reader) for claim in interval.support]
            cited += [(claim.memory, 1, claim.line, claim.sentence, claim.reader) for claim in interval.ended_by]
            after |= {(id_, position, *citation) for position, citation in enumerate(dict.fromkeys(cited))}
        gone = ((self._ns, *row[:2]) for row in before - after)
        self._sql.each("DELETE FROM evidence WHERE ns = ? AND fact = ? AND position = ?", gone)
        self._sql.each(f"INSERT INTO evidence VALUES ({marks(8)})", ((self._ns, *row) for row in after - before))


def _condition(query: FactQuery) -> tuple[str, list[object]]:
    clauses = ["+valid_from < ? AND (valid_to IS NULL OR valid_to > ?)"]
    parameters: list[object] = [to_micros(query.period.end or END), to_micros(query.period.start or BEGINNING)]
    for column, values in (("subject", query.subjects), ("predicate", query.predicates), ("object", query.objects)):
        if values is not None:
            clauses.append(f"{column} IN ({marks(len(values)) or 'NULL'})")
            parameters += values
    return " AND ".join(clauses), parameters


def _to_row(interval: Interval) -> Row:
    start = to_micros(interval.start)
    confidence = max(claim.confidence for claim in interval.support)
    id_ = digest(*interval.triple, start)[:20]
    return id_, *interval.triple, start, to_micros(interval.end), confidence, int(interval.contested)


def _end(row: Row) -> int:
    return to_micros(END) if row[5] is None else int(row[5])


def _to_edge(row: Row) -> Edge:
    return Edge(row[0], Referent(*row[1:4]), row[4], Referent(*row[5:8]), from_micros(row[8]), from_micros(row[9]))
