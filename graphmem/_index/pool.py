"""The indexes of each namespace, opened on first use, with a bounded number open at once."""

import shutil
import threading
from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from graphmem._core.records import digest
from graphmem._core.settings import IndexSettings
from graphmem._index.follower import Follower
from graphmem._index.graph import KuzuGraph
from graphmem._index.search import LanceSearch
from graphmem.errors import FailedPreconditionError

_COMMITS_FILE = "commits"


class Indexes:
    def __init__(self, store: Path | None, namespace: str, graph_engine: str) -> None:
        # The digest keeps `Acme` and `acme` apart on a file system that ignores case.
        folder = f"{namespace.replace('/', '_')[:40]}-{digest(namespace)[:12]}"
        self.graph = Follower(store and store / "graph" / folder, partial(KuzuGraph, graph_engine), f"{graph_engine} 2")
        self.search = Follower(store and store / "search" / folder, LanceSearch, "lance 3")

    def close(self) -> None:
        self.graph.close()
        self.search.close()


class IndexPool:
    def __init__(self, store: Path, settings: IndexSettings, *, in_memory: bool = False) -> None:
        self._store = store
        self._in_memory = in_memory
        self._settings = settings
        self._lock = threading.Lock()
        self._open: OrderedDict[str, Indexes] = OrderedDict()  # least recently used first
        self._users: Counter[str] = Counter()
        if in_memory:  # an encrypted ledger may have been put in the place of a plain one
            remove_indexes(store)

    def align(self, commits: int) -> None:
        """Tell the pool how many commits the ledger has had, on opening a store and on closing it.

        A ledger restored from a backup has fewer than before, and would reuse the numbers that the indexes have seen.
        """
        file = self._store / _COMMITS_FILE
        with suppress(OSError, ValueError):
            if int(file.read_text()) > commits:
                remove_indexes(self._store)
        with suppress(OSError):  # a full disk must not keep anyone from reading
            file.write_text(str(commits))

    @contextmanager
    def borrow(self, namespace: str) -> Iterator[Indexes]:
        with self._lock:
            if namespace not in self._open:
                folder = None if self._in_memory else self._store
                self._open[namespace] = Indexes(folder, namespace, self._settings.graph_engine)
            self._open.move_to_end(namespace)
            self._users[namespace] += 1
            indexes = self._open[namespace]
        try:
            yield indexes
        finally:
            with self._lock:
                self._users -= Counter([namespace])
                idle = [name for name in self._open if name not in self._users]
                # Closed under the lock, so that nobody opens the same files meanwhile.
                for name in idle[: max(0, len(self._open) - self._settings.open_namespaces)]:
                    self._open.pop(name).close()

    def close(self) -> None:
        with self._lock:
            while self._open:
                self._open.popitem()[1].close()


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
