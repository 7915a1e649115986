"""What changed since an index last looked."""

from collections.abc import Iterable
from typing import Literal

from graphmem._ledger.sql import Sql, Table

Kind = Literal["memory", "fact"]


class Feed(Table):
    def __init__(self, sql: Sql, ns: int, token: str, seq: int) -> None:
        super().__init__(sql, ns)
        self.token = token
        self.seq = seq

    def note(self, kind: Kind, ids: Iterable[object]) -> None:
        self._sql.each(
            "INSERT INTO feed VALUES (?, ?, ?, ?) ON CONFLICT (ns, kind, id) DO UPDATE SET seq = excluded.seq",
            ((self._ns, kind, str(id_), self.seq) for id_ in ids),
        )

    def since(self, kind: Kind, seq: int) -> list[str]:
        return self._sql.column("SELECT id FROM feed WHERE ns = ? AND kind = ? AND seq > ?", self._ns, kind, seq)
