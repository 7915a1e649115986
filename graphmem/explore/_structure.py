"""What the shape of the graph says: what an outage reaches, loops and clusters."""

from collections import Counter
from functools import reduce
from operator import and_, or_
from typing import TYPE_CHECKING

import networkx as nx
import numpy as np

from graphmem._client.client import Client
from graphmem.explore._frames import CITATION, fact_row, frame
from graphmem.explore._graph import Node, ends, entities_in, resolve, selected_facts
from graphmem.types import When

if TYPE_CHECKING:
    from pandas import DataFrame

_NEEDS = ("depends_on", "runs_on")


def blast_radius(client: Client, entity: str, *, as_of: When | None = None) -> "DataFrame":
    """All that depends on an entity or runs on it, nearest first. `via` is the next step on a shortest way there."""
    start = resolve(client, entity)
    needed_by = nx.DiGraph()
    needed_by.add_node(start)
    for fact in selected_facts(client, predicates=_NEEDS, as_of=as_of):
        needed_by.add_edge(*reversed(ends(fact)), fact=fact)
    owners: dict[Node, list[str]] = {}
    for fact in selected_facts(client, predicates=["owns"], as_of=as_of):
        owners.setdefault(ends(fact)[1], []).append(fact.subject)
    hops, rows = {start: 0}, []
    for via, node in nx.bfs_edges(needed_by, start):
        hops[node] = hops[via] + 1
        reached = {"entity": node[0], "type": node[1], "hops": hops[node], "owners": tuple(owners.get(node, ()))}
        rows.append({**fact_row(needed_by[via][node]["fact"]), **reached, "via": via[0]})
    rows.sort(key=lambda row: (row["hops"], row["entity"]))
    return frame(rows, ("entity", "type", "hops", "owners", "predicate", "via", "valid_from", *CITATION))


def single_points_of_failure(client: Client, *, as_of: When | None = None) -> "DataFrame":
    """Each entity whose failure alone stops others, and how many it `takes_down`, most first.

    A system stops with anything that it depends on, but with a host only if it has no other.
    """
    needs = nx.MultiDiGraph()
    for predicate in _NEEDS:
        needs.add_edges_from(
            (*ends(fact), predicate, {}) for fact in selected_facts(client, predicates=[predicate], as_of=as_of)
        )
    counts = np.zeros(len(needs), dtype=np.int64)
    for causes in _causes_of_failure(needs).values():
        packed = np.frombuffer(causes.to_bytes(len(needs) // 8 + 1, "little"), dtype=np.uint8)
        counts += np.unpackbits(packed, count=len(needs), bitorder="little")
    ranked = sorted((1 - int(count), node) for node, count in zip(needs, counts, strict=True) if count > 1)
    rows = (
        {"entity": node[0], "type": node[1], "takes_down": -minus, "dependents": len(set(needs.pred[node]) - {node})}
        for minus, node in ranked
    )
    return frame(rows, ("entity", "type", "takes_down", "dependents"))


def _causes_of_failure(needs: "nx.MultiDiGraph") -> dict[Node, int]:
    """For each node, a bit for every node whose failure stops it, itself included. Sets would take n² objects."""
    causes = {node: 1 << position for position, node in enumerate(needs)}
    order = list(nx.dfs_postorder_nodes(needs))  # what is needed comes first, so only cycles take another pass
    has_changed = True
    while has_changed:
        has_changed = False
        for node in order:
            needed = [causes[other] for other, how in needs[node].items() if "depends_on" in how]
            if hosts := [causes[other] for other, how in needs[node].items() if "runs_on" in how]:
                needed.append(reduce(and_, hosts))
            merged = reduce(or_, needed, causes[node])
            has_changed |= merged != causes[node]
            causes[node] = merged
    return causes


def cycles(client: Client, *, as_of: When | None = None) -> "DataFrame":
    """Each group of systems that all depend on one another, largest first, with one `cycle` through it.

    A tangle is one row, because the loops in it can number millions.
    """
    depends = nx.DiGraph()
    depends.add_edges_from(map(ends, selected_facts(client, predicates=["depends_on"], as_of=as_of)))
    groups = sorted(map(sorted, nx.strongly_connected_components(depends)), key=lambda group: (-len(group), group))
    rows = [
        {"size": len(group), "members": tuple(name for name, _ in group), "cycle": _shortest_loop(depends, group)}
        for group in groups
        if len(group) > 1 or depends.has_edge(group[0], group[0])
    ]
    return frame(rows, ("size", "members", "cycle"))


def _shortest_loop(depends: "nx.DiGraph", group: list[Node]) -> tuple[str, ...]:
    """From the group's first member, back to it."""
    start, members = group[0], set(group)
    inside = nx.DiGraph()
    inside.add_edges_from((node, other) for node in group for other in depends[node] if other in members)
    hops = nx.single_source_shortest_path_length(inside, start)
    last = min(inside.pred[start], key=lambda node: (node == start, hops[node], node))
    return tuple(name for name, _ in (*nx.shortest_path(inside, start, last), start))


def communities(client: Client, *, as_of: When | None = None) -> "DataFrame":
    """Each entity's Louvain community, over all facts in either direction. Community 0 is the largest."""
    facts = selected_facts(client, as_of=as_of)
    entities = entities_in(facts)
    # Numbers, because the method walks sets, and a set of strings has another order in each process.
    numbers = {entity: number for number, entity in enumerate(entities)}
    weights = Counter(tuple(sorted(numbers[end] for end in ends(fact))) for fact in facts)
    links = nx.Graph()
    links.add_weighted_edges_from((*pair, weight) for pair, weight in weights.items())
    found = nx.community.louvain_communities(links, seed=0) if facts else []
    rows = (
        {"entity": entities[number][0], "type": entities[number][1], "community": community}
        for community, group in enumerate(sorted(map(sorted, found), key=lambda group: (-len(group), group)))
        for number in group
    )
    return frame(rows, ("entity", "type", "community"))
