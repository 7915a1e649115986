"""A transaction, as the tables see it."""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from typing import Any

Row = tuple[Any, ...]

_VALUES_PER_STATEMENT = 500


class Sql:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def rows(self, statement: str, *parameters: object) -> list[Row]:
        return self._connection.execute(statement, parameters).fetchall()

    def column(self, statement: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(statement, *parameters)]

    def value(self, statement: str, *parameters: object) -> Any:
        return next(iter(self.column(statement, *parameters)), None)

    def run(self, statement: str, *parameters: object) -> None:
        self._connection.execute(statement, parameters)

    def each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.executemany(statement, rows)

    def among(self, statement: str, *parameters: object, values: Collection[object]) -> list[Row]:
        """Run a statement whose last placeholder is `IN (*)`, for any number of values."""
        listed = list(values)
        rows: list[Row] = []
        for start in range(0, len(listed), _VALUES_PER_STATEMENT):
            some = listed[start : start + _VALUES_PER_STATEMENT]
            rows += self.rows(statement.replace("IN (*)", f"IN ({marks(len(some))})"), *parameters, *some)
        return rows


class Table:
    """Some tables, as one namespace sees them."""

    def __init__(self, sql: Sql, ns: int) -> None:
        self._sql = sql
        self._ns = ns

    def _purge_is_due(self) -> None:
        self._sql.run("UPDATE namespaces SET purge_due = seq WHERE ns = ?", self._ns)


def marks(count: int) -> str:
    return ",".join("?" * count)


def quoted(constants: Iterable[str]) -> str:
    """Our own constants as an SQL list. Never a caller's text."""
    return "(" + ",".join(f"'{constant}'" for constant in constants) + ")"
