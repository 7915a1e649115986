"""Lists facts and entities, and walks the neighbourhood of one."""

from collections.abc import Sequence
from datetime import datetime

from graphmem._facts.edges import Direction, Period
from graphmem._ledger.facts import FactQuery
from graphmem._read.attributes import described
from graphmem._read.view import View
from graphmem._wire import limits
from graphmem.errors import InvalidArgumentError
from graphmem.types import Relation, Schema, Subgraph
from graphmem_extractors._keys import name_key
from graphmem_extractors._records import Referent

_DIRECTIONS: dict[str, tuple[Direction, ...]] = {"out": ("out",), "in": ("in",), "both": ("out", "in")}
_RELATIONS = 1_000
_FACTS = 4 * limits.ANSWERS


def fact_query(
    view: View, subject: str | None, predicate: str | None, object_: str | None, as_of: datetime | None, history: bool
) -> FactQuery:
    period = Period.instant(as_of or view.now)
    if history:
        period = Period(end=period.end if as_of else None)
    subjects, objects = (
        None if name is None else [entity.key for entity in view.directory.named(name)] for name in (subject, object_)
    )
    return FactQuery(period, subjects, None if predicate is None else view.vocabulary.with_narrower(predicate), objects)


def entity_page(view: View, query: str | None, type_: str | None, after: str, limit: int) -> list[Referent]:
    """In key order, except that the first page opens with whatever `query` names outright."""
    named = [entity for entity in view.directory.named(query) if type_ in (None, entity.type)] if query else []
    page = view.session.entities.page(after, limit + len(named), type_=type_, containing=name_key(query or ""))
    return [*(() if after else named), *(entity for entity in page if entity not in named)][:limit]


def schema_of(view: View) -> Schema:
    shapes = sorted(view.session.facts.shapes(), key=lambda shape: (-shape.facts, shape))[:_RELATIONS]
    examples = {edge.fact_id: edge for edge in view.session.facts.edges([shape.example for shape in shapes])}
    relations = (
        Relation(
            subject_type=shape.subject_type,
            predicate=shape.predicate,
            object_type=shape.object_type,
            facts=shape.facts,
            example=(examples[shape.example].subject.name, examples[shape.example].object.name),
            parent=view.vocabulary.get(shape.predicate).parent,
        )
        for shape in shapes
    )
    return Schema(types=view.session.entities.count_types(), relations=tuple(relations))


def traverse(
    view: View, start: str, predicates: Sequence[str], direction: str, hops: int, as_of: datetime | None
) -> Subgraph:
    if direction not in _DIRECTIONS:
        raise InvalidArgumentError(f"direction must be one of {', '.join(_DIRECTIONS)}.")
    wanted = {each for name in predicates for each in view.vocabulary.with_narrower(name)} or None
    period = Period.instant(as_of or view.now)
    reached = {entity.key: entity for entity in view.directory.named(start)}
    frontier, truncated = list(reached), False
    fact_ids: dict[str, None] = {}
    for _ in range(limits.within(hops, 1, limits.HOPS, "hops")):
        known = len(reached)
        for way in _DIRECTIONS[direction]:
            edges = view.edges(frontier, wanted, way, period, _FACTS + 1)
            truncated |= len(edges) > _FACTS
            for edge in edges:
                far = edge.object if way == "out" else edge.subject
                if len(fact_ids) < _FACTS and (far.key in reached or len(reached) <= limits.ANSWERS):
                    reached.setdefault(far.key, far)
                    fact_ids[edge.fact_id] = None
                elif edge.fact_id not in fact_ids:
                    truncated = True
        frontier = list(reached)[known:]
        if truncated or not frontier:
            break
    facts = view.session.facts.describe(fact_ids)
    entities = described(list(reached.values()), view)
    return Subgraph(entities=tuple(entities), facts=tuple(facts[id_] for id_ in fact_ids), truncated=truncated)
