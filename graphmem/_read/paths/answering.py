"""Checks a path query, finds its names, and turns its walks into answers or into the reason for having none."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from graphmem._facts.edges import Edge, Period
from graphmem._planning.encoding import WHENS
from graphmem._planning.wording import is_connection, listed, period_of, phrase_for
from graphmem._read.attributes import attributes_of, has_all
from graphmem._read.paths.selection import Crossing, predicates_to_fetch
from graphmem._read.paths.walking import Trails, Walk
from graphmem._read.view import View
from graphmem._running.tracing import span
from graphmem._wire import limits
from graphmem._wire.times import checked_time
from graphmem.errors import InvalidArgumentError
from graphmem.types import PathQuery, Route, Step
from graphmem_extractors._records import Referent

# A walk may pass far more entities than it answers with, as from a thousand services to their ten owners.
_REACH = 5 * limits.ANSWERS
_PROBED = 50
_MOST_ROUTES = 8
_NAMED_IN_NOTE = 5


class Found(NamedTuple):
    entity: Referent
    path: tuple[Edge, ...]  # from the entity asked about


@dataclass(frozen=True, kw_only=True)
class Outcome:
    answers: tuple[Found, ...] = ()
    count: int | None = None
    verdict: str | None = None
    truncated: bool = False
    steps: tuple[str, ...] = ()
    note: str | None = None
    unknown: tuple[str, ...] = ()
    starts: tuple[Referent, ...] = ()


@span("traverse")
def answer(query: PathQuery, view: View, present: datetime) -> Outcome:
    """The answers come nearest first."""
    _check(query)
    steps = [step for route in query.routes for step in route.steps]
    names = [*(name for route in query.routes for name in route.start), *query.targets]
    names += [step.relative_to for step in steps if step.relative_to]
    if unknown := tuple(dict.fromkeys(name for name in names if not view.directory.named(name))):
        return Outcome(unknown=unknown)
    period = Period(checked_time(query.since, "since"), checked_time(query.until, "until"))
    walk = Walk(view, present, period if any(period) else Period.instant(present), _REACH)
    starts = [[_sense(name, route.start_type, view) for name in route.start] for route in query.routes]
    found = _reached(query, starts, walk) if query.routes else _listed(query, walk)
    left_out = {entity.key for name in query.excluding for entity in view.directory.named(name)}
    found = [each for each in found if each.entity.key not in left_out]
    if query.where:
        held = attributes_of([each.entity for each in found], view)
        found = [each for each, own in zip(found, held, strict=True) if has_all(own, query.where)]
    found.sort(key=lambda one: (len(one.path), one.entity.name.casefold(), one.entity.key))
    outcome = Outcome(
        answers=tuple(found[: limits.ANSWERS]),
        count=len(found) if query.counts else None,
        truncated=walk.truncated or len(found) > limits.ANSWERS,
        steps=tuple(walk.log),
        note=_caveat(walk) if found else _why_empty(query, walk),
        starts=tuple(start for each in starts for start in each),
    )
    return _judged(outcome, query, found, walk) if query.targets else outcome


def reaches_anything(route: Route, view: View) -> bool:
    """At any time, so that it favours no period."""
    starts = [_sense(name, route.start_type, view) for name in route.start]
    steps = [replace(step, when=None) for step in route.steps]
    side, first = "subject" if steps[0].direction == "out" else "object", predicates_to_fetch(steps[0], view.vocabulary)
    begins = any(view.session.facts.has_any(start.key, side, first or ()) for start in starts)
    if not begins or len(steps) == 1:  # the ledger answers this in a fraction of the graph's time
        return begins
    reached = Walk(view, view.now, Period(), _PROBED).follow(starts, steps, ())
    return bool(reached.keys() - {start.key for start in starts})


def _check(query: PathQuery) -> None:
    if bool(query.routes) == bool(query.type) or (query.lacking and query.routes) or (query.targets and query.type):
        raise InvalidArgumentError(
            "A path query takes either routes, or a type and perhaps `lacking`. Give one of them."
        )
    limits.at_most(len(query.routes), _MOST_ROUTES, "The number of routes")
    for route in query.routes:
        limits.within(len(route.start), 1, limits.TAGS, "The number of names that a route starts from")
        limits.within(len(route.steps), 1, limits.HOPS, "The number of steps in a route")
    for step in filter(None, (query.lacking, *(step for route in query.routes for step in route.steps))):
        if step.direction not in ("out", "in", "both"):
            raise InvalidArgumentError("A step's direction must be out, in or both.")
        if step.when not in (("before", "after") if step.relative_to else (None, *WHENS)):
            raise InvalidArgumentError(
                f"A step's `when` must be one of {', '.join(WHENS)}; or before or after, with `relative_to`."
            )


def _sense(name: str, kind: str | None, view: View) -> Referent:
    senses = view.directory.named(name)
    return next((each for each in senses if each.type == kind), senses[0])


def _reached(query: PathQuery, starts: Sequence[Sequence[Referent]], walk: Walk) -> list[Found]:
    targets = {walk.view.directory.named(name)[0].key for name in query.targets}
    first, *rest = (walk.follow(own, route.steps, targets) for own, route in zip(starts, query.routes, strict=True))
    asked_about = {start.key for own in starts for start in own}
    return [
        Found(trails[0].entity, _cited(key, first, rest))
        for key, trails in first.items()
        if key not in asked_about and all(key in other for other in rest)
    ]


def _cited(key: str, first: Trails, rest: Sequence[Trails]) -> tuple[Edge, ...]:
    """Each further route is cited too, from the answer back to its start."""
    return *first[key][0].path, *(edge for other in rest for edge in reversed(other[key][0].path))


def _listed(query: PathQuery, walk: Walk) -> list[Found]:
    entities = walk.view.entities_of(query.type or "", _REACH + 1)
    walk.truncated |= len(entities) > _REACH
    having = {c.near.key for c in _trusted([e.key for e in entities], query.lacking, walk)} if query.lacking else set()
    walk.log.append(f"List entities of type {query.type}: {len(entities)} found")
    return [Found(entity, ()) for entity in entities if entity.key not in having]


def _judged(outcome: Outcome, query: PathQuery, found: Sequence[Found], walk: Walk) -> Outcome:
    """ "No" needs a fact that rules it out. Mere silence is "not recorded"."""
    wanted = [{entity.key for entity in walk.view.directory.named(name)} for name in query.targets]
    met = [next((each for each in found if each.entity.key in keys), None) for keys in wanted]
    if all(met):
        return replace(outcome, answers=tuple(filter(None, met)), verdict="yes")
    missing = [name for name, each in zip(query.targets, met, strict=True) if each is None]
    route, vocabulary = query.routes[0], walk.view.vocabulary
    if is_connection(query):
        note = f"No path from {listed(route.start)} to {listed(missing)} is recorded{period_of(query)}."
        return replace(outcome, answers=(), verdict="not recorded", note=note)
    why = _ruled_out(route, outcome.starts, missing, walk)
    silence = f"The graph does not record {listed(missing)} among {phrase_for(route, vocabulary)}{period_of(query)}."
    return replace(outcome, answers=(), verdict="no" if why else "not recorded", note=why or silence)


def _ruled_out(route: Route, starts: Sequence[Referent], missing: Sequence[str], walk: Walk) -> str | None:
    step, vocabulary = route.steps[0], walk.view.vocabulary
    if len(route.steps) > 1 or len(step.predicates) != 1 or step.when:
        return None
    keys = {entity.key for name in missing for entity in walk.view.directory.named(name)}
    if one := vocabulary.get(vocabulary.root(step.predicates[0])).one:
        is_far_side = (one == "subject") == (step.direction == "in")
        backwards = Step(predicates=step.predicates, direction="in" if step.direction == "out" else "out")
        near, way = ({each.key for each in starts}, replace(step, repeat=False)) if is_far_side else (keys, backwards)
        holders = [crossing.far for crossing in _trusted(near, way, walk)]
        if holders:
            held = route if is_far_side else Route(start=missing, steps=(backwards,))
            names = listed([each.name for each in holders[:_NAMED_IN_NOTE]])
            return f"For {phrase_for(held, vocabulary)}, the graph has {names}."
    former = _trusted([start.key for start in starts], replace(step, repeat=False, when="former"), walk)
    ends = [c.edge.valid_to for c in former if c.far.key in keys and c.edge.valid_to]
    return f"That ended on {max(ends):%Y-%m-%d}." if ends and max(ends) <= (walk.period.start or max(ends)) else None


def _trusted(keys: Collection[str], step: Step, walk: Walk) -> list[Crossing]:
    """For a fact that takes an answer away, and so has no path in which to show its trust."""
    crossings = walk.crossings(keys, step)
    trusted = walk.view.session.facts.trusted_among({crossing.edge.fact_id for crossing in crossings})
    return [crossing for crossing in crossings if crossing.edge.fact_id in trusted]


def _caveat(walk: Walk) -> str | None:
    if walk.taken_loosely:
        return "The graph records these dependencies, but not whether they read or write."
    if walk.passed_over:
        names = listed(sorted(walk.passed_over)[:_NAMED_IN_NOTE])
        return f"Left out, as the graph records a dependency but not whether it reads or writes: {names}."
    return None


def _why_empty(query: PathQuery, walk: Walk) -> str:
    if not query.routes:
        return f"No such {query.type} is recorded."
    route = query.routes[0]
    known = f"{listed(route.start)} {'is' if len(route.start) == 1 else 'are'} known"
    if walk.dead_end is None or len(query.routes) > 1:
        return f"{known}, but no other entity fits the question{period_of(query)}."
    partial = replace(route, steps=route.steps[: walk.dead_end + 1])
    return f"{known}, but the graph does not record {phrase_for(partial, walk.view.vocabulary)}{period_of(query)}."
