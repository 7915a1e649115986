"""Keeps one engine in step with the ledger, and rebuilds it whenever it cannot be trusted."""

import json
import logging
import shutil
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from graphmem._ledger.ledger import Session
from graphmem.errors import GraphmemError, UnavailableError

_log = logging.getLogger("graphmem")
_SEAL = "seal.json"


class Engine(Protocol):
    def load(self, session: Session) -> None:
        """Fill an empty index."""

    def apply(self, session: Session, since: int) -> None:
        """Take in what changed after commit `since`."""

    def close(self) -> None: ...


E = TypeVar("E", bound=Engine)
T = TypeVar("T")


class Follower(Generic[E]):
    """A seal with a checksum is written on a clean close and removed on open. A folder without one is rebuilt.

    The checksum matters: an engine given a damaged file may crash the process, or quietly return less.
    """

    def __init__(self, folder: Path | None, engine_type: Callable[[Path | None], E]) -> None:
        """With no folder, the index lives in memory."""
        self._folder = folder
        self._engine_type = engine_type
        self._lock = threading.RLock()  # Kùzu crashes when it is closed during a query
        self._engine: E | None = None
        self._token = ""
        self._seq = 0
        self._rebuilds = 0  # of files that were there, but could not be trusted

    def use(self, session: Session, query: Callable[[E], T]) -> T:
        """Run a query on an index that has every write that `session` sees."""
        with self._lock:
            try:
                return query(self._current(session))
            except GraphmemError:
                self._discard()
                raise
            except Exception as error:  # noqa: BLE001 - the engines raise plain RuntimeError, ValueError and OSError
                _log.warning("Rebuilding the index in %s after %s", self._folder, type(error).__name__)
                self._discard()
            except BaseException:  # Ctrl-C may have left a change half applied
                self._discard()
                raise
            try:
                return query(self._current(session))
            except (RuntimeError, OSError, ValueError) as error:
                self._discard()
                raise UnavailableError(
                    f"Cannot build the index in {self._folder} ({type(error).__name__}). Nothing stored is lost. "
                    "Check that the disk has room and can be written to.",
                    "INDEX_FAILED",
                ) from error

    def verify(self, session: Session, is_right: Callable[[E], bool]) -> bool:
        """Say whether the index was sound, and rebuild it if not."""
        with self._lock:
            rebuilds = self._rebuilds
            if self.use(session, is_right):
                return rebuilds == self._rebuilds
            self.drop()
            self.use(session, is_right)
            return False

    def drop(self) -> None:
        """Neither engine erases what it deletes, so erasing means starting again."""
        with self._lock:
            self._discard()
            if self._folder is not None and self._folder.exists():
                shutil.rmtree(self._folder)

    def close(self) -> None:
        with self._lock:
            if self._folder is None:
                self._discard()
                return
            if self._engine is None:
                return
            engine, self._engine = self._engine, None
            with suppress(RuntimeError, OSError):  # unsealed, it is rebuilt next time
                engine.close()
                seal = {"token": self._token, "seq": self._seq, "checksum": _checksum(self._folder)}
                (self._folder / _SEAL).write_text(json.dumps(seal))

    def _current(self, session: Session) -> E:
        if self._engine is not None and self._token != session.feed.token:
            self._discard()
        if self._engine is None:
            self._engine = self._open(session)
        if self._seq < session.feed.seq:
            self._engine.apply(session, self._seq)
            self._seq = session.feed.seq
        return self._engine

    def _open(self, session: Session) -> E:
        self._token = session.feed.token
        sealed_at = self._break_seal()
        if sealed_at is not None and sealed_at <= session.feed.seq:
            self._seq = sealed_at
            return self._engine_type(self._folder)
        if self._folder is not None:
            self._rebuilds += self._folder.exists()
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir(parents=True)
        self._engine = self._engine_type(self._folder)
        self._engine.load(session)
        self._seq = session.feed.seq
        return self._engine

    def _break_seal(self) -> int | None:
        if self._folder is None:
            return None
        try:
            seal = json.loads((self._folder / _SEAL).read_text())
            (self._folder / _SEAL).unlink()
            is_whole = seal["token"] == self._token and seal["checksum"] == _checksum(self._folder)
            return int(seal["seq"]) if is_whole else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def _discard(self) -> None:
        engine, self._engine = self._engine, None
        if engine is not None:
            with suppress(RuntimeError, OSError):
                engine.close()


def _checksum(folder: Path) -> int:
    checksum = 0
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        checksum = zlib.crc32(path.relative_to(folder).as_posix().encode(), checksum)
        with path.open("rb") as file:
            while block := file.read(2**20):
                checksum = zlib.crc32(block, checksum)
    return checksum
