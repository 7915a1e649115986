"""Reads what a picture holds, and chooses the part that it opens on."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from graphmem._client.client import Client
from graphmem._core import limits
from graphmem._core.times import checked_time
from graphmem.errors import InvalidArgumentError, NotFoundError
from graphmem.types import Fact, Recall, Subgraph, When

HELD_FACTS = 20_000  # a page of several megabytes
SHOWN = 30  # entities whose names can still be read when all of them fit a laptop's screen
SHOWN_ON_PATHS = 45  # an answer is worth some zooming
BESIDE_PATHS = 10  # enough to place an answer, without burying it
PER_HUB = 12


class Node(NamedTuple):
    name: str
    type: str


@dataclass(frozen=True, kw_only=True)
class Scene:
    namespace: str
    as_of: datetime | None
    entities: Mapping[Node, Sequence[str]]  # with their aliases
    facts: Sequence[Fact]
    shown: Sequence[Node]
    centre: Sequence[Node]
    question: str | None
    recall: Recall | None
    is_partial: bool


def gather(client: Client, around: str | None, hops: int, highlight: Recall | str | None, as_of: When | None) -> Scene:
    _check(around, hops, highlight)
    moment = checked_time(as_of, "as_of")
    recall = client.recall(highlight, as_of=moment) if isinstance(highlight, str) else highlight
    paths = [answer.path for answer in recall.answers] if recall else []
    near = Subgraph() if around is None else _walk(client, around, hops, moment)
    listed = list(islice(client.facts(as_of=moment), HELD_FACTS + 1))
    # An answer about the past has facts that no longer hold. They are drawn too.
    facts = list({identity(fact): fact for fact in chain(*paths, near.facts, listed[:HELD_FACTS])}.values())

    centre = [Node(entity.name, entity.type) for entity in near.entities[:1]]  # a walk lists its start first
    answers = [Node(answer.entity, answer.type) for answer in recall.answers] if recall else []
    entities: dict[Node, Sequence[str]] = dict.fromkeys(chain(centre, answers, *map(ends, facts)), ())
    for entity in client.entities():
        if (node := Node(entity.name, entity.type)) in entities:
            entities[node] = entity.aliases
    return Scene(
        namespace=client.namespace,
        as_of=moment,
        entities=entities,
        facts=facts,
        shown=_opening(facts, centre, _on_paths(paths) or answers[:SHOWN], hops),
        centre=centre,
        question=highlight if isinstance(highlight, str) else None,
        recall=recall,
        is_partial=len(listed) > HELD_FACTS,
    )


def ends(fact: Fact) -> tuple[Node, Node]:
    return Node(fact.subject, fact.subject_type), Node(fact.object, fact.object_type)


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


def _on_paths(paths: Iterable[Sequence[Fact]]) -> list[Node]:
    """Whole paths, shortest first, while they fit."""
    chosen: dict[Node, None] = {}
    for path in sorted(paths, key=len):
        nodes = dict.fromkeys(node for fact in path for node in ends(fact))
        if not chosen or len(chosen | nodes) <= SHOWN_ON_PATHS:
            chosen |= nodes
    return list(chosen)


def _opening(facts: Sequence[Fact], centre: Sequence[Node], lit: Sequence[Node], hops: int) -> list[Node]:
    neighbours = _neighbours(facts)
    if centre or lit:
        start = list(dict.fromkeys([*centre, *lit]))
        room = len(start) + BESIDE_PATHS
        return _spread(start, neighbours, hops, max(room, SHOWN) if centre else room)
    if len(neighbours) <= SHOWN:
        return list(neighbours)
    shown: dict[Node, None] = {}
    for hub in sorted(neighbours, key=lambda node: (-len(neighbours[node]), node)):
        if len(shown) > SHOWN - 2:
            break
        if hub not in shown:
            shown |= dict.fromkeys(_spread([hub], neighbours, hops, SHOWN - len(shown)))
    return list(shown)


def _neighbours(facts: Sequence[Fact]) -> dict[Node, list[Node]]:
    """Each kind of relation takes its turn, so that a hub's one owner is not lost among its hundred callers."""
    kinds: defaultdict[Node, defaultdict[tuple[str, bool], set[Node]]] = defaultdict(lambda: defaultdict(set))
    for fact in facts:
        subject, object_ = ends(fact)
        kinds[subject][fact.predicate, True].add(object_)
        kinds[object_][fact.predicate, False].add(subject)
    degree = {node: sum(map(len, groups.values())) for node, groups in kinds.items()}
    return {
        node: _in_turn(sorted(groups[kind], key=lambda far: (-degree[far], far)) for kind in sorted(groups))
        for node, groups in kinds.items()
    }


def _spread(start: Sequence[Node], neighbours: Mapping[Node, Sequence[Node]], hops: int, room: int) -> list[Node]:
    shown, frontier = list(start), start
    for _ in range(hops):
        seen = set(shown)
        offers = ([far for far in neighbours.get(node, ()) if far not in seen][:PER_HUB] for node in frontier)
        frontier = _in_turn(offers)[: room - len(shown)]
        shown += frontier
    return shown


def _in_turn(groups: Iterable[Sequence[Node]]) -> list[Node]:
    return list(dict.fromkeys(node for turn in zip_longest(*groups) for node in turn if node))
