"""Chooses the part of the graph that a picture opens on: as much as can be read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from graphmem.types import Fact

SHOWN = 32  # entities whose names can still be read when all of them fit a laptop's screen
PER_HUB = 12
_ARROWS = 42  # with more, a dense graph's labels run together
_BESIDE_PATHS = 10  # enough to place an answer, without burying it
_PATHS_PER_HUB = 16


class Node(NamedTuple):
    name: str
    type: str


_Neighbours = Mapping[Node, Sequence[Node]]


def ends(fact: Fact) -> tuple[Node, Node]:
    return Node(fact.subject, fact.subject_type), Node(fact.object, fact.object_type)


def opening(
    facts: Sequence[Fact], centre: Sequence[Node], paths: Sequence[Sequence[Fact]], answers: Sequence[Node], hops: int
) -> list[Node]:
    neighbours = _neighbours(facts)
    if start := list(dict.fromkeys([*centre, *(_on_paths(paths) or answers[:SHOWN])])):
        return _spread([], start, neighbours, hops, SHOWN if centre else min(SHOWN, len(start) + _BESIDE_PATHS))
    if len(neighbours) <= SHOWN and len(facts) <= 2 * SHOWN:
        return list(neighbours)
    shown: list[Node] = []
    for hub in sorted(neighbours, key=lambda node: (-len(neighbours[node]), node)):
        if len(shown) > SHOWN - 2 or _arrows(shown, neighbours) >= _ARROWS:
            break
        if hub not in shown:
            shown = _spread(shown, [hub], neighbours, hops, SHOWN)
    return shown


def _on_paths(paths: Iterable[Sequence[Fact]]) -> list[Node]:
    """Whole paths, shortest first, while they fit."""
    chosen: dict[Node, None] = {}
    steps: set[tuple[Node, Node]] = set()
    for path in sorted(paths, key=len):
        nodes = chosen | dict.fromkeys(node for fact in path for node in ends(fact))
        if chosen and len(nodes) > SHOWN:
            continue
        longer = steps | set(map(ends, path))
        if max(Counter(node for step in longer for node in step).values(), default=0) <= _PATHS_PER_HUB:
            chosen, steps = nodes, longer
    return list(chosen)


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


def _spread(
    earlier: Sequence[Node], start: Sequence[Node], neighbours: _Neighbours, hops: int, room: int
) -> list[Node]:
    shown, frontier = [*earlier, *start], start
    for _ in range(hops):
        seen = set(shown)
        for far in _in_turn([x for x in neighbours.get(node, ()) if x not in seen][:PER_HUB] for node in frontier):
            if len(shown) < room and _arrows([*shown, far], neighbours) <= _ARROWS:
                shown.append(far)
        frontier = shown[len(seen) :]
    return shown


def _arrows(shown: Sequence[Node], neighbours: _Neighbours) -> int:
    among = set(shown)
    return sum(len(among.intersection(neighbours.get(node, ()))) for node in shown) // 2


def _in_turn(groups: Iterable[Sequence[Node]]) -> list[Node]:
    return list(dict.fromkeys(node for turn in zip_longest(*groups) for node in turn if node))
