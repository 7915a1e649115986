"""Scores the memories that are one shared name away from a good hit."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from graphmem._read.search._candidates import Candidate, Candidates, title_match
from graphmem._read.search._weights import WEIGHTS, Signals, Strengths, best_first
from graphmem._text.terms import terms_of

HUB = 100  # an entity that this many memories mention links none of them
_STARTS = 5
_FALL_OFF = 0.25  # a hit this far behind the best spreads with about a third of its weight
_LEAST_WEIGHT = 0.15
_LOOK_ALIKE = 0.8  # what a link loses when its two ends mean the same
_MARGIN = 0.01
_CAPITALISED = re.compile(r"\b[^\W\d_a-z][\w'’-]*")


class Link(NamedTuple):
    strength: float
    name: str


@dataclass(frozen=True, kw_only=True)
class Start:
    """A memory to spread from."""

    number: int
    weight: float
    covered: frozenset[str]  # the question's terms that it holds
    names: frozenset[str]  # the terms of the names in it that the question lacks
    shared: Mapping[int, Link]  # the memories that mention one of its entities


@dataclass(frozen=True, kw_only=True)
class Hop:
    start: Start
    number: int
    name: str  # that links the two
    strengths: Mapping[str, float]
    gain: float  # what those add to its score


def start_weights(candidates: Candidates, scores: Strengths, terms: frozenset[str]) -> dict[int, float]:
    """The best hits, each with its weight. A question that compares two subjects spreads fully from both."""
    weights: dict[int, float] = {}
    best = best_first(scores, _STARTS)
    unclaimed = terms  # by the title of a better hit
    for number in best:
        title = candidates[number].title
        weight = max(math.exp((scores[number] - scores[best[0]]) / _FALL_OFF), title_match(title, unclaimed) ** 2)
        unclaimed = unclaimed.difference(title)
        if weight >= _LEAST_WEIGHT and not any(_are_one_page(candidates[number], candidates[n]) for n in weights):
            weights[number] = weight
    return weights


def link_strength(memories: int) -> float:
    """1 for an entity that only two memories mention, falling to 0 for a hub."""
    return max(0.0, 1 - math.log(max(1, memories - 1)) / math.log(HUB - 1))


def name_terms(text: str, spellings: Iterable[str]) -> frozenset[str]:
    """Capitalised words count as names too, so links to titles do not depend on extraction."""
    return frozenset(terms_of(" ".join([*_CAPITALISED.findall(text), *spellings])))


def hops_from(start: Start, candidates: Candidates) -> list[Hop]:
    """A link counts most when its far end holds the part of the question that the start does not."""
    origin = candidates[start.number]
    rest = {n: _uncovered(c, start.covered) for n, c in candidates.items() if not start.covered.issuperset(c.matches)}
    best = max(rest.values(), default=1.0)
    hops = []
    for number, candidate in candidates.items():
        link = start.shared.get(number)
        titled = title_match(candidate.title, start.names) if not start.names.isdisjoint(candidate.title) else 0.0
        if not (link or titled) or number == start.number or _are_one_page(origin, candidate):
            continue
        shared = link.strength if link else 0.0
        # A name shared with a look-alike is no news: what a question lacks is in a text about something else.
        weight = start.weight * (1 - _LOOK_ALIKE * max(0.0, float(origin.vector.dot(candidate.vector))))
        completes = weight * max(shared, titled) * rest.get(number, 0.0) / best
        strengths = {"shared_name": weight * shared, "linked_title": weight * titled, "completes": completes}
        name = link.name if link and shared >= titled else candidate.row.title or ""
        gain = sum(WEIGHTS[signal] * strength for signal, strength in strengths.items())
        hops.append(Hop(start=start, number=number, name=name, strengths=strengths, gain=gain))
    return hops


def strongest(hops: Iterable[Hop]) -> dict[int, Hop]:
    """The best way to each memory. Ways do not add up, or a cluster of like memories would lift itself."""
    return {hop.number: hop for hop in sorted(hops, key=lambda hop: hop.gain)}


def link_signals(starts: Sequence[Start], hops: Iterable[Hop]) -> Signals:
    signals: dict[str, dict[int, float]] = defaultdict(dict)
    leads_to: dict[int, float] = defaultdict(float)
    for hop in hops:
        leads_to[hop.start.number] = max(leads_to[hop.start.number], hop.gain)
        for name, strength in hop.strengths.items():
            signals[name][hop.number] = strength
    return {**signals, "start": {start.number: start.weight + leads_to[start.number] for start in starts}}


def lead(own: Strengths, linked: Strengths) -> Strengths:
    """What the best match by its `own` score needs to stay first. Links fill the places after it."""
    best = max(linked.values(), default=0.0)
    return {number: best - linked[number] + _MARGIN for number in best_first(own, 1) if linked[number] < best}


def _uncovered(candidate: Candidate, covered: frozenset[str]) -> float:
    return sum(match for term, match in candidate.matches.items() if term not in covered)


def _are_one_page(a: Candidate, b: Candidate) -> bool:
    return a.row.document is not None and a.row.document == b.row.document
