"""Where the indexes lie in a store's folder."""

import shutil
from contextlib import suppress
from pathlib import Path

from graphmem._wire.digests import digest
from graphmem.errors import FailedPreconditionError

_COMMITS_FILE = "commits"


def index_folder(store: Path, kind: str, namespace: str) -> Path:
    # The digest keeps `Acme` and `acme` apart on a file system that ignores case.
    return store / kind / f"{namespace.replace('/', '_')[:40]}-{digest(namespace)[:12]}"


def align_indexes(store: Path, commits: int) -> None:
    """Note how many commits the ledger has had, on opening a store and on closing it.

    A ledger restored from a backup has fewer than before, and would reuse the numbers that the indexes have seen.
    """
    file = store / _COMMITS_FILE
    with suppress(OSError, ValueError):
        if int(file.read_text()) > commits:
            remove_indexes(store)
    with suppress(OSError):  # a full disk must not keep anyone from reading
        file.write_text(str(commits))


def remove_indexes(store: Path) -> None:
    for name in ("graph", "search"):
        try:
            shutil.rmtree(store / name)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise FailedPreconditionError(
                f"Cannot remove {store / name}: {error.strerror}. Delete it, and retry.", "STORE_UNWRITABLE"
            ) from None
