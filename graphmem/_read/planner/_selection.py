"""Chooses among the edges of one hop: by predicate, by time, and by the type of what they reach."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from graphmem._core.graph import Edge
from graphmem._read.planner._query import Hop, Kind
from graphmem_extractors._records import Referent
from graphmem_extractors._vocabulary import SYSTEM_TYPES, UNKNOWN_TYPE, Vocabulary

# Writers use these pairs for each other: a service "reads" a topic as readily as it "consumes" it.
_KIN = {
    "reads_from": "consumes_from",
    "consumes_from": "reads_from",
    "writes_to": "publishes_to",
    "publishes_to": "writes_to",
}
_OBJECT_TYPES = {
    "reads_from": SYSTEM_TYPES,
    "writes_to": {"datastore", "topic", "external"},
    "publishes_to": {"topic"},
    "consumes_from": {"topic"},
}
# What a hop usually reaches, and the other types that it may really reach. Any further type is a mistake.
_IMPLIED = {
    ("owns", "in"): ("team", ("person",)),
    ("runs_on", "out"): ("host", ()),
    ("member_of", "out"): ("team", ()),
    ("member_of", "in"): ("person", ("team",)),
    ("depends_on", "in"): ("service", ("datastore", "topic", "team", "person")),
    ("runs_on", "in"): ("service", ("datastore", "topic")),
}
# The old and the new side of one change are often reported a few days apart.
_SAME_CHANGE = timedelta(days=7)


class Crossing(NamedTuple):
    """An edge, in the direction that it is walked."""

    near: Referent
    far: Referent
    edge: Edge


def predicates_to_fetch(hop: Hop, vocabulary: Vocabulary) -> tuple[str, ...] | None:
    """For a kind of dependency that is all kinds, since the graph may have recorded it less exactly."""
    asked = ("depends_on" if vocabulary.root(p) == "depends_on" and _is_built_in(p) else p for p in hop.predicates)
    return tuple(dict.fromkeys(name for p in asked for name in vocabulary.with_narrower(p))) or None


def _is_built_in(predicate: str) -> bool:
    return predicate in _KIN or predicate == "calls"


def by_predicate(crossings: Sequence[Crossing], hop: Hop) -> Sequence[Crossing]:
    """For "writes to": the writes, and the dependencies that nothing shows to go the other way."""
    if not hop.predicates or not all(predicate in _KIN for predicate in hop.predicates):
        return crossings  # people say "calls" of any dependency
    wanted = {*hop.predicates, *(_KIN[p] for p in hop.predicates)}
    exact = [c for c in crossings if c.edge.predicate in wanted]
    flowing = {(c.near.key, c.far.key) for c in crossings if c.edge.predicate in _KIN}
    plain = [c for c in crossings if (c.near.key, c.far.key) not in flowing]
    if hop.direction == "in" or (hop.kind and not hop.kind.loose) or wanted == set(_KIN):
        return [*exact, *plain]
    types = {UNKNOWN_TYPE, *(entity_type for p in hop.predicates for entity_type in _OBJECT_TYPES[p])}
    likely = [c for c in plain if c.edge.object.type in types and c.edge.predicate == "depends_on"]
    return [*exact, *likely] or plain


def by_time(crossings: Sequence[Crossing], hop: Hop, moment: datetime) -> list[Crossing]:
    """Picks from each entity's whole history. `moment` is the present, or for "before" and "after" the change."""
    histories = defaultdict(list)
    for crossing in crossings:
        histories[crossing.near.key].append(crossing)
    return [crossing for history in histories.values() for crossing in _picked(history, hop, moment)]


def _picked(history: Sequence[Crossing], hop: Hop, moment: datetime) -> list[Crossing]:
    current = [c for c in history if _holds(c.edge, moment)]
    staying = {c.far.key for c in current}
    ended = [c for c in history if c.edge.valid_to and c.edge.valid_to <= moment and c.far.key not in staying]
    last_end = max((c.edge.valid_to for c in ended if c.edge.valid_to), default=None)
    previous = [c for c in ended if c.edge.valid_to == last_end]
    match hop.when:
        case "lately":
            return current or previous
        case "previous":
            return previous
        case "former":
            return ended
        case "first":
            return _earliest(history)
        case "upcoming":
            return [c for c in history if c.edge.valid_from > moment]
        case "before" | "replaced":
            others = [c for c in history if c.far not in hop.pivots and c.edge.valid_from < moment]
            held = [c for c in others if c.edge.valid_to is None or c.edge.valid_to >= moment]
            replaced = [c for c in held if c.edge.valid_to and c.edge.valid_to <= moment + _SAME_CHANGE]
            if hop.when == "replaced":
                return [c for c in replaced if c.far.key not in staying]
            asks_for_one = hop.kind is not None and bool(hop.kind.types) and not hop.kind.plural
            return (replaced if asks_for_one and replaced else held) or previous
        case _:
            later = [c for c in history if c.far not in hop.pivots and c.edge.valid_from >= moment - _SAME_CHANGE]
            return _earliest(later) or current


def _holds(edge: Edge, moment: datetime) -> bool:
    return edge.valid_from <= moment and (edge.valid_to is None or moment < edge.valid_to)


def _earliest(crossings: Sequence[Crossing]) -> list[Crossing]:
    first = min((c.edge.valid_from for c in crossings), default=None)
    return [c for c in crossings if c.edge.valid_from == first]


def of_kind(entities: Sequence[Referent], kind: Kind | None) -> Sequence[Referent]:
    """Those of the kind. An entity of no known type passes unless others are known to fit."""
    if kind is None or kind.loose:
        return entities
    untyped = [entity for entity in entities if entity.type in (UNKNOWN_TYPE, "")]
    fitting = [entity for entity in entities if entity.type in kind.types]
    if "service" in kind.types:  # the word is also used for any system at all
        return [*fitting, *untyped] or [entity for entity in entities if entity.type in SYSTEM_TYPES]
    named = [entity for entity in entities if kind.hint and kind.hint in entity.name.lower()]
    return named or fitting or untyped


def of_hop_kind(entities: Sequence[Referent], hop: Hop) -> Sequence[Referent]:
    """Like `of_kind`, but the facts outrank a recorded type: whatever something runs on is a host."""
    kind = hop.kind
    if kind is None or kind.loose or hop.keeps_start or not hop.predicates:
        return of_kind(entities, kind)
    predicate = "depends_on" if _is_built_in(hop.predicates[0]) else hop.predicates[0]
    implied, others = _IMPLIED.get((predicate, hop.direction), ("", ()))
    if implied not in kind.types:
        return of_kind(entities, kind)
    return [e for e in entities if e.type in kind.types or e.type not in others] or of_kind(entities, kind)
