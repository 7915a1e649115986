"""Transactions on one namespace at a time."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphmem._core.scope import current_scope, stop_if_unwanted
from graphmem._ledger.analyses import Analyses
from graphmem._ledger.audit import AuditTrail
from graphmem._ledger.claims import Claims
from graphmem._ledger.corrections import Corrections
from graphmem._ledger.documents import Documents
from graphmem._ledger.entities import Entities
from graphmem._ledger.facts import Facts
from graphmem._ledger.feed import Feed
from graphmem._ledger.memories import Memories
from graphmem._ledger.names import NameTable
from graphmem._ledger.schema import migrate, set_meta
from graphmem._ledger.search_reads import SearchReads
from graphmem._ledger.sql import Sql
from graphmem._ledger.sqlite import SqliteDatabase
from graphmem._ledger.threads import Threads
from graphmem._ledger.tokens import Tokens
from graphmem._ledger.upkeep import Upkeep
from graphmem.errors import DataLossError, FailedPreconditionError
from graphmem.types import AuditEntry


class Session:
    """One transaction. It cannot see or touch another namespace."""

    def __init__(self, sql: Sql, namespace: str) -> None:
        found = sql.rows("SELECT ns, token, seq FROM namespaces WHERE name = ?", namespace)
        ns, token, seq = found[0] if found else (0, "", 0)
        self.namespace = namespace
        self.feed = Feed(sql, ns, token, seq)
        self.memories = Memories(sql, ns, namespace, self.feed)
        self.analyses = Analyses(sql, ns)
        self.documents = Documents(sql, ns)
        self.names = NameTable(sql, ns)
        self.entities = Entities(sql, ns)
        self.claims = Claims(sql, ns)
        self.facts = Facts(sql, ns, self.feed)
        self.corrections = Corrections(sql, ns)
        self.threads = Threads(sql, ns)
        self.upkeep = Upkeep(sql, ns)
        self.search = SearchReads(sql, ns)


class WholeStore:
    """One transaction on what belongs to no single namespace."""

    def __init__(self, sql: Sql) -> None:
        self._sql = sql
        self.tokens = Tokens(sql)
        self.audit = AuditTrail(sql)

    def sessions(self) -> Iterator[Session]:
        return (Session(self._sql, name) for name in self._sql.column("SELECT name FROM namespaces ORDER BY name"))

    def set_embedder(self, name: str) -> None:
        set_meta(self._sql, "embedder", name)
        self._sql.run("UPDATE namespaces SET token = token || 'x'")  # an old index holds the wrong vectors

    def purges_due(self) -> dict[str, int]:
        return dict(self._sql.rows("SELECT name, purge_due FROM namespaces WHERE purge_due IS NOT NULL"))

    def note_purged(self, namespace: str, seq: int) -> None:
        self._sql.run("UPDATE namespaces SET purge_due = NULL WHERE name = ? AND purge_due = ?", namespace, seq)

    def set_paused(self, is_paused: bool) -> None:
        set_meta(self._sql, "paused", "yes" if is_paused else "")

    def is_paused(self) -> bool:
        return bool(self._sql.value("SELECT value FROM meta WHERE name = 'paused'"))


class Ledger:
    def __init__(self, path: Path, key: str | None = None) -> None:
        self._database = SqliteDatabase(path, key)
        try:
            migrate(self._database)
        except BaseException:
            self._database.close()
            raise

    @contextmanager
    def read(self, namespace: str) -> Iterator[Session]:
        with self._database.reading() as sql:
            yield Session(sql, namespace)

    @contextmanager
    def write(self, namespace: str, *, dry_run: bool = False) -> Iterator[Session]:
        with self._database.writing(commit=not dry_run) as sql:
            # Raising the counter first locks the namespace, so commits are numbered in their order.
            sql.run(
                "INSERT INTO namespaces (name, token, seq) VALUES (?, ?, 1) "
                "ON CONFLICT (name) DO UPDATE SET seq = namespaces.seq + 1",
                namespace,
                secrets.token_hex(8),
            )
            scope, session = current_scope(), Session(sql, namespace)
            if scope.stops_when_paused:
                _refuse_if_paused(sql, session)
            yield session
            stop_if_unwanted()
            if scope.audits_commits and scope.at and not dry_run:
                ids = tuple(session.memories.touched)
                entry = AuditEntry(
                    at=scope.at, who=scope.who, namespace=namespace, call=scope.call, outcome="ok", ids=ids
                )
                AuditTrail(sql).add([entry])
                scope.is_audited = True

    @contextmanager
    def whole(self, *, write: bool = False) -> Iterator[WholeStore]:
        with self._database.writing() if write else self._database.reading() as sql:
            yield WholeStore(sql)

    def refuse_if_paused(self, namespace: str) -> None:
        with self._database.reading() as sql:
            _refuse_if_paused(sql, Session(sql, namespace))

    def erase_deleted(self) -> None:
        self._database.erase_deleted()

    def check_integrity(self) -> None:
        with self._database.reading() as sql:
            if sql.value("PRAGMA quick_check(1)") != "ok":
                raise DataLossError("The ledger is damaged. Restore the store from a backup.")

    def namespaces(self, after: str, limit: int) -> list[str]:
        with self._database.reading() as sql:
            return sql.column("SELECT name FROM namespaces WHERE name > ? ORDER BY name LIMIT ?", after, limit)

    def note(self, name: str, value: str | None = None) -> str | None:
        """Read a fact about the whole store, after setting it if a value is given."""
        with self._database.reading() if value is None else self._database.writing() as sql:
            if value is not None:
                set_meta(sql, name, value)
            noted: str | None = sql.value("SELECT value FROM meta WHERE name = ?", name)
            return noted

    def commits(self) -> int:
        with self._database.reading() as sql:
            return int(sql.value("SELECT COALESCE(SUM(seq), 0) FROM namespaces"))

    def embedder(self, wanted: str) -> str:
        """The model that made the stored vectors. A store that holds none adopts `wanted`."""
        with self._database.reading() as sql:
            recorded: str | None = sql.value("SELECT value FROM meta WHERE name = 'embedder'")
            if recorded == wanted or (recorded and sql.value("SELECT 1 FROM windows LIMIT 1")):
                return recorded or wanted
        with self.whole(write=True) as store:
            store.set_embedder(wanted)
        return wanted

    def close(self) -> None:
        self._database.close()


def _refuse_if_paused(sql: Sql, session: Session) -> None:
    if WholeStore(sql).is_paused():
        fix = "everywhere. An admin can lift that with `graphmem kill-switch off`"
    elif session.upkeep.policy().write_mode == "paused":
        fix = f"in {session.namespace}. An admin can lift that with `graphmem write-mode`"
    else:
        return
    raise FailedPreconditionError(f"Writes are paused {fix}.", "WRITES_PAUSED")
