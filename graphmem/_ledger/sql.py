"""A transaction, as the tables see it, and the database that gives one."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

Row = tuple[Any, ...]


class Sql(ABC):
    """Statements are written for SQLite, in the part of its dialect that `postgres_dialect` can translate."""

    @abstractmethod
    def rows(self, statement: str, *parameters: object) -> list[Row]: ...

    @abstractmethod
    def run(self, statement: str, *parameters: object) -> None:
        """It may be sent later, so its failure may be raised by a later statement or by the commit."""

    @abstractmethod
    def each(self, statement: str, rows: Iterable[Sequence[object]]) -> None: ...

    @abstractmethod
    def among(self, statement: str, *parameters: object, values: Collection[object]) -> list[Row]:
        """Run a statement whose last placeholder is `IN (*)`, for any number of values."""

    def column(self, statement: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(statement, *parameters)]

    def value(self, statement: str, *parameters: object) -> Any:
        return next(iter(self.column(statement, *parameters)), None)


class Database(Protocol):
    era: str | None  # where other servers share it: an expression whose value changes whenever it may have lost commits

    def reading(self) -> AbstractContextManager[Sql]:
        """One snapshot."""

    def writing(self, *, commit: bool = True, part: str | None = None) -> AbstractContextManager[Sql]:
        """Without a `part`, no other write runs meanwhile. With one, the caller locks whatever it reads to change."""

    def migrating(self) -> AbstractContextManager[Sql]:
        """A write that may make and alter tables."""

    def has_tables(self, sql: Sql) -> bool: ...

    def check_integrity(self) -> None: ...

    def erase_deleted(self) -> None: ...

    def close(self) -> None: ...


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
