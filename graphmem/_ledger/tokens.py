"""Bearer tokens. Only their hashes are stored."""

import hashlib
import json
import secrets
from collections.abc import Sequence
from datetime import datetime

from graphmem._ledger.sql import Row, Sql
from graphmem._wire.times import from_micros, to_micros
from graphmem.types import Token

_SELECT = "SELECT id, name, grants, created_at, revoked_at FROM tokens"


class Tokens:
    def __init__(self, sql: Sql) -> None:
        self._sql = sql

    def create(self, name: str, grants: Sequence[str], now: datetime) -> Token:
        id_, secret = secrets.token_hex(4), f"gmem_{secrets.token_urlsafe(32)}"
        row = id_, _hashed(secret), name, json.dumps(list(grants)), to_micros(now)
        self._sql.run("INSERT INTO tokens VALUES (?, ?, ?, ?, ?, NULL)", *row)
        return Token(id=id_, name=name, grants=tuple(grants), created_at=now, secret=secret)

    def revoke(self, id_: str, now: datetime) -> Token | None:
        self._sql.run("UPDATE tokens SET revoked_at = ? WHERE id = ? AND revoked_at IS NULL", to_micros(now), id_)
        return next(map(_to_token, self._sql.rows(f"{_SELECT} WHERE id = ?", id_)), None)

    def holder(self, secret: str) -> Token | None:
        rows = self._sql.rows(f"{_SELECT} WHERE hash = ? AND revoked_at IS NULL", _hashed(secret))
        return next(map(_to_token, rows), None)

    def all(self) -> list[Token]:
        return list(map(_to_token, self._sql.rows(f"{_SELECT} ORDER BY created_at, id")))

    def any_ever(self) -> bool:
        """Revoked ones count: revoking the last token must not throw the store open."""
        return bool(self._sql.value("SELECT 1 FROM tokens LIMIT 1"))


def _hashed(secret: str) -> str:
    # A token has 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def _to_token(row: Row) -> Token:
    id_, name, grants, created_at, revoked_at = row
    created, revoked = from_micros(created_at), from_micros(revoked_at)
    return Token(id=id_, name=name, grants=tuple(json.loads(grants)), created_at=created, revoked_at=revoked)
