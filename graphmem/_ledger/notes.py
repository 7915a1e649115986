"""What each note bears on, and which memory makes which untrue."""

import json
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from graphmem._facts.fold import Stated
from graphmem._ledger.records import IN_GRAPH
from graphmem._ledger.sql import Table, quoted
from graphmem._wire.times import from_micros, to_micros
from graphmem_extractors._keys import name_key
from graphmem_extractors._people import GROUP_OF
from graphmem_extractors._records import STATED, Topic

_QUOTED = 1_000  # characters of the newer text
_PAIRS = (
    "FROM replacements r CROSS JOIN memories o CROSS JOIN memories n WHERE o.ns = r.ns AND o.number = r.old "
    f"AND n.ns = r.ns AND n.number = r.memory AND n.status IN {quoted(IN_GRAPH)} AND r.ns = ?"
)


class Note(NamedTuple):
    number: int
    speaker: str | None
    topic: Topic


class Replacement(NamedTuple):
    old: int
    new: int
    at: datetime
    confidence: float = 1.0
    reader: str = STATED
    stale: Sequence[tuple[int, int]] = ()  # the places of the words that are untrue; none for all


class Notes(Table):
    def put_topic(self, number: int, topic: Topic) -> None:
        self._sql.run("DELETE FROM topics WHERE ns = ? AND memory = ?", self._ns, number)
        self._sql.run("INSERT INTO topics VALUES (?, ?, ?, ?, ?, ?)", self._ns, number, *topic[1:], topic.vector)

    def latest(self, limit: int) -> list[int]:
        return self._sql.column("SELECT memory FROM topics WHERE ns = ? ORDER BY memory DESC LIMIT ?", self._ns, limit)

    def active(self, numbers: Collection[int]) -> list[Note]:
        statement = (
            "SELECT memory, speaker, vector, tells, changes, lasts FROM topics t CROSS JOIN memories m "
            "WHERE m.ns = t.ns AND m.number = t.memory AND m.status = 'active' AND t.ns = ? AND memory IN (*)"
        )
        rows = self._sql.among(statement, self._ns, values=numbers)
        return [Note(number, speaker, Topic(*topic)) for number, speaker, *topic in sorted(rows)]

    def add(self, found: Replacement) -> None:
        """What a caller has stated is never overwritten by a guess."""
        self._sql.run(
            "INSERT INTO replacements VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (ns, old, memory) DO UPDATE SET "
            "at = excluded.at, confidence = excluded.confidence, reader = excluded.reader, stale = excluded.stale "
            f"WHERE excluded.reader = '{STATED}'",
            self._ns,
            *found._replace(at=to_micros(found.at), stale=json.dumps(found.stale)),  # type: ignore[arg-type]
        )

    def drop_guesses(self, number: int, *, as_new_too: bool) -> None:
        for side in ("old", "memory") if as_new_too else ("old",):
            statement = f"DELETE FROM replacements WHERE ns = ? AND {side} = ? AND reader != '{STATED}'"
            self._sql.run(statement, self._ns, number)

    def all_replacements(self) -> list[Replacement]:
        rows = self._sql.rows(
            "SELECT old, memory, at, confidence, reader, stale FROM replacements WHERE ns = ?", self._ns
        )
        return [Replacement(a, b, from_micros(at), c, r, json.loads(s)) for a, b, at, c, r, s in sorted(rows)]

    def replaced_by(self, numbers: Collection[int]) -> list[tuple[int, int]]:
        """Each of these, with what it replaces."""
        return self._sql.among(
            "SELECT memory, old FROM replacements WHERE ns = ? AND memory IN (*)", self._ns, values=numbers
        )

    def stale_places(self, number: int) -> list[tuple[int, int]]:
        """What any replacement makes untrue in a text."""
        rows = self._sql.column("SELECT stale FROM replacements WHERE ns = ? AND old = ?", self._ns, number)
        return [(start, end) for stale in rows for start, end in json.loads(stale) or [(0, sys.maxsize)]]

    def successors(self, numbers: Collection[int], at: datetime) -> dict[int, int]:
        """What had replaced each by then. One that is said again holds again, and in turn replaces its successor."""
        found, until = {}, to_micros(at)
        statement = f"SELECT r.at, old, memory, o.last_seen_at, n.last_seen_at {_PAIRS} AND {{}} IN (*)"
        rows = {
            row
            for side in ("old", "memory")
            for row in self._sql.among(statement.format(side), self._ns, values=numbers)
        }
        for since, old, new, old_seen, new_seen in sorted(rows):
            if max(since, new_seen) < old_seen <= until:
                found[new] = old
            elif since <= until:
                found[old] = new
        return {number: found[number] for number in numbers if number in found}

    def endings(self, claims: Sequence[Stated]) -> Iterator[tuple[Stated, Stated]]:
        """Each claim that a replacement ends, with a claim that says so."""
        statement = (
            "SELECT old, memory, r.at, confidence, reader, stale, o.text, n.text, n.last_seen_at, n.trust "
            f"{_PAIRS} AND old IN (*)"
        )
        rows = self._sql.among(statement, self._ns, values={claim.memory for claim in claims})
        repeated = {(claim.memory, claim.triple) for claim in claims if not claim.ended} if rows else set()
        for old, new, at, confidence, reader, stale, old_text, text, said_at, trust in rows:
            keys = [name_key(old_text[start:end]) for start, end in json.loads(stale)]
            for claim in (each for each in claims if each.memory == old and not each.ended):
                value = claim.object.partition("#")[0]
                is_stale = not keys or any(value in key or (len(key) > 2 and key in value) for key in keys)
                is_meant = reader == STATED or (claim.predicate in GROUP_OF and bool(keys))
                if is_stale and is_meant and (new, claim.triple) not in repeated:
                    ending = Stated(
                        memory=new,
                        subject=claim.subject,
                        predicate=claim.predicate,
                        object=claim.object,
                        said_at=from_micros(said_at),
                        valid_from=from_micros(at),
                        sentence=text[:_QUOTED].strip(),
                        confidence=confidence,
                        ended=True,
                        reader=reader,
                        trusted=trust == "trusted",
                    )
                    # One that was only to begin later never does.
                    is_ahead = claim.said_at <= ending.start < claim.start
                    yield claim, replace(ending, valid_from=claim.start) if is_ahead else ending
