"""Carries a change through one transaction: votes settle names, names link texts, and claims fold into facts."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from graphmem._facts.fold import ANY, Stated, fold, timeline_of
from graphmem._facts.retractions import Retractions
from graphmem._ledger.claims import Placed
from graphmem._ledger.ledger import Session
from graphmem._ledger.notes import Replacement
from graphmem._ledger.records import HELD, IN_GRAPH, Analysis, Extraction, Record
from graphmem._ledger.selection import Selection
from graphmem._running.precedence import giving_way
from graphmem_extractors._linking import READING_VERSION, link, link_stated, settle, unpacked
from graphmem_extractors._records import Linked, LinkedClaim, Name, Names, Vote
from graphmem_extractors._vocabulary import Vocabulary

_log = logging.getLogger("graphmem")
_BATCH = 500  # memories or timelines held at once


class Revision:
    """Collects what a write disturbs. `finish` then redoes just that much, and calls no model."""

    def __init__(self, session: Session, vocabulary: Vocabulary) -> None:
        self.session = session
        self.vocabulary = vocabulary
        self._votes: Counter[tuple[str, str, str]] = Counter()
        self._to_link: set[int] = set()
        self._disturbed: set[Placed] = set()

    def add(self, record: Record, analysis: Analysis) -> Record:
        record = self.session.memories.add(record)
        self.session.analyses.put_windows(record.number, analysis.windows)
        self._put_extraction(record.number, analysis.extraction)
        if record.memory.status not in HELD:
            self.enter(record.number, analysis.extraction)
        return record

    def enter(self, number: int, extraction: Extraction) -> None:
        """Let a stored memory take part in the graph."""
        self.vote(extraction.reading.votes)
        self.relink([number])
        self._refold_replaced([number])

    def replace(self, found: Replacement) -> None:
        self.session.notes.add(found)
        self.refold([found.old])

    def drop_guesses(self, number: int, *, as_new_too: bool) -> None:
        """Take back what the reader found to replace this memory, and perhaps to be replaced by it."""
        self.refold([number])
        self._refold_replaced([number])
        self.session.notes.drop_guesses(number, as_new_too=as_new_too)

    def change(self, record: Record, **changes: Any) -> Record:
        """Change fields that may alter a memory's standing in the fold."""
        self.refold([record.number])
        return self.session.memories.change(record, **changes)

    def set_extraction(self, number: int, extraction: Extraction) -> None:
        self._withdraw_votes([number])
        self._put_extraction(number, extraction)
        self.session.feed.note("memory", [number] if extraction.topic else [])
        if self.session.memories.matching(Selection(statuses=IN_GRAPH), [number]):
            self.enter(number, extraction)

    def delete(self, numbers: Collection[int]) -> None:
        self._withdraw_votes(numbers)
        self._refold_replaced(numbers)
        for number in numbers:
            self._record_links(number, Linked((), ()), [], ())
        self.session.memories.delete(numbers)

    def vote(self, votes: Iterable[Vote], sign: int = 1) -> None:
        for key, facet, value, weight in votes:
            self._votes[key, facet, value] += sign * weight

    def relink(self, numbers: Iterable[int]) -> None:
        self._to_link.update(numbers)

    def refold(self, numbers: Collection[int]) -> None:
        """These memories say what they did, but their standing changed."""
        self._disturbed |= self.session.claims.placed(numbers)

    def refold_around(self, keys: Iterable[str]) -> None:
        self._disturbed |= {(ANY, key, key) for key in keys}

    def finish(self) -> list[str]:
        """Returns the ids of the facts that now hold for longer than they did."""
        numbers = sorted(self._to_link | self.session.names.readers(self._settle_names()))
        self._votes.clear()
        self._to_link.clear()
        for start in range(0, len(numbers), _BATCH):
            records = self.session.memories.by_numbers(numbers[start : start + _BATCH])
            for number, extraction in giving_way(self.session.analyses.extractions(records).items()):
                self._link(records[number], extraction)
        extended = self._fold() if self._disturbed else []
        self._disturbed.clear()
        return extended

    def _put_extraction(self, number: int, extraction: Extraction) -> None:
        self.session.analyses.put_extraction(number, extraction)
        self.session.readings.note(number, extraction)
        if extraction.topic:
            self.session.notes.put_topic(number, extraction.topic)

    def _refold_replaced(self, numbers: Collection[int]) -> None:
        self.refold([old for _, old in self.session.notes.replaced_by(numbers)])

    def _withdraw_votes(self, numbers: Collection[int]) -> None:
        voters = self.session.memories.matching(Selection(statuses=IN_GRAPH), numbers)
        for extraction in self.session.analyses.extractions(voters).values():
            self.vote(extraction.reading.votes, -1)

    def _settle_names(self) -> Collection[str]:
        names = self.session.names
        totals = names.count_votes([Vote(*ballot, weight) for ballot, weight in self._votes.items() if weight])
        names.preload(totals)
        settled = {key: settle(key, votes) if votes else None for key, votes in giving_way(totals.items())}
        changed = {key: name for key, name in settled.items() if name != names.get(key)}
        names.put(changed)
        return changed.keys()

    def _link(self, record: Record, extraction: Extraction) -> None:
        if extraction.reading.body and extraction.reading_version != READING_VERSION:
            return  # another release read it; its claims stand until the queue has it read again
        looked_up: set[str] = set()

        def names(key: str) -> Name | None:
            looked_up.add(key)
            name = self.session.names.get(key)
            return None if name and name.is_rumoured and record.memory.trust == "trusted" else name

        first, *later = self.session.memories.sightings(record.number)
        linked = self._linked(record, extraction, names, first)
        claims = [_stated(claim, record, first) for claim in linked.claims]
        is_dated = any(claim.valid_from or claim.valid_to for claim in linked.claims)
        for at in later:  # "yesterday" is another day each time that it is said
            again = self._linked(record, extraction, names, at) if is_dated else linked
            claims += [_stated(claim, record, at) for claim in again.claims]
        self._record_links(record.number, linked, claims, looked_up)
        self.session.leads.replace(record.number, record.memory.text, linked.leads)

    def _linked(self, record: Record, extraction: Extraction, names: Names, at: datetime) -> Linked:
        stated = link_stated(extraction.stated, record.memory.text, names, self.vocabulary)
        if not extraction.reading.body:
            return stated
        try:
            own_clock = at + timedelta(minutes=record.utc_offset)
            read = link(record.passage, unpacked(extraction.reading.body), names, own_clock, self.vocabulary)
        except Exception as error:  # noqa: BLE001 - one odd text must not block every write that touches its names
            _log.warning("Linking memory %s failed with %s", record.memory.id, type(error).__name__)
            return stated
        return Linked(stated.mentions + read.mentions, stated.claims + read.claims, read.leads)

    def _record_links(self, number: int, linked: Linked, claims: Sequence[Stated], looked_up: Collection[str]) -> None:
        known = {ANY, *(mention.referent.key for mention in linked.mentions)}
        usable = [claim for claim in claims if claim.subject != claim.object and {claim.subject, claim.object} <= known]
        placed = [(timeline_of(*claim.triple, self.vocabulary), claim) for claim in usable]
        self.session.names.set_lookups(number, looked_up)
        self.session.entities.set_mentions(number, linked.mentions)
        self._disturbed |= self.session.claims.replace(number, placed)

    def _fold(self) -> list[str]:
        claims = self.session.claims
        retractions = Retractions(self.session.corrections.retractions(), self.session.names.get, self.vocabulary)
        swept = {key for timeline, *keys in self._disturbed if timeline == ANY for key in keys} - {ANY}
        timelines = sorted(({placed[0] for placed in self._disturbed} | claims.timelines_about(swept)) - {ANY})
        sweeping = defaultdict(list)
        for ending in claims.on([ANY]).get(ANY, ()):
            sweeping[ending.object if ending.subject == ANY else ending.subject].append(ending)
        extended = []
        for start in range(0, len(timelines), _BATCH):
            loaded = claims.on(timelines[start : start + _BATCH])
            for claim, ending in list(self.session.notes.endings([each for own in loaded.values() for each in own])):
                loaded.setdefault(timeline_of(*claim.triple, self.vocabulary), []).append(ending)
            for timeline in giving_way(timelines[start : start + _BATCH]):
                own = [claim for claim in loaded.get(timeline, ()) if not retractions.covers(claim)]
                keys = {key for claim in own for key in (claim.subject, claim.object)} & sweeping.keys()
                intervals = fold(own + [ending for key in keys for ending in sweeping[key]], self.vocabulary)
                extended += self.session.facts.replace(timeline, intervals)
        return extended


def _stated(claim: LinkedClaim, record: Record, at: datetime) -> Stated:
    return Stated(
        memory=record.number,
        subject=claim.subject,
        predicate=claim.predicate,
        object=claim.object,
        said_at=at,
        sentence=claim.sentence,
        line=record.memory.text.count("\n", 0, claim.offset),
        confidence=claim.confidence,
        valid_from=claim.valid_from,
        valid_to=claim.valid_to,
        ended=claim.ended,
        replaces=claim.replaces,
        reader=claim.reader,
    )
