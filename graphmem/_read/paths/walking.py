"""Follows a route: breadth first, with one look-up of edges a hop."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from graphmem._facts.edges import Direction, Edge, Period
from graphmem._read.paths.selection import Crossing, by_predicate, by_time, of_type, predicates_to_fetch
from graphmem._read.view import View
from graphmem.types import Step
from graphmem_extractors._records import Referent

_EDGES_PER_ENTITY = 4
_DEEPEST = 1_000  # look-ups in one closure


class Trail(NamedTuple):
    entity: Referent
    path: tuple[Edge, ...]
    window: Period  # when all of the path holds at once


Trails = dict[str, list[Trail]]  # by entity key, shortest first; several only where their windows differ


@dataclass
class Walk:
    view: View
    present: datetime
    period: Period  # in which a step's facts hold, unless it has a time of its own
    reach: int
    log: list[str] = field(default_factory=list)
    truncated: bool = False
    dead_end: int | None = None  # the step that found nothing
    taken_loosely: bool = False  # plain dependencies stood in for a narrower kind
    passed_over: set[str] = field(default_factory=set)  # or were left out beside it

    def follow(self, starts: Sequence[Referent], steps: Sequence[Step], targets: Collection[str] = ()) -> Trails:
        self.log.append(f"Start at {', '.join(start.name for start in starts[:5])}")
        reached: Trails = {start.key: [Trail(start, (), Period())] for start in starts}
        for number, step in enumerate(steps):
            if step.when or steps[number - 1].when:
                reached = {key: [trails[0]._replace(window=Period())] for key, trails in reached.items()}
            reached = self._step(reached, step, targets if number == len(steps) - 1 else ())
            way = {"out": "forwards", "in": "backwards"}.get(
                step.direction, "either way"
            ) + ", repeatedly" * step.repeat
            self.log.append(f"Follow {' or '.join(step.predicates) or 'any fact'} {way}: {len(reached)} found")
            if not reached:
                self.dead_end = number
                break
        return reached

    def crossings(self, keys: Collection[str], step: Step) -> Sequence[Crossing]:
        period = self._period_of(step)
        exact, loose = by_predicate(self._fetch(keys, step, period or Period()), step)
        self.taken_loosely |= bool(loose and not exact)
        self.passed_over |= {crossing.far.name for crossing in loose if exact}
        crossings = exact or loose
        if period:
            return crossings
        pivots = {each.key for each in self.view.directory.named(step.relative_to)} if step.relative_to else set()
        moment = self._change(keys, step, crossings, pivots) if pivots else self.present
        if not step.repeat:  # "the previous database" is the last of the databases, not the last of everything
            kept = set(of_type([crossing.far for crossing in crossings], step))
            crossings = [crossing for crossing in crossings if crossing.far in kept]
        return by_time(crossings, step.when or "", moment, pivots) if moment else []

    def _period_of(self, step: Step) -> Period | None:
        """None where the step picks from the whole history."""
        now = Period.instant(self.present)
        return {None: self.period, "now": now, "ever": Period(None, now.end)}.get(step.when)

    def _step(self, start: Trails, step: Step, targets: Collection[str]) -> Trails:
        reached: Trails = {}
        frontier = start
        for _ in range(_DEEPEST):
            frontier = self._advance(frontier, step, reached, start)
            if not (step.repeat and frontier) or (targets and all(key in reached for key in targets)):
                break
            if not self._period_of(step):  # what used to call X, and what depends on that today
                step = replace(step, when="now")
        else:
            self.truncated = True
        kept = {entity.key for entity in of_type([trails[0].entity for trails in reached.values()], step)}
        return {key: sorted(trails, key=lambda t: len(t.path)) for key, trails in reached.items() if key in kept}

    def _advance(self, frontier: Trails, step: Step, reached: Trails, start: Trails) -> Trails:
        """Adds to `reached` what lies one edge beyond `frontier`, and returns the part of that which is new."""
        new: Trails = {}
        period = self._period_of(step)
        for near, far, edge in sorted(self.crossings(frontier, step), key=lambda c: len(frontier[c.near.key][0].path)):
            if step.repeat and len(start) == 1 and far.key in start:
                continue
            if far.key not in reached and len(reached) >= self.reach:
                self.truncated = True
                continue
            for trail in frontier[near.key]:
                window = _window(trail.window, period, edge) if period else trail.window
                if window and not any(_covers(other.window, window) for other in reached.get(far.key, ())):
                    longer = Trail(far, (*trail.path, edge), window)
                    reached.setdefault(far.key, []).append(longer)
                    new.setdefault(far.key, []).append(longer)
        return new

    def _change(
        self, keys: Collection[str], step: Step, crossings: Sequence[Crossing], pivots: set[str]
    ) -> datetime | None:
        """When the pivot arrived, or for "after" left. It may be related in another way: "before it moved to Y"."""
        if edges := [c.edge for c in crossings if c.far.key in pivots]:
            latest = max(edges, key=lambda edge: edge.valid_from)
            return latest.valid_from if step.when != "after" else latest.valid_to
        any_way = self._fetch(keys, Step(direction="both"), Period())
        return max((c.edge.valid_from for c in any_way if c.far.key in pivots), default=None)

    def _fetch(self, keys: Collection[str], step: Step, period: Period) -> list[Crossing]:
        limit, predicates = self.reach * _EDGES_PER_ENTITY, predicates_to_fetch(step, self.view.vocabulary)
        both: tuple[Direction, ...] = ("out", "in")
        crossings = []
        for direction in (way for way in both if step.direction in (way, "both")):
            edges = self.view.edges(sorted(keys), predicates, direction, period, limit + 1)
            self.truncated |= len(edges) > limit
            for edge in edges:
                near, far = (edge.subject, edge.object) if direction == "out" else (edge.object, edge.subject)
                crossings.append(Crossing(near, far, edge))
        return sorted(crossings, key=lambda c: (c.near.key, c.far.key, c.edge.predicate, c.edge.valid_from))


def _window(so_far: Period, period: Period, edge: Edge) -> Period | None:
    """When the path still holds with `edge` added; None if never."""
    start = max(moment for moment in (so_far.start, period.start, edge.valid_from) if moment)
    end = min((moment for moment in (so_far.end, period.end, edge.valid_to) if moment), default=None)
    return Period(start, end) if end is None or start < end else None


def _covers(outer: Period, inner: Period) -> bool:
    begins_by = outer.start is None or (inner.start is not None and outer.start <= inner.start)
    return begins_by and (outer.end is None or (inner.end is not None and inner.end <= outer.end))
