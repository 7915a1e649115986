"""The graph, or a part of it, in networkx and in data frames."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import networkx as nx

from graphmem._client.client import Client
from graphmem.errors import InvalidArgumentError, NotFoundError
from graphmem.explore._frames import DETAILS, TRIPLE, fact_row, frame, in_order
from graphmem.types import Entity, Fact, When

if TYPE_CHECKING:
    from pandas import DataFrame

Node = tuple[str, str]  # a name and a type: a team may share its name with a service
_NODE_COLUMNS = ("name", "type", "aliases", "facts")
_MOST_COLUMNS = 100  # of attributes
EDGE_COLUMNS = (*TRIPLE, *DETAILS, "subject_type", "object_type")


def graph(
    client: Client,
    *,
    around: str | None = None,
    hops: int = 2,
    predicates: Sequence[str] | None = None,
    as_of: When | None = None,
    history: bool = False,
) -> "nx.MultiDiGraph":
    """An edge from subject to object for each fact, with its sentence, source, line and dates.

    `around` keeps the entities within `hops` of one, in either direction. `predicates` includes narrower ones, and
    `history` adds the facts of other times. A node is its name, or "name (type)" where two entities share one.
    """
    facts = selected_facts(client, around=around, hops=hops, predicates=predicates, as_of=as_of, history=history)
    known = {(entity.name, entity.type): entity for entity in client.entities()}
    ids = _node_ids(entities_in(facts))
    result = nx.MultiDiGraph()
    for (name, type_), id_ in ids.items():
        result.add_nodes_from([(id_, node_row(known.get((name, type_)) or Entity(name=name, type=type_)))])
    for fact in facts:
        row = fact_row(fact)
        attributes = {name: row[name] for name in ("predicate", *DETAILS, "evidence")}
        result.add_edge(*(ids[end] for end in ends(fact)), **attributes)
    return result


def edges(
    client: Client,
    *,
    around: str | None = None,
    hops: int = 2,
    predicates: Sequence[str] | None = None,
    as_of: When | None = None,
    history: bool = False,
) -> "DataFrame":
    """A row for each edge of `graph`."""
    facts = selected_facts(client, around=around, hops=hops, predicates=predicates, as_of=as_of, history=history)
    return frame(map(fact_row, facts), EDGE_COLUMNS)


def nodes(
    client: Client,
    *,
    around: str | None = None,
    hops: int = 2,
    predicates: Sequence[str] | None = None,
    as_of: When | None = None,
    history: bool = False,
) -> "DataFrame":
    """A row for each node of `graph`, with the number of facts that it has there, and a column for each attribute."""
    found = graph(client, around=around, hops=hops, predicates=predicates, as_of=as_of, history=history)
    rows = [{**data, "facts": found.degree(node)} for node, data in found.nodes(data=True)]
    more = attribute_columns(rows)
    return frame((dict.fromkeys(more) | row for row in rows), (*_NODE_COLUMNS, *more), untyped=more)


def attributes(client: Client) -> "DataFrame":
    """A row for each attribute of each entity, with its source and date."""
    rows = (
        {**vars(each), "entity": entity.name, "type": entity.type}
        for entity in client.entities()
        for each in entity.attributes
    )
    return frame(rows, ("entity", "type", "name", "value", "since", "source", "line", "memory_id"))


def node_row(entity: Entity) -> dict[str, Any]:
    """An attribute whose name is taken gets an underscore after it."""
    more = {each.name + "_" * (each.name in _NODE_COLUMNS): each.value for each in entity.attributes}
    return {"name": entity.name, "type": entity.type, "aliases": entity.aliases, **more}


def attribute_columns(rows: Iterable[Mapping[str, Any]]) -> list[str]:
    counts = Counter(name for row in rows for name in row if name not in _NODE_COLUMNS)
    return sorted(name for name, _ in counts.most_common(_MOST_COLUMNS))


def selected_facts(
    client: Client,
    *,
    around: str | None = None,
    hops: int = 2,
    predicates: Sequence[str] | None = None,
    as_of: When | None = None,
    history: bool = False,
) -> list[Fact]:
    if not isinstance(hops, int) or hops < 1:
        raise InvalidArgumentError("hops must be a whole number, 1 or more.")
    wanted = [predicates] if predicates is None or isinstance(predicates, str) else predicates
    found = dict.fromkeys(
        fact for predicate in wanted for fact in client.facts(predicate=predicate, as_of=as_of, history=history)
    )
    facts = in_order(found)
    if around is None:
        return facts
    # Walked here, because `traverse` stops at a cap and knows one instant only.
    centre, links = resolve(client, around), nx.Graph(map(ends, facts))
    links.add_node(centre)
    near = nx.single_source_shortest_path_length(links, centre, cutoff=hops)
    return [fact for fact in facts if all(end in near for end in ends(fact))]


def resolve(client: Client, name: str) -> Node:
    """The entity that a name, an alias or a short form stands for."""
    if found := client.traverse(name, hops=1, predicates=["owns"]).entities:
        return found[0].name, found[0].type
    near = client.impact(name).suggestions
    fix = f"Did you mean {' or '.join(near)}?" if near else "List the names with entities()."
    raise NotFoundError(f"The graph has no entity called {name!r}. {fix}")


def ends(fact: Fact) -> tuple[Node, Node]:
    return (fact.subject, fact.subject_type), (fact.object, fact.object_type)


def entities_in(facts: Iterable[Fact]) -> list[Node]:
    return sorted({end for fact in facts for end in ends(fact)})


def _node_ids(entities: Sequence[Node]) -> dict[Node, str]:
    senses = Counter(name for name, _ in entities)
    taken, ids = set(senses), {}
    for name, type_ in entities:
        id_ = name
        while senses[name] > 1 and id_ in taken:
            id_ += f" ({type_})"
        taken.add(id_)
        ids[name, type_] = id_
    return ids
