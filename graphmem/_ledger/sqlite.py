"""The SQLite file: one writer at a time, and readers that each see a snapshot."""

import os
import sqlite3
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from graphmem._ledger import cipher
from graphmem._ledger.sql import Row, Sql, marks
from graphmem._ledger.statistics import assume_large_namespaces
from graphmem.errors import (
    DataLossError,
    FailedPreconditionError,
    GraphmemError,
    ResourceExhaustedError,
    UnavailableError,
)

_VALUES_PER_STATEMENT = 500


class SqliteSql(Sql):
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def rows(self, statement: str, *parameters: object) -> list[Row]:
        return self._connection.execute(statement, parameters).fetchall()

    def run(self, statement: str, *parameters: object) -> None:
        self._connection.execute(statement, parameters)

    def each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.executemany(statement, rows)

    def among(self, statement: str, *parameters: object, values: Collection[object]) -> list[Row]:
        listed = list(values)
        rows: list[Row] = []
        for start in range(0, len(listed), _VALUES_PER_STATEMENT):
            some = listed[start : start + _VALUES_PER_STATEMENT]
            rows += self.rows(statement.replace("IN (*)", f"IN ({marks(len(some))})"), *parameters, *some)
        return rows


class SqliteDatabase:
    era: str | None = None

    def __init__(self, path: Path, key: str | None = None) -> None:
        self._path = path
        self._rekeyed = path.with_suffix(".rekey")
        self._key = key
        self._driver = cipher.driver(encrypted=bool(key))
        self._write_lock = threading.Lock()
        self._writer: sqlite3.Connection | None = None
        self._idle_readers: list[sqlite3.Connection] = []

    @contextmanager
    def reading(self) -> Iterator[Sql]:
        with self._clear_errors():
            try:
                connection = self._idle_readers.pop()
            except IndexError:
                connection = self._connect()
            try:
                connection.execute("BEGIN")
                yield SqliteSql(connection)
            finally:
                connection.rollback()
                self._idle_readers.append(connection)

    @contextmanager
    def writing(self, *, commit: bool = True, part: str | None = None) -> Iterator[Sql]:
        with self._sole_writer() as connection:
            try:
                connection.execute("BEGIN IMMEDIATE")
                yield SqliteSql(connection)
                if commit:
                    connection.commit()
            finally:
                connection.rollback()

    @contextmanager
    def migrating(self) -> Iterator[Sql]:
        with self.writing() as sql:
            yield sql
            assume_large_namespaces(sql)

    def has_tables(self, sql: Sql) -> bool:
        return bool(sql.value("SELECT 1 FROM sqlite_master WHERE name = 'meta'"))

    def check_integrity(self) -> None:
        with self.reading() as sql:
            if sql.value("PRAGMA quick_check(1)") != "ok":
                raise DataLossError("The ledger is damaged. Restore the store from a backup.")

    def erase_deleted(self) -> None:
        """Leave no deleted byte in the file or its log. When this returns, no reader has an older snapshot either."""
        with self._sole_writer() as connection:
            self._rekeyed.unlink(missing_ok=True)  # a whole copy, if a `rekey` was killed
            connection.execute("VACUUM")  # secure_delete misses the copies that rebalancing a tree leaves behind
            # An open reader blocks this without raising.
            if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise UnavailableError("A long read kept the purge from finishing. Run it again.", "PURGE_BLOCKED")

    def copy_to(self, target: Path) -> None:
        """A consistent copy under the same key, while others go on writing."""
        with self._clear_errors(), closing(self._connect()) as connection:
            connection.execute("VACUUM INTO ?", (str(target),))
        _finish_copy(target, self._key)

    def rekey(self, new_key: str) -> None:
        """Write a copy under a new key and swap it in, so that a crash leaves one whole file or the other."""
        draft = self._rekeyed
        self.erase_deleted()
        self.close()
        try:
            self._driver = cipher.driver(encrypted=True)
            with self._clear_errors(), closing(self._connect()) as connection:
                connection.execute(f"ATTACH DATABASE ? AS draft KEY {cipher.key_literal(new_key)}", (str(draft),))
                connection.execute("SELECT sqlcipher_export('draft')")
            _finish_copy(draft, new_key)
            draft.replace(self._path)
            sync_folder(self._path.parent)
        finally:
            draft.unlink(missing_ok=True)
        self._key = new_key

    def close(self) -> None:
        with self._write_lock:
            for connection in (*self._idle_readers, self._writer):
                if connection is not None:
                    connection.close()
            self._idle_readers, self._writer = [], None

    @contextmanager
    def _sole_writer(self) -> Iterator[sqlite3.Connection]:
        with self._write_lock, self._clear_errors():
            if self._writer is None:
                connection = self._connect()
                connection.execute("PRAGMA journal_mode = WAL")
                connection.execute("PRAGMA synchronous = FULL")  # an acknowledged write survives a power cut
                connection.execute("PRAGMA secure_delete = ON")
                connection.execute("PRAGMA cache_size = -16000")
                self._writer = connection
            yield self._writer

    def _connect(self) -> sqlite3.Connection:
        connection: sqlite3.Connection = self._driver.connect(
            str(self._path), isolation_level=None, check_same_thread=False, timeout=30, cached_statements=512
        )
        if self._key:
            connection.execute("PRAGMA cipher_log_level = NONE")  # or a wrong key prints a page of its own
            connection.execute(f"PRAGMA key = {cipher.key_literal(self._key)}")
        connection.execute("PRAGMA temp_store = MEMORY")
        return connection

    @contextmanager
    def _clear_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, self._driver.Error) as error:
            if explained := self._explain(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                raise explained from error
            raise

    def _explain(self, code: int) -> GraphmemError | None:
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return ResourceExhaustedError(
                "The store's disk is full or failing, so this call stored nothing. Free some space and retry.",
                "DISK_FULL",
            )
        if code == sqlite3.SQLITE_NOTADB and (refusal := cipher.key_refusal(self._path, has_key=bool(self._key))):
            return refusal
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return DataLossError(f"{self._path} is damaged or is not a ledger. Restore it from a backup.")
        if code == sqlite3.SQLITE_BUSY:
            return UnavailableError(f"Another program has locked {self._path}. Close it, and retry.", "LEDGER_LOCKED")
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            return FailedPreconditionError(f"Cannot write to {self._path}. Check its permissions.", "STORE_UNWRITABLE")
        return None


def _finish_copy(path: Path, key: str | None) -> None:
    # A copy comes without a write-ahead log, and switching to one later would have to wait for every reader.
    with closing(SqliteDatabase(path, key)) as copy, copy.writing():
        pass
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Make a rename survive a power cut."""
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
