"""Transactions on one namespace at a time."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphmem._ledger.analyses import Analyses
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
from graphmem._ledger.upkeep import Upkeep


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


class Ledger:
    def __init__(self, path: Path) -> None:
        self._database = SqliteDatabase(path)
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
            yield Session(sql, namespace)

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
        with self._database.writing() as sql:
            set_meta(sql, "embedder", wanted)
            sql.run("UPDATE namespaces SET token = token || 'x'")  # an old index has the wrong dimension
        return wanted

    def close(self) -> None:
        self._database.close()
