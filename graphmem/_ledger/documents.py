"""The documents that were ingested. Their chunks are memories."""

import json
from collections.abc import Collection

from graphmem._ledger.sql import Row, Table
from graphmem._wire.digests import RETIRED, Document

_CHUNKS = "SELECT COUNT(*) FROM memories m WHERE m.ns = d.ns AND m.document = d.id AND m.status != 'replaced'"
_SELECT = f"SELECT id, source, digest, ({_CHUNKS}), forgotten FROM documents d WHERE ns = ?"


class Documents(Table):
    def put(self, id_: str, source: str, digest: str, forgotten: Collection[str] = ()) -> None:
        self.delete([id_])
        row = id_, source, digest, json.dumps(sorted(forgotten))
        self._sql.run("INSERT INTO documents VALUES (?, ?, ?, ?, ?)", self._ns, *row)

    def delete(self, ids: Collection[str]) -> None:
        self._sql.among("DELETE FROM documents WHERE ns = ? AND id IN (*)", self._ns, values=ids)

    def get(self, id_: str) -> Document | None:
        return next(map(_to_document, self._sql.rows(f"{_SELECT} AND id = ?", self._ns, id_)), None)

    def page(self, after: str, limit: int) -> list[Document]:
        rows = self._sql.rows(f"{_SELECT} AND id > ? ORDER BY id LIMIT ?", self._ns, after, limit)
        return list(map(_to_document, rows))

    def clear(self) -> None:
        self._sql.run("DELETE FROM documents WHERE ns = ?", self._ns)

    def count(self) -> int:
        return int(self._sql.value("SELECT COUNT(*) FROM documents WHERE ns = ? AND digest != ?", self._ns, RETIRED))


def _to_document(row: Row) -> Document:
    return Document(row[0], row[1], row[2], row[3], tuple(json.loads(row[4])))
