"""Reads what a picture holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice

from graphmem._client.client import Client
from graphmem._wire import limits
from graphmem._wire.times import checked_time
from graphmem.errors import InvalidArgumentError, NotFoundError
from graphmem.explore._view.neighbourhood import Node, ends, opening
from graphmem.types import Entity, Fact, Recall, Subgraph, When

HELD_FACTS = 20_000  # a page of several megabytes


@dataclass(frozen=True, kw_only=True)
class Scene:
    namespace: str
    as_of: datetime | None
    entities: Mapping[Node, Entity]
    facts: Sequence[Fact]
    shown: Sequence[Node]
    centre: Sequence[Node]
    question: str | None
    recall: Recall | None
    is_partial: bool
    with_passages: bool = False  # a file that may be shared holds only the facts


def gather(client: Client, around: str | None, hops: int, highlight: Recall | str | None, as_of: When | None) -> Scene:
    _check(around, hops, highlight)
    moment = checked_time(as_of, "as_of")
    recall = client.recall(highlight, as_of=moment) if isinstance(highlight, str) else highlight
    paths = [answer.path for answer in recall.answers] if recall else []
    near = Subgraph() if around is None else _walk(client, around, hops, moment)
    # The page may be shared, so it holds nothing beyond what was asked for.
    listed = list(islice(client.facts(as_of=moment), HELD_FACTS + 1)) if around is None and recall is None else []
    # An answer about the past has facts that no longer hold. They are drawn too.
    facts = list({identity(fact): fact for fact in chain(*paths, near.facts, listed[:HELD_FACTS])}.values())

    centre = [Node(entity.name, entity.type) for entity in near.entities[:1]]  # a walk lists its start first
    answers = [Node(answer.entity, answer.type) for answer in recall.answers] if recall else []
    entities = {node: Entity(name=node.name, type=node.type) for node in chain(centre, answers, *map(ends, facts))}
    for entity in client.entities():
        if (node := Node(entity.name, entity.type)) in entities:
            entities[node] = entity
    return Scene(
        namespace=client.namespace,
        as_of=moment,
        entities=entities,
        facts=facts,
        shown=opening(facts, centre, paths, answers, hops),
        centre=centre,
        question=highlight if isinstance(highlight, str) else None,
        recall=recall,
        is_partial=len(listed) > HELD_FACTS or near.truncated,
    )


def identity(fact: Fact) -> tuple[object, ...]:
    return *ends(fact), fact.predicate, fact.valid_from


def _check(around: object, hops: object, highlight: object) -> None:
    if not isinstance(around, str | None):
        raise InvalidArgumentError(f"around must be the name of an entity, not {type(around).__name__}.")
    if not isinstance(highlight, Recall | str | None):
        raise InvalidArgumentError(f"highlight must be a question or a Recall, not {type(highlight).__name__}.")
    if not isinstance(hops, int):
        raise InvalidArgumentError(f"hops must be a whole number, not {type(hops).__name__}.")
    limits.within(hops, 1, limits.HOPS, "hops")


def _walk(client: Client, name: str, hops: int, moment: datetime | None) -> Subgraph:
    walk = client.traverse(name, direction="both", hops=hops, as_of=moment)
    if not walk.entities:  # `impact` says which known names are near it
        raise NotFoundError(client.impact(name, as_of=moment).note or f"The graph has no entity named {name!r}.")
    return walk
