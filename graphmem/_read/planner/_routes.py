"""Turns links into hops, using the types of entities to choose between senses and to fill in unspoken steps.

Types come from extraction and may be wrong, so they only put the readings in order. The graph's edges decide.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from graphmem._core.graph import Period
from graphmem._read.planner._links import Link
from graphmem._read.planner._query import OUTAGE_PREDICATES, Hop, Kind
from graphmem._read.planner._schema import (
    ANY,
    BRIDGES,
    ENDS,
    HOST,
    HOSTS,
    ORGANISATION,
    OWNED,
    OWNER,
    PERSON,
    PLACE,
    SERVICE,
    STORES,
    TEAM,
    TEAMS,
    Types,
)
from graphmem._read.planner._terms import EXPOSURE, GUESSES, IMPACT, PEERS, WARN, Sense, UnreadableError
from graphmem_extractors._records import Referent
from graphmem_extractors._vocabulary import ENTITY_TYPES, SYSTEM_TYPES, Vocabulary

_MOST_READINGS = 4  # each costs a walk of the graph when those before it find nothing


class Step(NamedTuple):
    hop: Hop
    marks: frozenset[str]  # of the link that said it; none for a step that was only implied
    types: Types  # of what it leads to


class Reading(NamedTuple):
    steps: tuple[Step, ...]
    types: Types
    doubts: int = 0  # how often it goes against a recorded type


def readings(starts: Sequence[Referent], links: Sequence[Link], vocabulary: Vocabulary) -> list[Reading]:
    """The ways to follow `links` from `starts`, likeliest first. Raises UnreadableError when there is none."""
    start = frozenset(entity.type for entity in starts)
    known = ENTITY_TYPES | set(vocabulary.type_words)
    found = [Reading((), start if start <= known else ANY)]
    for link in links:
        found = [longer for reading in found for longer in _extended(reading, link, vocabulary)]
        found = sorted(dict.fromkeys(found), key=lambda reading: reading.doubts)[:_MOST_READINGS]
    if not any(reading.steps for reading in found):
        raise UnreadableError("it names no relation that the graph records")
    return [reading for reading in found if reading.steps]


def _extended(reading: Reading, link: Link, vocabulary: Vocabulary) -> list[Reading]:
    if "preposition" in link.marks and _is_among(reading, link.kind):
        link = replace(link, senses=())
    if ("contact" in link.marks or Sense(WARN, False) in link.senses) and not (link.kind and link.kind.types):
        return []  # "what should I tell them"
    if link.senses and not link.marks.isdisjoint(GUESSES):
        return _guessed_verb(reading, link, vocabulary)
    options = _spoken(reading, link, vocabulary) if link.senses else []
    if not link.senses or ("preposition" in link.marks and all(option.doubts > reading.doubts for option in options)):
        options = [*_unspoken(reading, link, vocabulary), *options]
    if "same" in link.marks:
        return [_and_back(option) for option in options if option.steps]
    return options


def _is_among(reading: Reading, kind: Kind | None) -> bool:
    """The "in" of "what is in X's blast radius" is no step of its own."""
    if not reading.steps or "role" not in reading.steps[-1].marks or "service" not in reading.types:
        return False
    return kind is None or ("host" not in kind.types and _overlap(reading.types, kind.types))


def _spoken(reading: Reading, link: Link, vocabulary: Vocabulary) -> list[Reading]:
    groups = [link.senses] if link.together else [(sense,) for sense in link.senses]
    options = [option for senses in groups for option in _followed(reading, senses, link, vocabulary)]
    kind = link.kind
    if not kind or not kind.types:
        return options
    if fitting := [_filtered(option, kind) for option in options if _overlap(option.types, kind.types)]:
        wants_members = kind.types == PERSON and fitting[0].steps[-1].hop.predicates == ("owns",)
        return [*fitting, *(_bridged(options[0]._replace(types=TEAM), kind, vocabulary) if wants_members else ())]
    if "preposition" in link.marks:
        return []
    if turned := _turned_round(reading, link, kind, vocabulary):
        return turned
    if kind.loose:
        return options
    return [bridged for option in options[:1] for bridged in _bridged(option, kind, vocabulary)]


def _turned_round(reading: Reading, link: Link, kind: Kind, vocabulary: Vocabulary) -> list[Reading]:
    """Between a system and a team, a word of owning can point only one way: "which team did X end up with"."""
    if OWNED not in link.senses or not reading.types or not reading.types <= SYSTEM_TYPES or not kind.types & TEAM:
        return []
    return [_filtered(_along(reading, (OWNER,), link.marks, vocabulary), kind)]


def _followed(reading: Reading, senses: tuple[Sense, ...], link: Link, vocabulary: Vocabulary) -> Iterator[Reading]:
    first = senses[0]
    if first.predicate in (IMPACT, EXPOSURE, WARN, PEERS):
        yield _composite(reading, first.predicate, link, vocabulary)
        return
    near, _ = _ends(first, vocabulary)
    is_dependency = vocabulary.root(first.predicate) == "depends_on"
    if is_dependency and reading.types == HOST and not first.forward:
        yield _stepped(reading, Hop(OUTAGE_PREDICATES, "in", Period(), "all" in link.marks), link.marks, SYSTEM_TYPES)
    elif _overlap(reading.types, near) or (len(link.senses) == 1 and _may_still_fit(reading.types, is_dependency)):
        yield _along(reading, senses, link.marks, vocabulary)
    else:
        if not reading.steps:
            yield _along(reading._replace(doubts=reading.doubts + 1), senses, link.marks, vocabulary)
        # "What does Team Elm depend on" is about its systems, and "who leads X" about its team.
        if (is_dependency or first.predicate == "leads") and len(link.senses) == 1:
            for bridged in _bridged(reading._replace(doubts=reading.doubts + 1), Kind(near, loose=True), vocabulary)[
                :1
            ]:
                yield _along(bridged, senses, link.marks, vocabulary)


def _may_still_fit(types: Types, is_dependency: bool) -> bool:
    """Any system may have any kind of dependency, and the built-in predicates know nothing of a user's types."""
    return (is_dependency and types <= SYSTEM_TYPES) or not types <= ENTITY_TYPES


def _composite(reading: Reading, relation: str, link: Link, vocabulary: Vocabulary) -> Reading:
    if relation == PEERS:
        return _and_back(_along(reading, (TEAMS,), link.marks, vocabulary))
    if relation == WARN and link.marks.isdisjoint({"troubled", "all"}):
        return _along(reading, (OWNER,), link.marks, vocabulary)
    if relation == WARN and any(
        step.hop.direction == "in" and "depends_on" in step.hop.predicates for step in reading.steps
    ):
        return _along(reading, (OWNER,), link.marks, vocabulary)
    if reading.types and reading.types <= TEAM | PERSON | ORGANISATION | PLACE:
        reading = reading._replace(doubts=reading.doubts + 1)
    transitive = "direct" not in link.marks or "all" in link.marks
    if relation == EXPOSURE:
        return _stepped(reading, Hop(("depends_on",), "out", Period(), transitive), link.marks, SYSTEM_TYPES)
    reached = _stepped(reading, Hop(OUTAGE_PREDICATES, "in", Period(), transitive), link.marks, SYSTEM_TYPES)
    return _along(reached, (OWNER,), frozenset(), vocabulary) if relation == WARN else reached


def _unspoken(reading: Reading, link: Link, vocabulary: Vocabulary) -> list[Reading]:
    kind = link.kind or Kind(loose=True)
    if "whose" in link.marks:
        return [_along(reading, (OWNER,), link.marks, vocabulary)]
    asks_for_hosts = kind.types == HOST and reading.types != HOST and "preposition" in link.marks
    if reading.steps and _overlap(reading.types, kind.types) and not asks_for_hosts:
        return [_filtered(reading, kind)]  # "which teams are the owners of X"
    if "compound" in link.marks and not kind.plural:
        if _overlap(reading.types, kind.types) or (reading.types <= SYSTEM_TYPES and kind.types == SERVICE):
            return [reading]  # "the X database" is X
        if not reading.types <= SYSTEM_TYPES and kind.types <= SYSTEM_TYPES:
            return []  # "the Billing database" is a name that Team Billing merely resembles
        return [*_bridged(reading, kind, vocabulary, link.marks), reading._replace(doubts=reading.doubts + 1)]
    asks_who = kind.loose and "person" in kind.types and "preposition" not in link.marks
    asks_whereabouts = kind.loose and "place" in kind.types and reading.types and reading.types <= TEAM | PERSON
    if asks_who and reading.steps and "role" in reading.steps[-1].marks:
        return [reading]  # "who are X's clients"
    if not kind.types or asks_who or asks_whereabouts:
        return []
    return _bridged(reading, kind, vocabulary, link.marks)


def _guessed_verb(reading: Reading, link: Link, vocabulary: Vocabulary) -> list[Reading]:
    """The only relation that there can be between the two kinds. Between systems, word order gives its direction."""
    kind = link.kind or Kind(loose=True)
    if not kind.types and not kind.plural and ("leaning" not in link.marks or reading.types == TEAM):
        return []  # "what does X log"
    wanted = kind.types or SYSTEM_TYPES
    if reading.types == PERSON:
        return _bridged(reading, kind, vocabulary, link.marks) if wanted == TEAM else []
    if wanted <= SYSTEM_TYPES and _overlap(reading.types, SYSTEM_TYPES | ORGANISATION):
        senses = link.senses
        if reading.types and reading.types <= STORES | {"external"} and wanted == SERVICE:
            senses = (Sense("depends_on", False),)  # whoever the subject is, a store depends on no service
        elif reading.types == SERVICE and wanted <= STORES | {"external"}:
            senses = (Sense("depends_on"),)
        found = [_filtered(_along(reading, senses, link.marks, vocabulary), kind)]
        return found if reading.types else [*found, *_bridged(reading, kind, vocabulary, link.marks)]
    if "place" in wanted or not (wanted <= SYSTEM_TYPES | HOST or wanted & (TEAM | PERSON)):
        return []
    return _bridged(reading, kind if kind.types else kind._replace(types=wanted), vocabulary, link.marks)


def _bridged(
    reading: Reading, kind: Kind, vocabulary: Vocabulary, marks: frozenset[str] = frozenset()
) -> list[Reading]:
    found = []
    for source, target, senses in BRIDGES:
        if _overlap(reading.types, source) and target & kind.types and not (kind.loose and len(senses) > 1):
            bridged = reading
            if senses == (HOSTS,) and reading.steps and _is_dependency_tree(last := reading.steps[-1]):
                # The hosts that X ultimately needs include its own.
                last = last._replace(hop=replace(last.hop, keeps_start=True))
                bridged = reading._replace(steps=(*reading.steps[:-1], last))
            for sense in senses:
                bridged = _along(bridged, (sense,), marks, vocabulary)
            found.append(_filtered(bridged, kind))
    return found


def _is_dependency_tree(step: Step) -> bool:
    return step.hop.predicates == ("depends_on",) and step.hop.direction == "out"


def _along(reading: Reading, senses: tuple[Sense, ...], marks: frozenset[str], vocabulary: Vocabulary) -> Reading:
    first = senses[0]
    predicates = tuple(dict.fromkeys(s.predicate for s in senses if s.forward == first.forward))
    root = vocabulary.root(first.predicate)
    near, far = _ends(first, vocabulary)
    transitive = "all" in marks and (root == "depends_on" or _overlap(near, far)) and root != "owns"
    if transitive and root == "depends_on":
        predicates = (root,)
    if root == "depends_on":
        far = SYSTEM_TYPES
    return _stepped(reading, Hop(predicates, "out" if first.forward else "in", Period(), transitive), marks, far)


def _stepped(reading: Reading, hop: Hop, marks: frozenset[str], types: Types) -> Reading:
    return Reading((*reading.steps, Step(hop, marks, types)), types, reading.doubts)


def _and_back(reading: Reading) -> Reading:
    """From "X's host" to what else is on it."""
    hop = reading.steps[-1].hop
    back = Hop(hop.predicates, "in" if hop.direction == "out" else "out", Period())
    return _stepped(reading, back, frozenset(), PERSON if hop.predicates == ("member_of",) else SYSTEM_TYPES)


def _filtered(reading: Reading, kind: Kind) -> Reading:
    last = reading.steps[-1]
    if kind.loose and last.hop.kind:
        return reading
    types = reading.types & kind.types or (reading.types if kind.loose else kind.types)
    return reading._replace(
        steps=(*reading.steps[:-1], Step(replace(last.hop, kind=kind), last.marks, types)), types=types
    )


def _ends(sense: Sense, vocabulary: Vocabulary) -> tuple[Types, Types]:
    """The types at the end that a step starts from, and at the end that it reaches."""
    predicate = vocabulary.get(sense.predicate)
    ends = ENDS.get(predicate.name) or ENDS.get(predicate.parent or "", (ANY, ANY))
    subject, object_ = frozenset(predicate.subject_types) or ends[0], frozenset(predicate.object_types) or ends[1]
    return (subject, object_) if sense.forward else (object_, subject)


def _overlap(a: Types, b: Types) -> bool:
    return not a or not b or not a.isdisjoint(b)
