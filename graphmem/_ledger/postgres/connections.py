"""Connections to PostgreSQL, and what its failures mean. No message here holds the URL's password."""

import logging
import re
import time
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.types.numeric import Int8Dumper
from psycopg_pool import ConnectionPool, PoolClosed, PoolTimeout

from graphmem._ledger.postgres.dialect import PLANNER_SETTINGS, SCHEMA
from graphmem._ledger.postgres.pipeline import Connection
from graphmem._running.scope import stop_if_unwanted
from graphmem.errors import (
    DataLossError,
    FailedPreconditionError,
    GraphmemError,
    InvalidArgumentError,
    ResourceExhaustedError,
    UnavailableError,
)

MOST_CONNECTIONS = 16
WAIT_SECONDS = 30.0  # for a lock, or for a free connection
_RECONNECT_SECONDS = 5.0  # long enough for a restart
_LOOK_SECONDS = 0.2
_OLDEST_VERSION = 13
_DEFAULTS = {  # the URL may say otherwise
    "application_name": "graphmem",
    "connect_timeout": "3",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "tcp_user_timeout": "15000",
    "target_session_attrs": "read-write",  # a standby would answer without the latest writes
}
_SETTINGS = {
    **PLANNER_SETTINGS,
    "search_path": SCHEMA,
    "lock_timeout": f"{WAIT_SECONDS:.0f}s",
    "statement_timeout": "0",
    "idle_in_transaction_session_timeout": "0",  # a read keeps its snapshot while an index is built
    "extra_float_digits": "3",
    "tcp_keepalives_idle": "10",  # so that the locks of a machine that vanished are freed
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
}
# A failure to connect has no code, only these words. Waiting would not mend any of them.
_REFUSALS = {
    r"authentication failed|no password supplied|role .* does not exist|not permitted to log in": (
        "refused the user or the password. Correct them in ledger.url"
    ),
    r"database .* does not exist": "has no such database. Make it with `createdb`, or correct ledger.url",
    r"pg_hba\.conf|permission denied for database": "does not let this user in from here. Check its pg_hba.conf",
    r"certificate|does not support SSL|invalid \w+ value": "could not be used as asked. Check ledger.url's options",
}

logging.getLogger("psycopg.pool").addHandler(logging.NullHandler())  # callers get each failure as an error


class Connections:
    """psycopg's pool connects in the background, so the cause of a failure is kept for the caller that waits."""

    def __init__(self, url: str) -> None:
        given = _parsed(url)
        self._options: dict[str, Any] = {**_DEFAULTS, **given, "client_encoding": "UTF8"}
        host, port, name = given.get("host", "this machine"), given.get("port", "5432"), given.get("dbname")
        self.name = f"PostgreSQL at {host}:{port}" + (f"/{name}" if name else "")
        self._failure: GraphmemError | None = None  # of the latest attempt to connect
        connector: Any = SimpleNamespace(connect=self._connect)
        # No retries of its own: their backoff would outlast a restart of PostgreSQL.
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            connection_class=connector, min_size=0, max_size=MOST_CONNECTIONS, reconnect_timeout=0, open=True
        )

    def take(self) -> Connection:
        began, earlier = time.monotonic(), self._failure
        while not self._pool.closed:
            with suppress(PoolTimeout, PoolClosed):
                return self._pool.getconn(_LOOK_SECONDS)
            waited, failure = time.monotonic() - began, self._failure
            if failure and failure is not earlier and (not failure.retryable or waited > _RECONNECT_SECONDS):
                raise failure
            if waited > WAIT_SECONDS:
                raise UnavailableError(f"Every connection to {self.name} is in use. Retry shortly.", "LEDGER_LOCKED")
            if failure:
                stop_if_unwanted()
        raise FailedPreconditionError("The store is closed. Open it again.", "CLOSED")

    def give_back(self, connection: Connection) -> None:
        if connection.pgconn.transaction_status != psycopg.pq.TransactionStatus.IDLE:
            connection.close()
        self._pool.putconn(connection)

    def drop_idle(self) -> None:
        """When one connection has gone stale, so have the others."""
        self._pool.drain()

    def close(self) -> None:
        self._pool.close()

    def explain(self, error: psycopg.Error, *, is_lost: bool) -> Exception:
        """The server's own message is left out, since it may quote stored text."""
        code = error.sqlstate or ""
        if is_lost or code in ("25006", "57014"):  # demoted to a standby, or cancelled by an administrator
            return UnavailableError(
                f"The connection to {self.name} was lost, so this call stored nothing. Retry it.", "LEDGER_UNREACHABLE"
            )
        if code in ("55P03", "40P01", "40001"):
            return UnavailableError(f"Another transaction holds a lock in {self.name}. Retry shortly.", "LEDGER_LOCKED")
        if code == "54000":
            return InvalidArgumentError(
                "A key, name or id is too long for PostgreSQL to index, which allows about 2,600 bytes for a key, or "
                "for the two names of a fact. Shorten it.",
                "LIMIT_EXCEEDED",
            )
        if code.startswith(("53", "58")):
            return ResourceExhaustedError(
                f"{self.name} is out of disk or memory, so this call stored nothing. Free some and retry.", "DISK_FULL"
            )
        if code == "42501":
            return FailedPreconditionError(
                f"The user of ledger.url lacks a right in {self.name}. Make it the owner of the database.",
                "STORE_UNWRITABLE",
            )
        if code in ("XX001", "XX002", "42P01"):
            return DataLossError(f"The ledger in {self.name} is damaged, or lacks a table. Restore it from a backup.")
        return error

    def _connect(self, *_: object, **__: object) -> Connection:
        try:
            connection, self._failure = self._new_connection(), None
        except (psycopg.Error, GraphmemError) as error:
            self._failure = error if isinstance(error, GraphmemError) else self._refusal(str(error))
            raise self._failure from None
        return connection

    def _new_connection(self) -> Connection:
        connection = Connection.connect(
            autocommit=True, prepare_threshold=None, cursor_factory=psycopg.RawCursor, **self._options
        )
        try:
            self._check_server(connection)
            connection.adapters.register_dumper(int, Int8Dumper)  # or each size of number gets a plan of its own
            connection.execute(
                "".join(f"SET {name} = '{value}';" for name, value in _SETTINGS.items())
                # An acknowledged write must be on the disk. A stricter setting is left as it is.
                + "SELECT set_config('synchronous_commit', 'on', false) "
                "WHERE current_setting('synchronous_commit') = 'off'",
            )
        except BaseException:
            connection.close()
            raise
        return connection

    def _check_server(self, connection: Connection) -> None:
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            raise FailedPreconditionError(
                f"{self.name} is encoded in {encoding}, which cannot hold all text. "
                "Make a database with `createdb --encoding UTF8 --template template0`.",
                "LEDGER_REFUSED",
            )
        if connection.info.server_version < _OLDEST_VERSION * 10_000:
            raise FailedPreconditionError(f"{self.name} is too old. Use {_OLDEST_VERSION} or later.", "LEDGER_REFUSED")

    def _refusal(self, message: str) -> GraphmemError:
        for pattern, cause in _REFUSALS.items():
            if re.search(pattern, message):
                return FailedPreconditionError(f"{self.name} {cause}.", "LEDGER_REFUSED")
        cause = message.partition("\n")[0].rpartition(": ")[2].strip()
        if password := self._options.get("password"):
            cause = cause.replace(password, "...")
        return UnavailableError(
            f"Cannot reach {self.name} ({cause}). Check that it is running, and check ledger.url.", "LEDGER_UNREACHABLE"
        )


def _parsed(url: str) -> dict[str, str]:
    with suppress(psycopg.Error, UnicodeError):  # its message would quote the URL
        given = {name: str(value) for name, value in conninfo_to_dict(url.strip()).items()}
        # An unescaped @ or / in a password would make part of it a host, a port or a database, which messages name.
        is_split_well = "@" not in given.get("host", "") + given.get("dbname", "")
        if re.match(r"\s*postgres(ql)?://", url) and is_split_well and re.fullmatch(r"[\d,]*", given.get("port", "")):
            return given
    raise InvalidArgumentError(
        "ledger.url is not a PostgreSQL URL. Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, and "
        "percent-encode any @, /, ? or % in the password.",
        "BAD_SETTING",
    )
