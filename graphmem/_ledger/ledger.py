"""Transactions on one namespace at a time."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from graphmem._ledger.analyses import Analyses
from graphmem._ledger.audit import AuditTrail
from graphmem._ledger.claims import Claims
from graphmem._ledger.corrections import Corrections
from graphmem._ledger.documents import Documents
from graphmem._ledger.entities import Entities
from graphmem._ledger.facts import Facts
from graphmem._ledger.feed import Feed
from graphmem._ledger.leads import Leads
from graphmem._ledger.memories import Memories
from graphmem._ledger.names import NameTable
from graphmem._ledger.notes import Notes
from graphmem._ledger.readings import Readings, namespaces_at
from graphmem._ledger.schema import get_meta, migrate, refuse_newer, set_meta
from graphmem._ledger.search_reads import SearchReads
from graphmem._ledger.sql import Database, Sql
from graphmem._ledger.sqlite import SqliteDatabase
from graphmem._ledger.threads import Threads
from graphmem._ledger.tokens import Tokens
from graphmem._ledger.upkeep import Upkeep
from graphmem._running.scope import current_scope, stop_if_unwanted
from graphmem.errors import FailedPreconditionError
from graphmem.types import AuditEntry

ERASURE_DUE = "erasure_due"  # a note, set while something forgotten may still be on the disk


class Session:
    """One transaction. It cannot see or touch another namespace."""

    def __init__(self, sql: Sql, namespace: str, *, is_snapshot: bool = False) -> None:
        found = sql.rows("SELECT ns, token, seq FROM namespaces WHERE name = ?", namespace)
        ns, token, seq = found[0] if found else (0, "", 0)
        self._sql = sql
        self.namespace = namespace
        self.feed = Feed(sql, ns, token, seq)
        self.memories = Memories(sql, ns, namespace, self.feed)
        self.analyses = Analyses(sql, ns)
        self.documents = Documents(sql, ns)
        self.names = NameTable(sql, ns)
        self.entities = Entities(sql, ns)
        self.readings = Readings(sql, ns)
        self.leads = Leads(sql, ns)
        self.notes = Notes(sql, ns)
        self.claims = Claims(sql, ns)
        self.facts = Facts(sql, ns, self.feed, is_snapshot=is_snapshot)
        self.corrections = Corrections(sql, ns)
        self.threads = Threads(sql, ns)
        self.upkeep = Upkeep(sql, ns)
        self.search = SearchReads(sql, ns)

    def ask_for_erasure(self) -> None:
        set_meta(self._sql, ERASURE_DUE, secrets.token_hex(8))

    def refuse_if_paused(self) -> None:
        if WholeStore(self._sql).is_paused():
            fix = "everywhere. An admin can lift that with `graphmem kill-switch off`"
        elif self.upkeep.policy().write_mode == "paused":
            fix = f"in {self.namespace}. An admin can lift that with `graphmem write-mode`"
        else:
            return
        raise FailedPreconditionError(f"Writes are paused {fix}.", "WRITES_PAUSED")


class WholeStore:
    """One transaction on what belongs to no single namespace."""

    def __init__(self, sql: Sql) -> None:
        self._sql = sql
        self.tokens = Tokens(sql)
        self.audit = AuditTrail(sql)

    def sessions(self) -> Iterator[Session]:
        return (Session(self._sql, name) for name in self._sql.column("SELECT name FROM namespaces ORDER BY name"))

    def set_embedder(self, name: str, model: str | None = None, revision: str | None = None) -> None:
        set_meta(self._sql, "embedder", name)
        set_meta(self._sql, f"revision of {model or name}", revision or "")
        self._sql.run("UPDATE namespaces SET token = token || 'x'")  # an old index holds the wrong vectors

    def namespaces_to_read(self, stage: int) -> list[str]:
        return namespaces_at(self._sql, stage)

    def purges_due(self) -> dict[str, int]:
        return dict(self._sql.rows("SELECT name, purge_due FROM namespaces WHERE purge_due IS NOT NULL"))

    def set_paused(self, is_paused: bool) -> None:
        set_meta(self._sql, "paused", "yes" if is_paused else "")

    def is_paused(self) -> bool:
        return bool(self._sql.value("SELECT value FROM meta WHERE name = 'paused'"))


class Ledger:
    def __init__(self, where: Path | Database, key: str | None = None) -> None:
        self._database: Database = SqliteDatabase(where, key) if isinstance(where, Path) else where
        self._embedder: str | None = None
        self.on_commit: Callable[[str, int], None] = lambda namespace, memories: None
        self.is_shared = self._database.era is not None
        try:
            migrate(self._database)
        except BaseException:
            self._database.close()
            raise

    @contextmanager
    def read(self, namespace: str) -> Iterator[Session]:
        with self._database.reading() as sql:
            yield Session(sql, namespace, is_snapshot=True)

    @contextmanager
    def write(self, namespace: str, *, dry_run: bool = False) -> Iterator[Session]:
        with self._database.writing(commit=not dry_run, part=namespace) as sql:
            # Raising the counter first locks the namespace, so commits are numbered in their order.
            sql.run(
                "INSERT INTO namespaces (name, token, seq) VALUES (?, ?, 1) "
                "ON CONFLICT (name) DO UPDATE SET seq = namespaces.seq + 1",
                namespace,
                secrets.token_hex(8),
            )
            scope, session = current_scope(), Session(sql, namespace)
            if self._database.era:
                session.feed.note_era(self._database.era)
                self.refuse_if_changed(session)
            if scope.stops_when_paused:
                session.refuse_if_paused()
            yield session
            stop_if_unwanted()
            if scope.audits_commits and scope.at and not dry_run:
                ids = tuple(session.memories.touched)
                entry = AuditEntry(
                    at=scope.at, who=scope.who, namespace=namespace, call=scope.call, outcome="ok", ids=ids
                )
                AuditTrail(sql).add([entry])
                scope.is_audited = True
        if not dry_run:
            self.on_commit(namespace, session.feed.memories_noted)

    @contextmanager
    def whole(self, *, write: bool = False) -> Iterator[WholeStore]:
        with self._database.writing() if write else self._database.reading() as sql:
            yield WholeStore(sql)

    def erase_deleted(self) -> None:
        self._database.erase_deleted()

    def check_integrity(self) -> None:
        self._database.check_integrity()

    def namespaces(self, after: str, limit: int) -> list[str]:
        with self._database.reading() as sql:
            return sql.column("SELECT name FROM namespaces WHERE name > ? ORDER BY name LIMIT ?", after, limit)

    def note(self, name: str) -> str | None:
        """A fact about the whole store."""
        with self._database.reading() as sql:
            return get_meta(sql, name)

    def replace_note(self, name: str, old: str | None, new: str) -> bool:
        """Set a note if it is still `old`. Of several servers that try, one succeeds."""
        with self._database.writing() as sql:
            if is_first := get_meta(sql, name) == old:
                set_meta(sql, name, new)
            return is_first

    def add_audit(self, entries: Iterable[AuditEntry], drop_before: datetime) -> None:
        with self._database.writing(part="the audit") as sql:  # no namespace has a space in its name
            AuditTrail(sql).add(entries)
            AuditTrail(sql).drop_before(drop_before)

    def note_purged(self, namespace: str, seq: int) -> None:
        with self._database.writing() as sql:
            sql.run("UPDATE namespaces SET purge_due = NULL WHERE name = ? AND purge_due = ?", namespace, seq)
            if self.is_shared:
                Session(sql, namespace).feed.note_purge()
                set_meta(sql, "purge", secrets.token_hex(8))

    def latest_purge(self) -> str | None:
        """Changes whenever any server has purged."""
        return self.note("purge")

    def commits(self) -> int:
        with self._database.reading() as sql:
            return int(sql.value("SELECT COALESCE(SUM(seq), 0) FROM namespaces"))

    def use_embedder(self, wanted: str) -> None:
        """Refuse a model other than the one that made the stored vectors. A store that holds none adopts it."""
        self._embedder = wanted
        if self.note("embedder") == wanted:
            return
        with self._database.writing() as sql:
            recorded = get_meta(sql, "embedder")
            if recorded == wanted:
                return
            if recorded and sql.value("SELECT 1 FROM windows LIMIT 1"):
                raise _other_embedder(recorded, wanted)
            WholeStore(sql).set_embedder(wanted)

    def refuse_if_changed(self, session: Session) -> None:
        """Another server may have moved a shared ledger to a new format or embedder since this one opened it."""
        statement = "SELECT name, value FROM meta WHERE name IN ('embedder', 'format_version')"
        notes: dict[str, str] = dict(session._sql.rows(statement))
        refuse_newer(int(notes["format_version"]))
        if self._embedder and notes.get("embedder", self._embedder) != self._embedder:
            raise _other_embedder(notes["embedder"], self._embedder)

    def close(self) -> None:
        self._database.close()


def _other_embedder(recorded: str, wanted: str) -> FailedPreconditionError:
    return FailedPreconditionError(
        f"This store was embedded with {recorded}, but models.embedder and models.language give {wanted}. "
        "Change the setting back, or run `graphmem reembed`.",
        "EMBEDDER_CHANGED",
    )
