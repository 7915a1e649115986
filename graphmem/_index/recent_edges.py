"""The changes that the graph does not have yet, followed in memory meanwhile, as any write to a large graph is slow."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from graphmem._facts.edges import Direction, Edge, Period


class RecentEdges:
    def __init__(self) -> None:
        self.changed: dict[str, Edge | None] = {}  # by fact id; None for one that has gone
        self._from: dict[tuple[Direction, str], set[str]] = defaultdict(set)

    def change(self, ids: Iterable[str], remaining: Iterable[Edge]) -> None:
        self.changed |= dict.fromkeys(ids)
        for edge in remaining:
            self.changed[edge.fact_id] = edge
            self._from["out", edge.subject.key].add(edge.fact_id)
            self._from["in", edge.object.key].add(edge.fact_id)

    def hop(
        self, keys: Collection[str], predicates: Collection[str] | None, direction: Direction, period: Period
    ) -> list[str]:
        edges = filter(None, (self.changed[id_] for key in keys for id_ in self._from.get((direction, key), ())))
        return [e.fact_id for e in edges if (predicates is None or e.predicate in predicates) and e.holds_in(period)]
