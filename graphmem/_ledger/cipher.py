"""Encryption of the ledger, by SQLCipher."""

import re
import sqlite3
from pathlib import Path
from typing import Any

from graphmem._settings.schema import EncryptionSettings
from graphmem.errors import FailedPreconditionError, InvalidArgumentError

_PLAIN_HEADER = b"SQLite format 3\0"
_SHORTEST_KEY = 12
_PAGE_BYTES = 4096
_RANDOM_VALUES = 250  # a page of random bytes has all 256 values, or very nearly


def read_key(settings: EncryptionSettings) -> str | None:
    if settings.key is not None and settings.key_file is not None:
        raise InvalidArgumentError("Set encryption.key or encryption.key_file, not both.", "BAD_SETTING")
    key = settings.key
    if settings.key_file is not None:
        try:
            data = Path(settings.key_file).expanduser().read_bytes()
            key = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        except (OSError, UnicodeDecodeError) as error:
            cause = error.strerror if isinstance(error, OSError) else "it is not text"
            raise InvalidArgumentError(f"Cannot read the key in {settings.key_file}: {cause}.", "BAD_SETTING") from None
    if key is not None and (len(key.strip()) < _SHORTEST_KEY or "\0" in key):
        raise InvalidArgumentError(
            f"The key is shorter than {_SHORTEST_KEY} characters. Make one with `openssl rand -hex 32`.", "BAD_SETTING"
        )
    return key and key.strip()


def driver(*, encrypted: bool) -> Any:
    """The DB-API module to use."""
    if not encrypted:
        return sqlite3
    try:
        import sqlcipher3
    except ImportError:
        raise FailedPreconditionError(
            'Encryption needs an extra: pip install ".[encryption]".', "EXTRA_MISSING"
        ) from None
    return sqlcipher3


def key_literal(key: str) -> str:
    """PRAGMA takes no parameters. 64 hex digits are used as they are, which saves 236 ms on each connection."""
    value = f"x'{key}'" if re.fullmatch(r"[0-9a-fA-F]{64}", key) else key
    return "'" + value.replace("'", "''") + "'"


def key_refusal(path: Path, *, has_key: bool) -> FailedPreconditionError | None:
    """Why a file could not be read, if the key is the reason.

    Ask only after a failure: closing any handle on the file drops the locks that SQLite holds on it in this process.
    """
    with path.open("rb") as file:
        page = file.read(_PAGE_BYTES)
    if has_key and page.startswith(_PLAIN_HEADER):
        return FailedPreconditionError(
            f"A key is set, but {path} is not encrypted. Unset the key, then encrypt it with `graphmem rekey`.",
            "NOT_ENCRYPTED",
        )
    if page.startswith(_PLAIN_HEADER) or len(set(page)) < _RANDOM_VALUES or path.stat().st_size % _PAGE_BYTES:
        return None
    if has_key:
        return FailedPreconditionError(
            f"The key does not open {path}. Check encryption.key_file or GRAPHMEM_ENCRYPTION_KEY.", "WRONG_KEY"
        )
    return FailedPreconditionError(
        f"{path} looks encrypted, and no key is set. Set encryption.key_file or GRAPHMEM_ENCRYPTION_KEY. "
        "If it never had a key, it is damaged: restore it from a backup.",
        "KEY_MISSING",
    )
