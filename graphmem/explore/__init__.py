"""The graph for analysts: networkx, data frames, Cypher and audits. Each takes a `Client`, embedded or connected."""

from graphmem.explore._audit import contested, duplicates, stale, unowned, without_runbook
from graphmem.explore._cypher import Cypher, cypher
from graphmem.explore._drift import drift
from graphmem.explore._export import write_csv, write_graphml
from graphmem.explore._graph import attributes, edges, graph, nodes
from graphmem.explore._history import changes, ownership_timeline
from graphmem.explore._structure import blast_radius, communities, cycles, single_points_of_failure
from graphmem.explore._view import View, view

__all__ = [
    "Cypher",
    "View",
    "attributes",
    "blast_radius",
    "changes",
    "communities",
    "contested",
    "cycles",
    "cypher",
    "drift",
    "duplicates",
    "edges",
    "graph",
    "nodes",
    "ownership_timeline",
    "single_points_of_failure",
    "stale",
    "unowned",
    "view",
    "without_runbook",
    "write_csv",
    "write_graphml",
]
