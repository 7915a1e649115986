"""Opens the ledger that the settings name."""

from pathlib import Path

from graphmem._ledger.cipher import read_key
from graphmem._ledger.ledger import Ledger
from graphmem._settings.schema import FOLLOWED_FILE, LEDGER_FILE, Settings
from graphmem.errors import DataLossError, FailedPreconditionError, InvalidArgumentError

_SMALLEST_LEDGER = 512  # bytes: one page


def open_ledger(folder: Path, settings: Settings) -> Ledger:
    if not settings.ledger.url:
        if (folder / FOLLOWED_FILE).exists() and not (folder / LEDGER_FILE).exists():
            raise FailedPreconditionError(
                f"{folder} holds the indexes of a PostgreSQL ledger, and ledger.url is not set. "
                "Set it, or name another folder.",
                "LEDGER_DIFFERS",
            )
        _refuse_if_lost(folder)
        return Ledger(folder / LEDGER_FILE, read_key(settings.encryption))
    if settings.encryption.key is not None or settings.encryption.key_file is not None:
        raise InvalidArgumentError(
            "encryption.key encrypts only a SQLite ledger. With ledger.url, unset it, and encrypt the disks of "
            "PostgreSQL and of this server.",
            "BAD_SETTING",
        )
    if (folder / LEDGER_FILE).exists():
        raise FailedPreconditionError(
            f"{folder} holds a SQLite ledger, but ledger.url is set. Unset it, or name another folder. "
            "`graphmem export` and `graphmem restore` move a store to PostgreSQL.",
            "LEDGER_DIFFERS",
        )
    try:
        from graphmem._ledger.postgres.database import PostgresDatabase
    except ImportError:
        raise FailedPreconditionError(
            'ledger.url needs an extra: pip install ".[postgres]".', "EXTRA_MISSING"
        ) from None
    return Ledger(PostgresDatabase(settings.ledger.url))


def _refuse_if_lost(folder: Path) -> None:
    """SQLite would take an empty or a missing file for a new database."""
    file = folder / LEDGER_FILE
    was_used = any((folder / name).exists() for name in ("commits", "graph", "search"))
    if file.stat().st_size < _SMALLEST_LEDGER if file.exists() else was_used:
        raise DataLossError(
            f"{file} is empty or missing, though a store was here. Restore it from a backup, or delete the folder to "
            "start afresh."
        )
