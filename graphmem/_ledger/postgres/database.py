"""A PostgreSQL database that several servers share: a writer for each namespace, and readers that see a snapshot."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from weakref import WeakValueDictionary

import psycopg

from graphmem._ledger.postgres import dialect
from graphmem._ledger.postgres.connections import MOST_CONNECTIONS, WAIT_SECONDS, Connections
from graphmem._ledger.postgres.pipeline import Connection
from graphmem._ledger.postgres.transaction import PostgresSql
from graphmem._ledger.sql import Sql
from graphmem.errors import DataLossError, FailedPreconditionError, UnavailableError

_STORE_LOCK = int.from_bytes(b"graphmem")  # an advisory lock: shared by writes to a part, held alone for the whole
_SILENCE_SECONDS = 20  # then a server that froze during a write loses its lock, before those who wait give up

# What could still see a row that was deleted before transaction $1, and so would make VACUUM keep it.
_HOLDS_OLD_ROWS = """
SELECT pg_snapshot_xmin(pg_current_snapshot()) < $1::text::xid8 OR EXISTS (
    SELECT 1 FROM (
        SELECT backend_xmin AS oldest FROM pg_stat_activity
        WHERE usesysid IS NOT NULL AND pid != pg_backend_pid() AND (datname = current_database() OR datname IS NULL)
        UNION ALL SELECT slot.xmin FROM pg_replication_slots slot
    ) others WHERE age(oldest) > age($1::text::xid8::xid)
)"""


class PostgresDatabase:
    era: str | None = dialect.ERA

    def __init__(self, url: str) -> None:
        self._connections = Connections(url)
        self._writers = threading.BoundedSemaphore(MOST_CONNECTIONS // 2)  # waiting writes must not starve reads
        self._turns: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._turns_lock = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[Sql]:
        sql = PostgresSql(self._connections, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield sql
        finally:
            sql.release()

    @contextmanager
    def writing(self, *, commit: bool = True, part: str | None = None) -> Iterator[Sql]:
        with self._turn(part), self._writers:
            # Each statement sees all that was committed before it, and so all that came before the locks.
            sql = PostgresSql(self._connections, "BEGIN ISOLATION LEVEL READ COMMITTED")
            try:
                if part is None:
                    sql.run("SELECT pg_advisory_xact_lock(?)", _STORE_LOCK)
                else:
                    sql.run(
                        "SELECT pg_advisory_xact_lock_shared(?), "
                        f"set_config('idle_in_transaction_session_timeout', '{_SILENCE_SECONDS}s', true)",
                        _STORE_LOCK,
                    )
                yield sql
                if commit:
                    sql.commit()
                else:
                    sql.value("SELECT 1")  # a dry run fails where the real one would
            finally:
                sql.release()

    def has_tables(self, sql: Sql) -> bool:
        return "meta" in dialect.tables(sql)

    @contextmanager
    def migrating(self) -> Iterator[Sql]:
        with self.writing() as sql:
            dialect.create_schema(sql)
            yield sql
            dialect.shape_statistics(sql)

    def check_integrity(self) -> None:
        """PostgreSQL checks each page as it reads it, so every table is read."""
        with self.reading() as sql:
            sql.run("SET LOCAL enable_indexscan = off")
            sql.run("SET LOCAL enable_seqscan = on")
            counts = {table: sql.value(f"SELECT COUNT(*) FROM {table}") for table in dialect.tables(sql)}
        if not counts.get("meta"):
            raise DataLossError(f"The ledger in {self._connections.name} is gone. Restore it from a backup.")

    def erase_deleted(self) -> None:
        """Rewrite every table. When this returns, no reader on any server has an older snapshot either."""
        with self.reading() as sql:
            tables = dialect.tables(sql)
        connection = self._connections.take()
        try:
            _outwait_snapshots(connection)
            # Calls queue behind a rewrite that waits for its lock, so it steps aside every second.
            connection.execute("SET lock_timeout = '1s'")
            for table in tables:
                _rewrite(connection, table)
        except psycopg.Error as error:
            raise self._connections.explain(error, is_lost=connection.closed) from None
        finally:
            connection.close()
            self._connections.give_back(connection)

    def close(self) -> None:
        self._connections.close()

    def _turn(self, part: str | None) -> AbstractContextManager[object]:
        """This server's writes to one part queue here, where they hold no connection."""
        with self._turns_lock:
            return nullcontext() if part is None else self._turns.setdefault(part, threading.Lock())


def _outwait_snapshots(connection: Connection) -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    [(horizon,)] = connection.execute("SELECT pg_snapshot_xmax(pg_current_snapshot())::text").fetchall()
    while connection.execute(_HOLDS_OLD_ROWS, [horizon]).fetchall()[0][0]:
        _pause_before(deadline)


def _rewrite(connection: Connection, table: str) -> None:
    def file() -> object:
        return connection.execute("SELECT pg_relation_filenode($1::text::regclass)", [table]).fetchone()

    deadline, old_file = time.monotonic() + WAIT_SECONDS, file()
    while True:
        try:
            connection.execute(f"VACUUM FULL {table}")
            break
        except (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected):
            _pause_before(deadline)
    if file() == old_file:  # PostgreSQL only warns
        raise FailedPreconditionError(
            f"Only its owner can rewrite the table {table}. Purge as the user that made it.", "STORE_UNWRITABLE"
        )


def _pause_before(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise UnavailableError(
            "A long transaction, a backup or a lagging replica kept the purge from finishing. Run it again.",
            "PURGE_BLOCKED",
        ) from None
    time.sleep(0.05)
