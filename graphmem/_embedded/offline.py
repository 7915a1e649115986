"""Work on a store's files, which no call can do: back it up, change its key, change its embedder."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from graphmem._embedded.lock import StoreLock
from graphmem._index.folders import remove_indexes
from graphmem._ledger.cipher import read_key
from graphmem._ledger.opening import open_ledger
from graphmem._ledger.records import STATUSES
from graphmem._ledger.selection import Selection
from graphmem._ledger.sqlite import SqliteDatabase, sync_folder
from graphmem._models.embedder import analysis_name, embedder_name
from graphmem._models.revisions import latest_revision
from graphmem._settings.schema import LEDGER_FILE, EncryptionSettings, Settings
from graphmem._write.analysis import Analyser
from graphmem.errors import FailedPreconditionError, NotFoundError, ResourceExhaustedError

_PAGE = 256


def back_up(settings: Settings, target: Path) -> None:
    """The copy is a store. This takes no lock, so it runs beside a server."""
    _refuse_postgres(settings, "Back it up with pg_dump, or a namespace with `graphmem export`.")
    source = _folder_of(settings) / LEDGER_FILE
    if target.exists():
        raise FailedPreconditionError(f"{target} already exists. Name a new folder for the backup.")
    draft = target.with_name(f".{target.name}.partial")
    try:
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700, parents=True)
        with closing(SqliteDatabase(source, read_key(settings.encryption))) as database:
            database.copy_to(draft / LEDGER_FILE)
        draft.rename(target)
        sync_folder(target.parent)
    except ResourceExhaustedError as error:
        raise ResourceExhaustedError(
            f"The disk is full or failing, so {target} was not written. Free some space and retry.", error.reason
        ) from None
    except OSError as error:
        raise FailedPreconditionError(f"Cannot write {target}: {error.strerror}. Choose another folder.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def rekey(settings: Settings, new_key_file: str) -> None:
    """Encrypt a plain store, or move an encrypted one to a new key."""
    _refuse_postgres(settings, "Encrypt the disks of PostgreSQL and of each server.")
    new_key = read_key(EncryptionSettings(key_file=new_key_file)) or ""
    with (
        _held(settings) as folder,
        closing(SqliteDatabase(folder / LEDGER_FILE, read_key(settings.encryption))) as database,
    ):
        remove_indexes(folder)  # they are in the clear; first, so that no crash leaves them behind
        database.rekey(new_key)


def reembed(settings: Settings) -> int:
    """Embed everything with the configured model, in one transaction. Returns the number of memories."""
    revision = settings.models.revision or latest_revision(embedder_name(settings.models))
    analyser, count = Analyser(replace(settings, models=replace(settings.models, revision=revision))), 0
    with _held(settings) as folder, closing(open_ledger(folder, settings)) as ledger:
        with ledger.whole(write=True) as store:
            for session in store.sessions():
                after = 0
                while records := session.memories.page(Selection(statuses=STATUSES), after, _PAGE):
                    for record, windows in zip(records, analyser.embed(records), strict=True):
                        session.analyses.put_windows(record.number, windows)
                    after, count = records[-1].number, count + len(records)
            store.set_embedder(analysis_name(settings.models), embedder_name(settings.models), revision)
        remove_indexes(folder)
    return count


@contextmanager
def _held(settings: Settings) -> Iterator[Path]:
    folder = _folder_of(settings)
    lock = StoreLock(folder)
    try:
        yield folder
    finally:
        lock.release()


def _folder_of(settings: Settings) -> Path:
    folder = Path(settings.store).expanduser()
    if not (folder.is_dir() if settings.ledger.url else (folder / LEDGER_FILE).exists()):
        raise NotFoundError(f"There is no store in {folder}. Name one with --store.")
    return folder


def _refuse_postgres(settings: Settings, fix: str) -> None:
    if settings.ledger.url:
        raise FailedPreconditionError(f"This command works on a SQLite ledger, and ledger.url names PostgreSQL. {fix}")
