"""Runs a path query: breadth first, with one look-up of edges a hop."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from graphmem._core.graph import Direction, Directory, Edge, GraphView, Period
from graphmem._read.planner._describe import describe_hop, describe_period, names
from graphmem._read.planner._paraphrase import paraphrase_up_to
from graphmem._read.planner._query import Hop, Kind, PathQuery, Route
from graphmem._read.planner._selection import Crossing, by_predicate, by_time, of_hop_kind, of_kind, predicates_to_fetch
from graphmem_extractors._records import Referent
from graphmem_extractors._vocabulary import UNKNOWN_TYPE, Vocabulary

# A walk may pass far more entities than it answers with, as from a thousand services to their ten owners.
_LEAST_REACH = 5000
_EDGES_PER_ENTITY = 4
_LEAF_TYPES = frozenset({"datastore", "topic", "external"})
_DEEPEST = 100  # look-ups in one closure


class Found(NamedTuple):
    entity: Referent
    path: tuple[Edge, ...]  # from the entity asked about


@dataclass(frozen=True)
class Outcome:
    answers: tuple[Found, ...]
    truncated: bool = False
    steps: tuple[str, ...] = ()
    note: str | None = None  # why there are no answers


class _Trail(NamedTuple):
    entity: Referent
    path: tuple[Edge, ...]
    window: Period  # when all of the path holds at once


_Trails = dict[str, list[_Trail]]  # by entity key, shortest first; several only where their windows differ


def answer(query: PathQuery, graph: GraphView, directory: Directory, vocabulary: Vocabulary, cap: int) -> Outcome:
    """Up to `cap` answers, nearest first, by the first of the query's readings that has any."""
    if query.listing:
        return _list(query.listing, directory, cap)
    outcomes = []
    for route in query.routes:
        walk = _Walk(graph, vocabulary, max(_LEAST_REACH, 2 * cap))
        targets = {entity.key for entity in query.targets}
        left_out = {entity.key for entity in (*route.starts, *query.excluded)}
        found = [
            Found(trails[0].entity, trails[0].path)
            for key, trails in walk.follow(route, targets).items()
            if key not in left_out and (key in targets or not targets)
        ]
        found.sort(key=lambda one: (len(one.path), one.entity.name.casefold(), one.entity.key))
        outcome = Outcome(tuple(found[:cap]), walk.truncated or len(found) > cap, tuple(walk.steps))
        if found:
            return outcome
        outcomes.append(replace(outcome, note=_why_empty(query, route, walk.dead_end)))
    return outcomes[0]


def _list(kind: Kind, directory: Directory, cap: int) -> Outcome:
    entities = [entity for name in sorted(kind.types) for entity in directory.of_type(name, cap + 1)]
    found = [Found(entity, ()) for entity in sorted(of_kind(entities, kind), key=lambda e: (e.name.casefold(), e.key))]
    types = " or ".join(sorted(kind.types))
    note = None if found else f"No entity of type {types} is recorded."
    return Outcome(
        tuple(found[:cap]), len(entities) > cap, (f"List entities of type {types}: {len(found)} found",), note
    )


def _why_empty(query: PathQuery, route: Route, dead_end: int | None) -> str:
    hop = route.hops[-1 if dead_end is None else dead_end]
    when = f" {describe_period(hop.period)}" if hop.when in ("during", "lately") else ""
    known = f"{names(route.starts)} {'is' if len(route.starts) == 1 else 'are'} known"
    if query.targets:
        return f"{known}, but no such path to {names(query.targets)} is recorded{when}."
    if dead_end is None:
        return f"{known}, but no other entity fits the question{when}."
    return f"{known}, but the graph does not record {paraphrase_up_to(route, dead_end)}."


@dataclass
class _Walk:
    graph: GraphView
    vocabulary: Vocabulary
    reach: int
    steps: list[str] = field(default_factory=list)
    truncated: bool = False
    dead_end: int | None = None  # the hop that found nothing

    def follow(self, route: Route, targets: set[str]) -> _Trails:
        if route.shared:
            each = [self.follow(Route((start,), route.hops), targets) for start in route.starts]
            return {key: trails for key, trails in each[0].items() if all(key in other for other in each)}
        self.steps.append(f"Start at {names(route.starts)}")
        reached: _Trails = {start.key: [_Trail(start, (), Period())] for start in route.starts}
        for number, hop in enumerate(route.hops):
            before = route.hops[number - 1] if number else None
            if not (before and before.period == hop.period and before.when == hop.when == "during"):
                reached = {key: [trails[0]._replace(window=Period())] for key, trails in reached.items()}
            reached = self._hop(reached, hop, targets if number == len(route.hops) - 1 else set())
            when = f" {describe_period(hop.period)}" if hop.when == "during" else ""
            self.steps.append(f"Follow {describe_hop(hop)}{when}: {len(reached)} found")
            if not reached:
                self.dead_end = number
                break
        return reached

    def _hop(self, start: _Trails, hop: Hop, targets: set[str]) -> _Trails:
        reached: _Trails = {key: list(trails) for key, trails in start.items()} if hop.keeps_start else {}
        frontier = start
        for _ in range(_DEEPEST):
            frontier = self._advance(frontier, hop, reached, start)
            if not (hop.transitive and frontier) or not targets.isdisjoint(reached):
                break
            if hop.when != "during":  # what used to call X, and what depends on that today
                hop = replace(hop, when="during")
        else:
            self.truncated = True
        kept = self._fitting([trails[0].entity for trails in reached.values()], hop)
        if hop.within and kept:
            kept &= next((set(met) for route in hop.within if (met := self.follow(route, set()))), set())
        return {key: sorted(trails, key=lambda t: len(t.path)) for key, trails in reached.items() if key in kept}

    def _fitting(self, entities: Sequence[Referent], hop: Hop) -> set[str]:
        """The keys of those of the hop's kind. An untyped entity that has dependencies is no store and no vendor."""
        fitting = of_hop_kind(entities, hop)
        kept = {entity.key for entity in fitting}
        untyped = {entity.key: entity for entity in fitting if entity.type == UNKNOWN_TYPE}
        if len(untyped) > 1 and hop.kind and not hop.kind.loose and hop.kind.types <= _LEAF_TYPES:
            outwards = replace(hop, direction="out")
            dependencies = self._fetch(untyped, self.vocabulary.with_narrower("depends_on"), outwards, hop.period)
            return kept - {crossing.near.key for crossing in dependencies} or kept
        return kept

    def _advance(self, frontier: _Trails, hop: Hop, reached: _Trails, start: _Trails) -> _Trails:
        """Adds to `reached` what lies one edge beyond `frontier`, and returns the part of that which is new."""
        new: _Trails = {}
        crossings = sorted(self._crossings(frontier, hop), key=lambda c: len(frontier[c.near.key][0].path))
        for near, far, edge in crossings:
            if hop.transitive and len(start) == 1 and far.key in start:
                continue
            if far.key not in reached and len(reached) >= self.reach:
                self.truncated = True
                continue
            for trail in frontier[near.key]:
                window = _window(trail.window, hop, edge)
                if window and not any(_covers(other.window, window) for other in reached.get(far.key, ())):
                    longer = _Trail(far, (*trail.path, edge), window)
                    reached.setdefault(far.key, []).append(longer)
                    new.setdefault(far.key, []).append(longer)
        return new

    def _crossings(self, frontier: _Trails, hop: Hop) -> Sequence[Crossing]:
        period = hop.period if hop.when == "during" else Period()
        crossings = by_predicate(self._fetch(frontier, predicates_to_fetch(hop, self.vocabulary), hop, period), hop)
        if hop.when == "during":
            return crossings
        moment = self._change(frontier, hop, crossings) if hop.pivots else hop.period.start
        if not hop.transitive:  # "the previous database" is the last of the databases, not the last of everything
            kept = set(of_hop_kind([crossing.far for crossing in crossings], hop))
            crossings = [crossing for crossing in crossings if crossing.far in kept]
        return by_time(crossings, hop, moment) if moment else []

    def _change(self, frontier: _Trails, hop: Hop, crossings: Sequence[Crossing]) -> datetime | None:
        """When the pivot arrived, or for "after" left. It may be related in another way: "before it moved to Y"."""
        pivots = {pivot.key for pivot in hop.pivots}
        if edges := [c.edge for c in crossings if c.far.key in pivots]:
            latest = max(edges, key=lambda edge: edge.valid_from)
            return latest.valid_from if hop.when != "after" else latest.valid_to
        any_way = self._fetch(frontier, None, replace(hop, direction="both"), Period())
        return max((c.edge.valid_from for c in any_way if c.far.key in pivots), default=None)

    def _fetch(
        self, frontier: Mapping[str, object], predicates: Sequence[str] | None, hop: Hop, period: Period
    ) -> list[Crossing]:
        limit = self.reach * _EDGES_PER_ENTITY
        directions: tuple[Direction, ...] = ("out", "in") if hop.direction == "both" else (hop.direction,)
        crossings = []
        for direction in directions:
            edges = self.graph.edges(sorted(frontier), predicates, direction, period, limit + 1)
            self.truncated |= len(edges) > limit
            for edge in edges:
                near, far = (edge.subject, edge.object) if direction == "out" else (edge.object, edge.subject)
                crossings.append(Crossing(near, far, edge))
        return sorted(crossings, key=lambda c: (c.near.key, c.far.key, c.edge.predicate, c.edge.valid_from))


def _window(so_far: Period, hop: Hop, edge: Edge) -> Period | None:
    """When the path still holds with `edge` added; None if never."""
    if hop.when != "during":
        return so_far
    start = max(moment for moment in (so_far.start, hop.period.start, edge.valid_from) if moment)
    end = min((moment for moment in (so_far.end, hop.period.end, edge.valid_to) if moment), default=None)
    return Period(start, end) if end is None or start < end else None


def _covers(outer: Period, inner: Period) -> bool:
    begins_by = outer.start is None or (inner.start is not None and outer.start <= inner.start)
    return begins_by and (outer.end is None or (inner.end is not None and inner.end <= outer.end))
