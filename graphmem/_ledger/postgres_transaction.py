"""One transaction on PostgreSQL. Statements that return nothing wait, and travel with the next that does."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

import psycopg

from graphmem._ledger.postgres_connections import Connection, Connections
from graphmem._ledger.postgres_dialect import from_rows, to_parameters, translated
from graphmem._ledger.sql import Row, Sql
from graphmem.errors import UnavailableError

_Statement = tuple[str, list[list[object]]]  # with the parameters of each execution

_MOST_WAITING = 500
_REPLAN_EVERY = 5_000  # statements; a plan that was made for a small table must not outlive it


class PostgresSql(Sql):
    def __init__(self, connections: Connections, begin: str) -> None:
        self._connections = connections
        self._connection: Connection | None = None  # taken when the first statements are sent
        self._waiting: list[_Statement] = [(begin, [[]])]

    def rows(self, statement: str, *parameters: object) -> list[Row]:
        self._waiting.append((translated(statement), [to_parameters(parameters)]))
        return from_rows(self._send())

    def run(self, statement: str, *parameters: object) -> None:
        self.each(statement, [parameters])

    def each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        if listed := [to_parameters(row) for row in rows]:
            self._waiting.append((translated(statement), listed))
        if len(self._waiting) >= _MOST_WAITING:
            self._send()

    def among(self, statement: str, *parameters: object, values: Collection[object]) -> list[Row]:
        if values and statement.startswith("SELECT"):
            return self.rows(statement, *parameters, list(values))
        if values:
            self.run(statement, *parameters, list(values))
        return []

    def commit(self) -> None:
        """A commit is never sent twice: when its answer is lost, only the caller can tell whether to try again."""
        if self._connection is None:
            self._send()  # a stale connection must show itself before the commit
        self._waiting.append(("COMMIT", [[]]))
        try:
            self._send()
        except UnavailableError as error:
            if error.reason != "LEDGER_UNREACHABLE":
                raise
            raise UnavailableError(
                f"The connection to {self._connections.name} was lost during a commit, so the write may or may not be "
                "stored. Retry it with the same request_id, or read first.",
                "COMMIT_UNKNOWN",
            ) from None

    def release(self, ending: str) -> None:
        """End the transaction with this statement, if it is still open."""
        connection, self._connection = self._connection, None
        if connection is None:
            return
        try:
            if connection.pgconn.transaction_status == psycopg.pq.TransactionStatus.INTRANS:
                with suppress(psycopg.Error):  # closing the connection ends it too
                    connection.execute(ending, prepare=False)
        finally:
            self._connections.give_back(connection)

    def _send(self) -> list[Row]:
        statements, self._waiting = self._waiting, []
        if self._connection is None:
            try:
                return self._attempt(statements)
            except UnavailableError as error:
                if self._connection is None or error.reason != "LEDGER_UNREACHABLE":
                    raise
            self.release("ROLLBACK")  # it went stale in the pool, and nothing had happened on it yet
        return self._attempt(statements)

    def _attempt(self, statements: list[_Statement]) -> list[Row]:
        connection = self._connection = self._connection or self._connections.take()
        try:
            return _exchange(connection, statements)
        except psycopg.Error as error:
            is_lost = connection.closed or (isinstance(error, psycopg.OperationalError) and not error.sqlstate)
            connection.close()
            if is_lost:
                self._connections.drop_idle()
            raise self._connections.explain(error, is_lost=is_lost) from None
        except BaseException:
            connection.close()  # Ctrl-C may have left answers unread
            raise


def _exchange(connection: Connection, statements: list[_Statement]) -> list[Row]:
    """Run statements in one round trip, and return the rows of the last."""
    connection.statements += sum(len(rows) for _, rows in statements)
    if connection.statements > _REPLAN_EVERY:
        connection.statements = 0
        connection.execute("DISCARD PLANS", prepare=False)
    if len(statements) == 1:
        cursor = _execute(connection, *statements[0])
    else:
        with connection.pipeline():
            for statement in statements:
                cursor = _execute(connection, *statement)
    has_rows = cursor.pgresult is not None and cursor.pgresult.status == psycopg.pq.ExecStatus.TUPLES_OK
    return cursor.fetchall() if has_rows else []


def _execute(connection: Connection, statement: str, rows: list[list[object]]) -> psycopg.Cursor[Row]:
    cursor = connection.cursor()
    if len(rows) > 1:
        cursor.executemany(statement, rows)
    else:
        cursor.execute(statement, rows[0], prepare=bool(rows[0]) or statement.startswith("SELECT"))
    return cursor
