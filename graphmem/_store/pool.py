"""The namespaces in use, with a bounded number open at once."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from graphmem._store.namespace import Namespace


class NamespacePool:
    def __init__(self, make: Callable[[str], Namespace], most: int) -> None:
        self._make, self._most = make, most
        self._changed = threading.Condition()
        self._open: OrderedDict[str, Namespace] = OrderedDict()  # least recently used first
        self._users: Counter[str] = Counter()
        self._closing: set[str] = set()

    @contextmanager
    def borrow(self, name: str) -> Iterator[Namespace]:
        with self._changed:
            self._changed.wait_for(lambda: name not in self._closing)  # nobody may open the same files meanwhile
            if name not in self._open:
                self._open[name] = self._make(name)
            self._open.move_to_end(name)
            self._users[name] += 1
            namespace = self._open[name]
        try:
            yield namespace
        finally:
            with self._changed:
                self._users -= Counter([name])
            self._evict(self._most)

    def close(self) -> None:
        self._evict(0)
        with self._changed:
            self._changed.wait_for(lambda: not self._closing)

    def _evict(self, keep: int) -> None:
        """Closing writes to the disk, so it is done outside the lock that every namespace needs."""
        while True:
            with self._changed:
                idle = (name for name in self._open if name not in self._users)
                if len(self._open) <= keep or (name := next(idle, None)) is None:
                    return
                evicted = self._open.pop(name)
                self._closing.add(name)
            try:
                evicted.close()
            finally:
                with self._changed:
                    self._closing.remove(name)
                    self._changed.notify_all()
