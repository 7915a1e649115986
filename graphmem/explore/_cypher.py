"""Cypher on a private copy of the graph. It never runs in a server, since a query can read and write files."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Self

from graphmem._client.client import Client
from graphmem._index.engines import loaded_engine
from graphmem._index.scratch import ScratchGraph
from graphmem._settings.loading import load_settings
from graphmem._wire.times import BEGINNING
from graphmem.errors import InvalidArgumentError
from graphmem.explore._frames import TIME, fact_row, frame, in_order, load_pandas
from graphmem.explore._graph import Node, attribute_columns, ends, entities_in, node_row
from graphmem.types import Entity, Fact, When
from graphmem_extractors._vocabulary import BUILT_IN, ENTITY_TYPES, UNKNOWN_TYPE

if TYPE_CHECKING:
    from pandas import DataFrame

_NODE_COLUMNS = {"name": "STRING", "type": "STRING", "aliases": "STRING[]"}
_EDGE_COLUMNS = {
    "predicate": "STRING",
    "predicates": "STRING[]",
    "implied": "BOOLEAN",
    "sentence": "STRING",
    "source": "STRING",
    "line": "INT64",
    "page": "INT64",
    "valid_from": "TIMESTAMP",
    "valid_to": "TIMESTAMP",
    "confidence": "DOUBLE",
    "contested": "BOOLEAN",
    "trust": "STRING",
    "memory_id": "STRING",
}
_TYPES = (*sorted(ENTITY_TYPES), UNKNOWN_TYPE)
_PREDICATES = tuple(predicate.name for predicate in BUILT_IN)
_DTYPES = {"TIMESTAMP": TIME, "INT64": "Int64"}  # or a null would change a column's type
_ENGINE_IDS = ("_id", "_src", "_dst")


class Cypher:
    """A copy of the graph in this process's memory, for many queries. Nothing done to it reaches the store."""

    def __init__(self, client: Client, *, as_of: When | None = None) -> None:
        load_pandas()
        facts = list(client.facts(as_of=as_of))
        entities = entities_in(facts)
        types = _own_after(_TYPES, (type_ for _, type_ in entities))
        predicates = _own_after(_PREDICATES, (fact.predicate for fact in facts))
        self._names = _table_names(types, predicates)
        self._copy = ScratchGraph(_engine_for(client))
        try:
            self._add_nodes(client, types, entities)
            for predicate in predicates:
                # The store says what counts as each predicate, since only it knows its vocabulary.
                self._add_edges(predicate, client.facts(predicate=predicate, as_of=as_of), set(entities))
        except BaseException:
            self.close()
            raise

    def query(self, query: str, parameters: Mapping[str, Any] | None = None) -> "DataFrame":
        """`parameters` fills each `$name`. Times are UTC, and a whole node or edge is a dict."""
        if not isinstance(query, str) or not query.strip():
            raise InvalidArgumentError("The query is empty, or is not text. Write one like MATCH (n) RETURN n.name.")
        if not isinstance(parameters, Mapping | None):
            raise InvalidArgumentError("parameters must be a dict, such as {'name': 'geo-cache'} for $name.")
        columns, rows = self._copy.run(query, {name: _to_engine(value) for name, value in (parameters or {}).items()})
        pandas = load_pandas()
        by_position = {  # two columns may share a name
            position: pandas.Series([_from_engine(row[position]) for row in rows], dtype=_DTYPES.get(type_))
            for position, (_, type_) in enumerate(columns)
        }
        return pandas.DataFrame(by_position).set_axis([name for name, _ in columns], axis="columns")

    def tables(self) -> "DataFrame":
        """The table that holds each entity type and each predicate."""
        rows = ({"table": table, "kind": kind, "name": name} for (kind, name), table in self._names.items())
        return frame(rows, ("table", "kind", "name"))

    def close(self) -> None:
        self._copy.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    def _add_nodes(self, client: Client, types: Sequence[str], entities: Sequence[Node]) -> None:
        known = {(entity.name, entity.type): entity for entity in client.entities()}
        rows = [node_row(known.get((name, type_)) or Entity(name=name, type=type_)) for name, type_ in entities]
        more = attribute_columns(rows)
        for type_ in types:
            own = [dict.fromkeys(more) | row for row in rows if row["type"] == type_]
            self._copy.add_nodes(self._names["type", type_], _NODE_COLUMNS | dict.fromkeys(more, "STRING"), own)

    def _add_edges(self, predicate: str, facts: Iterable[Fact], entities: set[Node]) -> None:
        by_pair: dict[tuple[Node, Node], list[Fact]] = {}
        for fact in in_order(facts):
            if entities.issuperset(ends(fact)):  # on a live server, one may have been written meanwhile
                by_pair.setdefault(ends(fact), []).append(fact)
        rows: dict[tuple[str, str], list[dict[str, Any]]] = {}
        for (subject, object_), stated in by_pair.items():
            cited = min(stated, key=lambda fact: (fact.predicate != predicate, fact.valid_from or BEGINNING))
            row = fact_row(cited) | {"predicates": [fact.predicate for fact in stated]}
            row["implied"] = cited.predicate != predicate
            tables = self._names["type", subject[1]], self._names["type", object_[1]]
            rows.setdefault(tables, []).append({**row, "from": subject[0], "to": object_[0]})
        self._copy.add_edges(self._names["predicate", predicate], _EDGE_COLUMNS, rows)


def cypher(
    client: Client, query: str, parameters: Mapping[str, Any] | None = None, *, as_of: When | None = None
) -> "DataFrame":
    """Run one query on a fresh copy. For several, keep a `Cypher`."""
    with Cypher(client, as_of=as_of) as copy:
        return copy.query(query, parameters)


def _engine_for(client: Client) -> str:
    return client._caller.transport.graph_engine or loaded_engine() or load_settings().indexes.graph_engine


def _own_after(built_in: Sequence[str], found: Iterable[str]) -> list[str]:
    return [*built_in, *sorted(set(found) - set(built_in))]


def _table_names(types: Sequence[str], predicates: Sequence[str]) -> dict[tuple[str, str], str]:
    """`LoadBalancer` and `BACKS_UP`. The engine ignores case and has one list of names, so a clash gets a number."""
    wanted = [*(("type", name) for name in types), *(("predicate", name) for name in predicates)]
    wanted.sort(key=lambda each: each[1] not in (_TYPES if each[0] == "type" else _PREDICATES))
    tables, taken = {}, set()
    for kind, name in wanted:
        words = re.findall(r"[^\W_]+", name) or [kind]
        stem = "".join(word.capitalize() for word in words) if kind == "type" else "_".join(words).upper()
        table, number = stem, 1
        while table.casefold() in taken:
            number += 1
            table = f"{stem}_{number}"
        taken.add(table.casefold())
        tables[kind, name] = table
    return tables


def _to_engine(value: Any) -> Any:
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(UTC).replace(tzinfo=None)
    if hasattr(value, "tolist"):  # a column or a cell of another frame
        value = value.tolist()
    return [_to_engine(each) for each in value] if isinstance(value, list | tuple | set | frozenset) else value


def _from_engine(value: Any) -> Any:
    if isinstance(value, datetime):
        return value if value.tzinfo else value.replace(tzinfo=UTC)
    if isinstance(value, dict):
        return {key: _from_engine(each) for key, each in value.items() if str(key).lower() not in _ENGINE_IDS}
    return [_from_engine(each) for each in value] if isinstance(value, list) else value
