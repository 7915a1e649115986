"""One transaction on PostgreSQL. Statements that return nothing wait, and travel with the next that does."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

import psycopg

from graphmem._ledger.postgres.connections import Connections
from graphmem._ledger.postgres.dialect import from_rows, to_parameters, translated
from graphmem._ledger.postgres.pipeline import Connection, Statement
from graphmem._ledger.sql import Row, Sql
from graphmem.errors import UnavailableError

_MOST_WAITING = 500


class PostgresSql(Sql):
    def __init__(self, connections: Connections, begin: str) -> None:
        self._connections = connections
        self._connection: Connection | None = None  # taken when the first statements are sent
        self._waiting: list[Statement] = [(begin, ())]

    def rows(self, statement: str, *parameters: object) -> list[Row]:
        self._waiting.append((translated(statement), to_parameters(parameters)))
        return from_rows(self._send())

    def run(self, statement: str, *parameters: object) -> None:
        self.each(statement, [parameters])

    def each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self._waiting += [(translated(statement), to_parameters(row)) for row in rows]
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
        self._waiting.append(("COMMIT", ()))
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

    def release(self) -> None:
        """Roll the transaction back if it is still open, and give up its connection."""
        connection, self._connection = self._connection, None
        if connection is None:
            return
        try:
            if connection.pgconn.transaction_status == psycopg.pq.TransactionStatus.INTRANS:
                with suppress(psycopg.Error):  # closing the connection ends it too
                    connection.exchange([("ROLLBACK", ())])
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
            self.release()  # it went stale in the pool, and nothing had happened on it yet
        return self._attempt(statements)

    def _attempt(self, statements: list[Statement]) -> list[Row]:
        connection = self._connection = self._connection or self._connections.take()
        try:
            return connection.exchange(statements)
        except psycopg.Error as error:
            is_lost = error.diag.severity_nonlocalized != "ERROR"  # anything else ends the session
            connection.close()
            if is_lost:
                self._connections.drop_idle()
            raise self._connections.explain(error, is_lost=is_lost) from None
        except BaseException:
            connection.close()  # Ctrl-C may have left answers unread
            raise
