"""Claims from fields, tables, lists and diagrams, where a label gives the role and the types check it."""

from collections.abc import Iterator

from graphmem_extractors._lexicon.relations import ROLE_PREDICATES
from graphmem_extractors._records import Referent
from graphmem_extractors._relations.scene import Scene
from graphmem_extractors._relations.statements import (
    HOSTS,
    PARTIES,
    PEOPLE,
    RESOURCES,
    SERVICES,
    SYSTEMS,
    TEAMS,
    Statement,
    dependency_predicate,
    is_product,
)
from graphmem_extractors._text.outline import Entry
from graphmem_extractors._text.register import Register

_RELATING = {*ROLE_PREDICATES, "edge", "flow", "team", "systems", "beside"}
_FITTING = {
    "owns": (PARTIES, SYSTEMS | HOSTS),
    "runs_on": (SYSTEMS, HOSTS),
    "member_of": (PEOPLE, TEAMS),
    "leads": (PEOPLE, TEAMS),
}
_TELLING = {"owns": (TEAMS, SYSTEMS), "runs_on": (SYSTEMS, HOSTS), "member_of": (PEOPLE, TEAMS)}


def entry_statements(entry: Entry, scene: Scene, *, is_row: bool) -> Iterator[Statement]:
    holder = _holder(entry, scene)
    if holder and entry.role not in ("edge", "flow"):
        scene.remember([holder], as_subjects=bool(entry.holder) and not is_row)
    # In a guide, a list under "Sources" or "Hosts" is rarely about the page's topic.
    if holder is None or (scene.register is Register.GUIDE and (not entry.holder or entry.role == "owned")):
        return
    for spelling in entry.values if entry.role in _RELATING else ():
        for value in _entities(spelling, scene):
            yield from by_role(holder, entry.role, value, scene)


def _holder(entry: Entry, scene: Scene) -> Referent | None:
    if entry.holder:
        return scene.lookup(entry.holder)
    if entry.role in ("lead", "member"):
        return next(iter(scene.just_mentioned(TEAMS)), scene.topic)
    if scene.topic or (scene.in_page and entry.role != "owner"):
        return scene.topic
    return scene.running(SYSTEMS) or next(iter(scene.just_mentioned(SERVICES)), None)


def _entities(spelling: str, scene: Scene) -> list[Referent]:
    left, joined, right = spelling.partition(" and ")
    halves = [scene.directory.find(half) for half in (left, right)] if joined else []
    spellings = (left, right) if joined and all(half and half.type == "person" for half in halves) else (spelling,)
    return [entity for text in spellings if (entity := scene.lookup(text))]


def by_role(holder: Referent, role: str, value: Referent, scene: Scene) -> Iterator[Statement]:
    if role not in _RELATING:
        return
    if role == "beside":
        yield from _by_types(holder, value)
        return
    if role == "flow" and not {holder.type, value.type} & {"datastore", "topic"}:
        if value.name.lower() not in ("browser", "user"):
            yield Statement(holder, "sends_to", value)
        return
    if role in ("edge", "flow"):
        yield from _edge(holder, value)
        return
    if role == "systems":
        role = "hosted" if holder.type == "host" else "owned"
    if role == "team":
        role = "owner" if holder.type != "person" else "member"
        holder, value = (value, holder) if role == "member" else (holder, value)
    if role == "host" and holder.type == "host":
        role = "hosted"
    predicate, inverse = ROLE_PREDICATES[role]
    subject, target = (value, holder) if inverse else (holder, value)
    if predicate == "owns" and subject.type in SYSTEMS:
        subject = scene.as_sense(subject, "team") or subject
    if predicate in ("member_of", "leads") and target.type in SYSTEMS:
        target = scene.as_sense(target, "team") or target
    subject_types, object_types = _FITTING.get(predicate, (SYSTEMS - {"topic"}, SYSTEMS))
    if subject.type in subject_types and target.type in object_types and subject != target:
        if predicate in _FITTING:
            yield Statement(subject, predicate, target)
        elif not is_product(target) or role == "depends_on":
            yield Statement(subject, dependency_predicate(predicate, "", target), target)


def _by_types(one: Referent, other: Referent) -> Iterator[Statement]:
    """Under a header that says nothing known, two types that only one predicate joins still show it."""
    for subject, target in ((one, other), (other, one)):
        for predicate, (subject_types, object_types) in _TELLING.items():
            if subject.type in subject_types and target.type in object_types:
                yield Statement(subject, predicate, target)


def _edge(source: Referent, target: Referent) -> Iterator[Statement]:
    """An arrow shows a call, or the flow of data: one out of a topic or a store points at its reader."""
    if source == target:
        return
    if source.type in RESOURCES - {"external"} and target.type == "service":
        yield Statement(target, dependency_predicate("reads_from", "", source), source)
    elif target.type == "host":
        yield Statement(source, "runs_on", target)
    elif source.type not in PARTIES | HOSTS and target.type not in PARTIES:
        yield Statement(source, "publishes_to" if target.type == "topic" else "depends_on", target)
