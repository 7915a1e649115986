"""Chooses among the edges of one step: by predicate, by time, and by the type of what they reach."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from graphmem._facts.edges import Edge
from graphmem.types import Step
from graphmem_extractors._records import Referent
from graphmem_extractors._vocabulary import SYSTEM_TYPES, UNKNOWN_TYPE, Vocabulary

# Writers use these pairs for each other: a service "reads" a topic as readily as it "consumes" it.
_KIN = {
    "reads_from": "consumes_from",
    "consumes_from": "reads_from",
    "writes_to": "publishes_to",
    "publishes_to": "writes_to",
}
# The old and the new side of one change are often reported a few days apart.
_SAME_CHANGE = timedelta(days=7)


class Crossing(NamedTuple):
    """An edge, in the direction that it is walked."""

    near: Referent
    far: Referent
    edge: Edge


def predicates_to_fetch(step: Step, vocabulary: Vocabulary) -> tuple[str, ...] | None:
    """For a kind of dependency that is all kinds, since the graph may have recorded it less exactly."""
    asked = ("depends_on" if name in (*_KIN, "calls") else name for name in step.predicates)
    return tuple(dict.fromkeys(name for each in asked for name in vocabulary.with_narrower(each))) or None


def by_predicate(crossings: Sequence[Crossing], step: Step) -> tuple[Sequence[Crossing], list[Crossing]]:
    """For "writes to": the writes, and apart from them the dependencies of which the graph does not know the way."""
    if not step.predicates or not all(name in _KIN for name in step.predicates):
        return crossings, []  # people say "calls" of any dependency
    wanted = {*step.predicates, *(_KIN[name] for name in step.predicates)}
    flowing = {(c.near.key, c.far.key) for c in crossings if c.edge.predicate in _KIN}
    plain = [c for c in crossings if (c.near.key, c.far.key) not in flowing]
    to_stores = [c for c in plain if c.edge.object.type in ("datastore", "topic", UNKNOWN_TYPE)]
    return [c for c in crossings if c.edge.predicate in wanted], to_stores or plain


def by_time(crossings: Sequence[Crossing], when: str, moment: datetime, pivots: Collection[str]) -> list[Crossing]:
    """Picks from each entity's whole history. `moment` is the present, or for "before" and "after" the change."""
    histories = defaultdict(list)
    for crossing in (each for each in crossings if each.far.key not in pivots):
        histories[crossing.near.key].append(crossing)
    return [crossing for history in histories.values() for crossing in _picked(history, when, moment)]


def _picked(history: Sequence[Crossing], when: str, moment: datetime) -> list[Crossing]:
    current = [
        c for c in history if c.edge.valid_from <= moment and (c.edge.valid_to is None or moment < c.edge.valid_to)
    ]
    staying = {c.far.key for c in current}
    ended = [c for c in history if c.edge.valid_to and c.edge.valid_to <= moment and c.far.key not in staying]
    last_end = max((c.edge.valid_to for c in ended if c.edge.valid_to), default=None)
    previous = [c for c in ended if c.edge.valid_to == last_end]
    match when:
        case "previous":
            return previous
        case "former":
            return ended
        case "first":
            return _earliest(history)
        case "next":
            return [c for c in history if c.edge.valid_from > moment]
        case "before":
            held = [c for c in history if c.edge.valid_from < moment and (c.edge.valid_to or moment) >= moment]
            return [c for c in held if c.edge.valid_to and c.edge.valid_to <= moment + _SAME_CHANGE] or previous
        case _:
            return _earliest([c for c in history if c.edge.valid_from >= moment - _SAME_CHANGE])


def _earliest(crossings: Sequence[Crossing]) -> list[Crossing]:
    first = min((c.edge.valid_from for c in crossings), default=None)
    return [c for c in crossings if c.edge.valid_from == first]


def of_type(entities: Sequence[Referent], step: Step) -> Sequence[Referent]:
    """An entity of no known type passes unless others are known to fit. Whatever something runs on is a host."""
    if step.type is None or (tuple(step.predicates), step.direction, step.type) == (("runs_on",), "out", "host"):
        return entities
    untyped = [entity for entity in entities if entity.type == UNKNOWN_TYPE]
    fitting = [entity for entity in entities if entity.type == step.type]
    if step.type == "service":  # the word is also used for any system at all
        return [*fitting, *untyped] or [entity for entity in entities if entity.type in SYSTEM_TYPES]
    return fitting or ([] if step.type in ("person", "team") and tuple(step.predicates) != ("owns",) else untyped)
