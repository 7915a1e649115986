"""The SQLite file: one writer at a time, and readers that each see a snapshot."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphmem._ledger.sql import Sql
from graphmem.errors import DataLossError, FailedPreconditionError, GraphmemError, ResourceExhaustedError


class SqliteDatabase:
    def __init__(self, path: Path) -> None:
        self._path = path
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
                yield Sql(connection)
            finally:
                connection.rollback()
                self._idle_readers.append(connection)

    @contextmanager
    def writing(self, *, commit: bool = True) -> Iterator[Sql]:
        with self._write_lock, self._clear_errors():
            if self._writer is None:
                self._writer = self._connect_writer()
            try:
                self._writer.execute("BEGIN IMMEDIATE")
                yield Sql(self._writer)
                if commit:
                    self._writer.commit()
            finally:
                self._writer.rollback()

    def close(self) -> None:
        with self._write_lock:
            for connection in (*self._idle_readers, self._writer):
                if connection is not None:
                    connection.close()
            self._idle_readers, self._writer = [], None

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._path, isolation_level=None, check_same_thread=False, timeout=30, cached_statements=512
        )
        connection.execute("PRAGMA temp_store = MEMORY")
        return connection

    def _connect_writer(self) -> sqlite3.Connection:
        connection = self._connect()
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")  # an acknowledged write survives a power cut
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA cache_size = -16000")
        return connection

    @contextmanager
    def _clear_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if explained := self._explain(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                raise explained from error
            raise

    def _explain(self, code: int) -> GraphmemError | None:
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return ResourceExhaustedError(
                "The store's disk is full or failing, so this call stored nothing. Free some space and retry.",
                "DISK_FULL",
            )
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return DataLossError(f"{self._path} is damaged or is not a ledger. Restore it from a backup.")
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            return FailedPreconditionError(f"Cannot write to {self._path}. Check its permissions.", "STORE_UNWRITABLE")
        return None
