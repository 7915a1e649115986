"""What changed since an index last looked."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from graphmem._ledger.sql import Sql, Table

Kind = Literal["memory", "fact"]

_NOTED = "ON CONFLICT (ns, kind, id) DO UPDATE SET seq = excluded.seq"


class Position(NamedTuple):
    """A place in the history of a shared namespace. A restored database reuses a `seq`, but in another era."""

    token: str
    era: str
    seq: int
    purged: int


class Feed(Table):
    def __init__(self, sql: Sql, ns: int, token: str, seq: int) -> None:
        super().__init__(sql, ns)
        self.token = token
        self.seq = seq
        self.memories_noted = 0  # by this transaction
        self.is_overtaken = False  # an index has since dropped something that this snapshot may still have

    def note(self, kind: Kind, ids: Collection[object]) -> None:
        self.memories_noted += len(ids) if kind == "memory" else 0
        self._sql.each(
            f"INSERT INTO feed VALUES (?, ?, ?, ?) {_NOTED}",
            ((self._ns, kind, str(id_), self.seq) for id_ in ids),
        )

    def since(self, kind: Kind, seq: int) -> list[str]:
        return self._sql.column("SELECT id FROM feed WHERE ns = ? AND kind = ? AND seq > ?", self._ns, kind, seq)

    def note_era(self, era: str) -> None:
        self._sql.run(f"INSERT INTO feed VALUES (?, 'era', {era}, ?) {_NOTED}", self._ns, self.seq)

    def note_purge(self) -> None:
        self._sql.run(f"INSERT INTO feed VALUES (?, 'purge', '', ?) {_NOTED}", self._ns, self.seq)

    def position(self, seen: Position | None) -> tuple[Position, bool]:
        """Where the namespace is now, and whether it came here from `seen` with no restore or purge on the way."""
        rows = self._sql.rows("SELECT id, seq FROM feed WHERE ns = ? AND kind IN ('era', 'purge')", self._ns)
        eras: dict[str, int] = dict(rows)
        purged = eras.pop("", 0)
        now = Position(self.token, max(eras, key=eras.__getitem__, default=""), self.seq, purged)
        return now, seen is None or (
            (seen.token, seen.purged) == (self.token, purged) and eras.get(seen.era, 0) >= seen.seq
        )
