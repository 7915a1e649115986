"""The documents that were ingested. Their chunks are memories."""

from collections.abc import Collection

from graphmem._core.records import Document
from graphmem._ledger.sql import Table

_CHUNKS = "SELECT COUNT(*) FROM memories m WHERE m.ns = d.ns AND m.document = d.id AND m.status != 'replaced'"
_SELECT = f"SELECT id, source, digest, ({_CHUNKS}) FROM documents d WHERE ns = ?"


class Documents(Table):
    def put(self, id_: str, source: str, digest: str) -> None:
        self.delete([id_])
        self._sql.run("INSERT INTO documents VALUES (?, ?, ?, ?)", self._ns, id_, source, digest)

    def delete(self, ids: Collection[str]) -> None:
        self._sql.among("DELETE FROM documents WHERE ns = ? AND id IN (*)", self._ns, values=ids)

    def mark_incomplete(self, ids: Collection[str]) -> None:
        """These lost chunks, so they no longer match their files. One that lost all of them goes."""
        self._sql.among("UPDATE documents SET digest = '' WHERE ns = ? AND id IN (*)", self._ns, values=ids)
        is_empty = "NOT EXISTS (SELECT 1 FROM memories m WHERE m.ns = documents.ns AND m.document = documents.id)"
        self._sql.among(f"DELETE FROM documents WHERE ns = ? AND {is_empty} AND id IN (*)", self._ns, values=ids)

    def get(self, id_: str) -> Document | None:
        return next((Document(*row) for row in self._sql.rows(f"{_SELECT} AND id = ?", self._ns, id_)), None)

    def page(self, after: str, limit: int) -> list[Document]:
        rows = self._sql.rows(f"{_SELECT} AND id > ? ORDER BY id LIMIT ?", self._ns, after, limit)
        return [Document(*row) for row in rows]

    def clear(self) -> None:
        self._sql.run("DELETE FROM documents WHERE ns = ?", self._ns)

    def count(self) -> int:
        return int(self._sql.value("SELECT COUNT(*) FROM documents WHERE ns = ?", self._ns))
