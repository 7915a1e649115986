"""Computes facts from claims. The result depends on what was claimed for when, never on the order of arrival."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, time, timedelta
from itertools import groupby
from typing import Literal, NamedTuple

from graphmem._wire.times import BEGINNING, END
from graphmem_extractors._records import LOCAL, STATED
from graphmem_extractors._vocabulary import Vocabulary

ANY = "*"
_EVENTS = frozenset({"caused", "fixed"})  # what happened stays true after the system is gone
_SURE = 0.9  # below this, what the local reader makes of a sentence is a guess

Triple = tuple[str, str, str]


@dataclass(frozen=True, kw_only=True, slots=True)
class Stated:
    """One claim, as one memory made it at one time."""

    memory: int
    subject: str
    predicate: str
    object: str
    said_at: datetime
    sentence: str = ""
    line: int = 0  # within the memory's text, from 0
    confidence: float = 1.0
    valid_from: datetime | None = None
    valid_to: datetime | None = None
    ended: bool = False
    replaces: bool = False
    reader: str = STATED
    trusted: bool = True
    live: bool = True  # an archived memory still ends older facts, but supports none
    document: str | None = None
    withdrawn_at: datetime | None = None  # when its page or key stopped saying so

    @property
    def triple(self) -> Triple:
        return self.subject, self.predicate, self.object

    @property
    def start(self) -> datetime:
        return self.valid_from or self.said_at

    def may_end(self, other: "Stated") -> bool:
        """A rumour ends nothing that is trusted, and a guess nothing that was stated outright."""
        if self.trusted != other.trusted:
            return self.trusted
        return not (self.reader == LOCAL and self.confidence < _SURE and other.reader == STATED)


@dataclass
class Interval:
    triple: Triple
    start: datetime
    end: datetime | None = None
    contested: bool = False
    support: list[Stated] = field(default_factory=list)
    ended_by: list[Stated] = field(default_factory=list)


class _Event(NamedTuple):
    at: datetime
    said_at: datetime  # of two claims about one instant, the one said later is a correction
    action: Literal["lapse", "end", "begin"]
    claim: Stated


def timeline_of(subject: str, predicate: str, object: str, vocabulary: Vocabulary) -> str:
    """Name the set of claims that can affect one another. ANY is for endings that reach into many such sets."""
    root = vocabulary.root(predicate)
    anchor = object if vocabulary.get(root).one == "subject" else subject
    return ANY if ANY in (anchor, predicate) else f"{root} {anchor}"


def fold(claims: Sequence[Stated], vocabulary: Vocabulary) -> list[Interval]:
    """Fold the claims of one timeline, with any sweeping endings, into the intervals in which facts hold."""
    timeline = _Timeline(vocabulary)
    events = sorted(_events(_after_same_day_reports(_continued(claims))), key=_event_order)
    for (at, _), together in groupby(events, key=lambda event: (event.at, event.said_at)):
        timeline.apply(at, list(together))
    return list(timeline.result())


def _event_order(event: _Event) -> tuple[object, ...]:
    return event.at, event.said_at, event.claim.triple, event.claim.sentence, event.claim.memory


def _continued(claims: Sequence[Stated]) -> list[Stated]:
    """An edited page that repeats a claim keeps its first date, so it cannot revive a fact that ended since."""
    by_page: dict[tuple[object, ...], list[Stated]] = defaultdict(list)
    result = [claim for claim in claims if claim.document is None]
    for claim in claims:
        if claim.document is not None:
            by_page[claim.document, claim.triple, claim.ended].append(claim)
    for versions in by_page.values():
        first_said: dict[datetime, datetime] = {}
        for claim in sorted(versions, key=lambda claim: (claim.withdrawn_at is None, claim.said_at)):
            said_at = min(claim.said_at, first_said.get(claim.said_at, claim.said_at))
            if claim.withdrawn_at is not None:
                first_said[claim.withdrawn_at] = min(said_at, first_said.get(claim.withdrawn_at, said_at))
            result.append(replace(claim, said_at=said_at))
    return result


def _after_same_day_reports(claims: list[Stated]) -> Iterator[Stated]:
    """A date names a whole day: "today", said at noon, comes after what was reported that morning."""
    reports = [claim for claim in claims if claim.valid_from is None]
    for claim in claims:
        day = claim.valid_from
        if day is not None and day.time() == time.min:
            latest = min(claim.said_at, day + timedelta(days=1), claim.valid_to or END)
            earlier = (r.said_at for r in reports if day < r.said_at < latest and (r.trusted or not claim.trusted))
            yield replace(claim, valid_from=max(earlier, default=day))
        else:
            yield claim


def _events(claims: Iterable[Stated]) -> Iterator[_Event]:
    claims = [claim for claim in claims if claim.withdrawn_at is None or claim.withdrawn_at > claim.start]
    earliest: dict[tuple[Triple, bool], datetime] = defaultdict(lambda: END)  # as claims of each trust see it
    for claim in claims:
        for trusted in () if claim.ended else {False, claim.trusted}:
            earliest[claim.triple, trusted] = min(claim.start, earliest[claim.triple, trusted])
    for claim in claims:
        if claim.ended:
            yield _Event(claim.start, claim.said_at, "end", claim)
            continue
        if claim.valid_to is None or claim.start < claim.valid_to:
            yield _Event(claim.start, claim.said_at, "begin", claim)
        elif claim.valid_from is None and earliest[claim.triple, claim.trusted] >= claim.valid_to:
            yield _Event(BEGINNING, claim.said_at, "begin", claim)  # "until March", and nobody says since when
        if stops := [stop for stop in (claim.valid_to, claim.withdrawn_at) if stop is not None]:
            yield _Event(min(stops), BEGINNING, "lapse", claim)


class _Timeline:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._intervals: list[Interval] = []
        self._latest: dict[Triple, Interval] = {}
        self._holding: dict[Triple, list[Stated]] = {}  # each open fact, and the claims that still support it

    def apply(self, at: datetime, events: list[_Event]) -> None:
        beginnings = [event.claim for event in events if event.action == "begin"]
        for event in events:
            if event.action == "lapse":
                self._lapse(event.claim, at)
        endings = [event.claim for event in events if event.action == "end"]
        for ending in endings:
            for triple in self._covered(ending, self._holding):
                self._close(triple, at, ending)
        if beginnings:
            self._begin([claim for claim in beginnings if not self._is_denied(claim, endings, beginnings)], at)

    def result(self) -> Iterator[Interval]:
        for interval in self._intervals:
            live = [claim for claim in interval.support if claim.live]
            # Text that was edited away is cited only for the facts that ended with it, or before.
            current = [c for c in live if not c.withdrawn_at or (interval.end and c.withdrawn_at >= interval.end)]
            if live and interval.start != interval.end:
                yield replace(interval, support=current or live)

    def _lapse(self, claim: Stated, at: datetime) -> None:
        support = self._holding.get(claim.triple, [])
        if at == claim.valid_to:  # a stated end also ends the claims that gave none
            remaining = [c for c in support if (c.valid_to and c.valid_to > at) or (c.trusted and not claim.trusted)]
        else:
            remaining = [other for other in support if other is not claim]
        if remaining:
            self._holding[claim.triple] = remaining
        elif support:
            del self._holding[claim.triple]
            self._latest[claim.triple].end = at

    def _covered(self, ending: Stated, triples: Iterable[Triple]) -> list[Triple]:
        if ending.predicate == ANY:
            return [t for t in triples if ending.subject in (t[0], t[2]) and t[1] not in _EVENTS]
        root = self._vocabulary.root
        family = [
            (subject, predicate, object_)
            for subject, predicate, object_ in triples
            if ending.subject in (ANY, subject)
            and ending.object in (ANY, object_)
            and root(predicate) == root(ending.predicate)
        ]
        # "No longer writes to X" leaves "reads from X" standing, unless that was all we knew.
        if ending.predicate != root(ending.predicate) and any(t[1] == ending.predicate for t in family):
            return [t for t in family if t[1] in (ending.predicate, root(ending.predicate))]
        return family

    def _is_denied(self, claim: Stated, endings: list[Stated], together: list[Stated]) -> bool:
        return any(
            ending.memory != claim.memory
            and ending.may_end(claim)
            and claim.triple in self._covered(ending, [other.triple for other in together])
            for ending in endings
        )

    def _begin(self, claims: list[Stated], at: datetime) -> None:
        contested = False
        if claims and self._is_single_valued(claims[0]):
            claims, contested = self._winners(claims)
            values = {_pair(claim.triple) for claim in claims}
            rivals = [triple for triple in self._holding if _pair(triple) not in values]
            # Naming one of two joint holders again does not unseat the other.
            if not values <= set(map(_pair, self._holding)):
                if any(self._withstands(triple, claims[0]) for triple in rivals):
                    for triple in rivals:
                        self._latest[triple].contested = True
                    return
                for triple in rivals:
                    self._close(triple, at, claims[0])
        stated = {_pair(claim.triple) for claim in claims}
        for move in (claim for claim in claims if claim.replaces):
            for triple in [triple for triple in self._holding if _pair(triple) not in stated]:
                self._close(triple, at, move)
        for claim in claims:
            self._open(claim, at).contested |= contested

    def _winners(self, claims: list[Stated]) -> tuple[list[Stated], bool]:
        """Settle claims about one instant: the best-supported value wins, with those stated in the same breath."""
        by_value: dict[tuple[str, str], list[Stated]] = defaultdict(list)
        for claim in claims:
            by_value[_pair(claim.triple)].append(claim)

        def strength(value: tuple[str, str]) -> tuple[object, ...]:
            backing = [c for c in by_value[value] if c.trusted] or by_value[value]  # a rumour breaks no tie
            return (
                backing[0].trusted,
                any(c.reader == STATED for c in backing),
                round(sum(c.confidence for c in backing), 6),
                value,
            )

        best = sorted(by_value[max(by_value, key=strength)], key=lambda claim: (not claim.trusted, -claim.confidence))
        statements = {(claim.memory, claim.sentence) for claim in best if claim.trusted == best[0].trusted}
        joint = [c for c in claims if (c.memory, c.sentence) in statements and c not in best]
        return best + joint, len({_pair(claim.triple) for claim in best + joint}) < len(by_value)

    def _open(self, claim: Stated, at: datetime) -> Interval:
        interval = self._latest.get(claim.triple)
        if interval is None or interval.end not in (None, at):
            interval = self._latest[claim.triple] = Interval(claim.triple, at)
            self._intervals.append(interval)
        interval.end, interval.ended_by = None, []
        interval.support.append(claim)
        self._holding.setdefault(claim.triple, []).append(claim)
        return interval

    def _close(self, triple: Triple, at: datetime, by: Stated) -> None:
        interval = self._latest[triple]
        if self._withstands(triple, by):
            interval.contested = True
            return
        del self._holding[triple]
        interval.end, interval.ended_by = at, [by]

    def _withstands(self, triple: Triple, challenge: Stated) -> bool:
        return not all(map(challenge.may_end, self._holding[triple]))

    def _is_single_valued(self, claim: Stated) -> bool:
        return self._vocabulary.get(self._vocabulary.root(claim.predicate)).one is not None


def _pair(triple: Triple) -> tuple[str, str]:
    return triple[0], triple[2]
