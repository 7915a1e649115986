"""Keeps this server's indexes true to a ledger that others share, which may be purged or restored behind its back."""

import json
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from graphmem._index.folders import remove_indexes
from graphmem._ledger.feed import Position
from graphmem._ledger.ledger import Ledger, Session
from graphmem._settings.schema import FOLLOWED_FILE
from graphmem._store.namespace import Namespace
from graphmem._store.pool import NamespacePool
from graphmem.errors import GraphmemError

_log = logging.getLogger("graphmem")
_LOOK_SECONDS = 1.0


class Following:
    """Knows how far each namespace's indexes have seen, and drops those that the ledger no longer bears out."""

    def __init__(self, folder: Path, ledger: Ledger, pool: NamespacePool) -> None:
        self._file = folder / FOLLOWED_FILE
        self._ledger = ledger
        self._pool = pool
        self._lock = threading.Lock()
        self._positions = _take_positions(self._file)
        if not self._positions:
            remove_indexes(folder)  # after a crash, nothing says where they came from
        self._purge = ledger.latest_purge()
        self._check_all()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="graphmem-purges", daemon=True)
        self._thread.start()

    @contextmanager
    def read(self, own: Namespace) -> Iterator[Session]:
        namespace = own.name
        seen = self._positions.get(namespace)  # before the snapshot, which therefore must include it
        with self._ledger.read(namespace) as session:
            position, is_sound = session.feed.position(seen)
            if not is_sound:
                own.drop_indexes()
            if seen is None or not is_sound:
                self._ledger.refuse_if_changed(session)
            with self._lock:
                latest = self._positions.get(namespace)
                if not position.seq and not is_sound:
                    self._positions.pop(namespace, None)
                elif position.seq and (latest is None or not is_sound or position.seq > latest.seq):
                    self._positions[namespace] = position
            yield session

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def save(self) -> None:
        """Call it once the indexes are closed."""
        with suppress(OSError):  # they are then rebuilt
            self._file.write_text(json.dumps(self._positions))

    def _watch(self) -> None:
        is_failing = False
        while not self._stopping.wait(_LOOK_SECONDS):
            try:
                if (purge := self._ledger.latest_purge()) != self._purge:
                    self._check_all()
                self._purge, is_failing = purge, False
            except Exception as error:  # noqa: BLE001 - whatever went wrong, later purges must still be heard of
                if not is_failing:
                    cause = error if isinstance(error, GraphmemError) else type(error).__name__
                    _log.warning("Cannot follow purges for now: %s", cause)
                is_failing = True

    def _check_all(self) -> None:
        for namespace, seen in self._positions.copy().items():
            with self._ledger.read(namespace) as session:
                position, is_sound = session.feed.position(seen)
            if not is_sound:
                with self._pool.borrow(namespace) as own:
                    own.drop_indexes()
                # It stays listed, since a read may already be filling the indexes again.
                with self._lock:
                    if self._positions.get(namespace) is seen and position.token == seen.token:
                        self._positions[namespace] = position


def _take_positions(file: Path) -> dict[str, Position]:
    """The file is emptied while the store is open, so that a crash leaves no account that is out of date."""
    positions = {}
    with suppress(OSError, ValueError, TypeError, AttributeError):
        positions = {name: Position(*fields) for name, fields in json.loads(file.read_text()).items()}
    with suppress(OSError):  # a full disk must not keep anyone from reading
        file.write_text("")
    return positions
