"""Spreads through the links between entities and memories, from the question's entities and from the best hits."""

import math
from collections import defaultdict
from collections.abc import Sequence

from graphmem._read.search._links import (
    HUB,
    Hop,
    Link,
    Start,
    hops_from,
    link_signals,
    link_strength,
    name_terms,
    start_weights,
    strongest,
)
from graphmem._read.search._pool import Pool
from graphmem._read.search._query import Query
from graphmem._read.search._weights import Signals, Strengths, best_first
from graphmem._read.view import View
from graphmem._text.terms import terms_of
from graphmem_extractors._records import Referent

_SHOWN = 0.05  # a link that adds less did not bring a hit here, and is no path to it
_NAMES_FOLLOWED = 40  # from one memory
_REACHED = 20  # new candidates from the question's entities, and again from the hits


class Spread:
    def __init__(self, query: Query, pool: Pool, view: View) -> None:
        self._terms = frozenset(terms_of(query.text))
        self._pool = pool
        self._view = view
        self._mentioning: dict[str, list[int]] = {}
        self.named: dict[int, Link] = {}  # the memories that mention an entity of the question
        self.hops: dict[int, Hop] = {}

    def from_question(self, entities: Sequence[Referent]) -> Signals:
        for entity in entities[:_NAMES_FOLLOWED]:
            numbers = self._memories_of(entity.key)
            for number in numbers if len(numbers) < HUB else ():
                strength, name = self.named.get(number, Link(0.0, entity.name))
                self.named[number] = Link(strength + 1 / math.sqrt(len(numbers)), name)
        strengths = {number: min(1.0, link.strength) for number, link in self.named.items()}
        self._pool.add(best_first(strengths, _REACHED))
        return {"named": {number: each for number, each in strengths.items() if number in self._pool.candidates}}

    def from_hits(self, scores: Strengths) -> Signals:
        weights = start_weights(self._pool.candidates, scores, self._terms)
        starts = [self._start(number, weight) for number, weight in weights.items()]
        hops = strongest(self._follow(starts))
        self.hops = {number: hop for number, hop in hops.items() if hop.gain >= _SHOWN}
        return link_signals(starts, hops.values())

    def _start(self, number: int, weight: float) -> Start:
        candidate = self._pool.candidates[number]
        mentions = self._view.session.search.names_in(number)
        if len(mentions) > _NAMES_FOLLOWED:
            mentions = [(key, name) for key, name in mentions if name in candidate.excerpt][:_NAMES_FOLLOWED]
        # The question's own names lead to what search has found already.
        new = {key: name for key, name in mentions if not self._terms.issuperset(terms_of(name))}
        shared: dict[int, Link] = {}
        for key, name in new.items():
            numbers = self._memories_of(key)
            link = Link(link_strength(len(numbers)), name)
            shared |= {n: link for n in numbers if link.strength and (n not in shared or shared[n] < link)}
        return Start(
            number=number,
            weight=weight,
            covered=frozenset(candidate.matches),
            names=name_terms(f"{candidate.row.title or ''} {candidate.excerpt}", new.values()) - self._terms,
            shared=shared,
        )

    def _follow(self, starts: Sequence[Start]) -> list[Hop]:
        promise: dict[int, float] = defaultdict(float)
        for start in starts:
            for number, link in start.shared.items():
                promise[number] += start.weight * link.strength
            for number, match in self._pool.titled(start.names).items():
                promise[number] += start.weight * match
        self._pool.add(best_first({n: p for n, p in promise.items() if n not in self._pool.candidates}, _REACHED))
        return [hop for start in starts for hop in hops_from(start, self._pool.candidates)]

    def _memories_of(self, key: str) -> list[int]:
        if key not in self._mentioning:
            self._mentioning[key] = self._view.session.search.mentioning(key, self._view.selection, HUB)
        return self._mentioning[key]
