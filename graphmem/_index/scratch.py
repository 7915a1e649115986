"""A graph in memory, with tables of the caller's choosing, for a user's own Cypher."""

import re
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import pyarrow as pa

from graphmem._index import engines
from graphmem.errors import FailedPreconditionError, InvalidArgumentError

Columns = Mapping[str, str]  # name -> the engine's type
Rows = Sequence[Mapping[str, Any]]

_ARROW_TYPES = {
    "STRING": pa.string(),
    "STRING[]": pa.list_(pa.string()),
    "INT64": pa.int64(),
    "DOUBLE": pa.float64(),
    "BOOLEAN": pa.bool_(),
    "TIMESTAMP": pa.timestamp("us"),
}
# Strings, quoted names and comments are matched only to be passed over.
_PASSED_OVER = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|//[^\n]*|/\*.*?\*/"""
_PARAMETER = re.compile(rf"{_PASSED_OVER}|\$(\w+)", re.DOTALL)
_ENDLESS = re.compile(rf"{_PASSED_OVER}|-\s*\[([\w\s:|`]*)(\*)\s*(?:\d*\s*\.\.\s*)?[\](]", re.DOTALL)
_DEEPEST = 65_000
_USE_SHORTEST = "Every walk round a cycle is another path, so ask for the shortest, as in -[:DEPENDS_ON* SHORTEST]->."


class ScratchGraph:
    """Table names must hold no backtick or quote, which the engines cannot escape."""

    def __init__(self, engine: str) -> None:
        self._database = engines.open_database(engine, None)
        self._connection = engines.connect(engine, self._database)
        self._node_tables: list[str] = []
        self._lock = threading.Lock()  # closing during a query crashes the process
        self._is_closed = False
        self._longest = 30  # steps; no shortest path is longer than there are nodes

    def add_nodes(self, table: str, columns: Columns, rows: Rows) -> None:
        """The first column is the key."""
        self._execute(f"CREATE NODE TABLE `{table}` ({_declared(columns)}, PRIMARY KEY ({next(iter(columns))}))")
        self._node_tables.append(table)
        self._longest = min(self._longest + len(rows), _DEEPEST)
        if rows:
            self._execute(f"COPY `{table}` FROM $rows", rows=_to_arrow(columns, rows))

    def add_edges(self, table: str, columns: Columns, rows: Mapping[tuple[str, str], Rows]) -> None:
        """`rows` are by pair of node tables, and each has the keys of its nodes in "from" and "to"."""
        # A pattern is an error, not just no match, unless each of its labels is declared on that side of some pair.
        pairs = dict.fromkeys([*rows, *((name, name) for name in self._node_tables)])
        declared = ", ".join(f"FROM `{source}` TO `{target}`" for source, target in pairs)
        self._execute(f"CREATE REL TABLE `{table}` ({declared}, {_declared(columns)})")
        for (source, target), some in rows.items():
            arrow = _to_arrow({"from": "STRING", "to": "STRING", **columns}, some)
            self._execute(f"COPY `{table}` FROM $rows (from='{source}', to='{target}')", rows=arrow)

    def run(self, query: str, parameters: dict[str, Any]) -> tuple[list[tuple[str, str]], list[list[Any]]]:
        """The last statement's columns, as names and types, and its rows."""
        # The engine takes a parameter that is missing for null, and answers as if all were well.
        if missing := sorted(set(_PARAMETER.findall(query)) - {"", *parameters}):
            raise InvalidArgumentError(f"The query uses ${missing[0]}. Give it a value in parameters.", "BAD_QUERY")
        _refuse_endless(query)
        with self._lock, ExitStack() as results:  # a result that outlives its database crashes the process
            if self._is_closed:
                raise FailedPreconditionError("This copy of the graph is closed. Make another.", "CLOSED")
            try:
                self._execute(f"CALL var_length_extend_max_depth={self._longest}")
                answered = self._connection.execute(query, parameters)
                *_, last = map(results.enter_context, answered if isinstance(answered, list) else [answered])
                columns = list(zip(last.get_column_names(), last.get_column_data_types(), strict=True))
                return columns, last.get_all()
            except (RuntimeError, TypeError, ValueError) as error:
                fix = f" {_USE_SHORTEST}" if "buffer" in str(error).lower() else ""
                raise InvalidArgumentError(f"The query failed. {error}{fix}", "BAD_QUERY") from None

    def close(self) -> None:
        with self._lock:
            if not self._is_closed:
                self._is_closed = True
                self._connection.close()
                self._database.close()

    def _execute(self, statement: str, **parameters: Any) -> None:
        self._connection.execute(statement, parameters).close()


def _refuse_endless(query: str) -> None:
    """The engine would run out of memory on a cycle, and stop at a fixed depth on a chain."""
    for label, star in _ENDLESS.findall(query):
        if star:
            raise InvalidArgumentError(
                f"-[{label}*]- has no bound. Write -[{label}* SHORTEST]- for all that it reaches at any depth, "
                f"or give a bound, as in -[{label}*1..3]-.",
                "BAD_QUERY",
            )


def _declared(columns: Columns) -> str:
    return ", ".join(f"`{name}` {type_}" for name, type_ in columns.items())


def _to_arrow(columns: Columns, rows: Rows) -> Any:
    return pa.table(
        {name: pa.array([row[name] for row in rows], _ARROW_TYPES[type_]) for name, type_ in columns.items()}
    )
