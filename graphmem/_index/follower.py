"""Keeps one engine in step with the ledger, and rebuilds it whenever it cannot be trusted."""

import json
import logging
import shutil
import threading
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from graphmem._ledger.ledger import Session
from graphmem._running.gate import Gate
from graphmem.errors import GraphmemError, UnavailableError

_log = logging.getLogger("graphmem")
_SEAL = "seal.json"
_IN_MEMORY = "memory", "the machine has memory to spare"
_QUIET_SECONDS = 10.0  # after this long, even a small backlog is written out

Publish = Callable[[], None]
Work = Callable[[], Publish]


class _EngineError(Exception):
    """Holds only the type of its cause, whose message may quote stored text."""


class Engine(Protocol):
    answers_many: bool  # several queries may run at once

    def load(self, session: Session) -> None:
        """Fill an empty index."""

    def apply(self, session: Session, since: int, wait: Callable[[], None]) -> bool:
        """Take in what changed after commit `since`, and say whether any of it went. `wait` lets upkeep finish."""

    def backlog(self) -> float:
        """How much is in memory only. From 1, upkeep is due at once."""

    def upkeep(self) -> Work:
        """The work that writes the backlog out. It runs beside queries, and what it returns runs between two."""

    def close(self, *, keep: bool) -> bool:
        """`keep` is false if the files will be thrown away. Returns whether they hold the index."""


E = TypeVar("E", bound=Engine)
T = TypeVar("T")


class Follower(Generic[E]):
    """A seal with a checksum is written on a clean close and removed on open. A folder without one is rebuilt.

    The checksum matters: an engine given a damaged file may crash the process, or quietly return less.
    """

    def __init__(self, folder: Path | None, engine_type: Callable[[Path | None], E], layout: str = "") -> None:
        """With no folder, the index lives in memory. Files that were written under another `layout` are rebuilt."""
        self._layout = layout
        self._folder = folder
        self._engine_type = engine_type
        self._gate = Gate()  # Kùzu crashes when it is closed during a query
        self._engine: E | None = None
        self._token = ""
        self._seq = 0
        self._lost_rows_at = 0
        self._rebuilds = 0  # of files that were there, but could not be trusted
        self._timer: threading.Timer | None = None
        self._upkeep: Future[Publish] | None = None

    def use(self, session: Session, query: Callable[[E], T]) -> T:
        """Run a query on an index that has every write that `session` sees."""
        with self._gate.shared():
            engine, feed = self._engine, session.feed
            if engine and engine.answers_many and self._token == feed.token and self._seq >= feed.seq:
                feed.is_overtaken |= feed.seq < self._lost_rows_at
                try:
                    return query(engine)
                except BaseException as error:
                    if isinstance(error, GraphmemError) or not _is_failure(error):
                        raise
        return self._use_alone(session, query)

    def _use_alone(self, session: Session, query: Callable[[E], T]) -> T:
        with self._gate.alone():
            try:
                return self._attempt(session, query)
            except _EngineError as error:
                _log.warning("Rebuilding the index in %s after %s", self._folder or "memory", error)
            try:
                return self._attempt(session, query)
            except _EngineError as error:
                cause = error.__cause__
            if not isinstance(cause, RuntimeError | OSError | ValueError) and isinstance(cause, Exception):
                raise cause  # the ledger's, which explains it, or a bug
            with suppress(OSError):
                self.drop()  # half an index only takes up room that a write could use
            place, need = (self._folder, "the disk has room and can be written to") if self._folder else _IN_MEMORY
            raise UnavailableError(
                f"Cannot build the index in {place} ({type(cause).__name__}). Nothing stored is lost. "
                f"Check that {need}.",
                "INDEX_FAILED",
            ) from cause

    def verify(self, session: Session, contents: Callable[[E], object]) -> bool:
        """Rebuild the index, and say whether it was the same before.

        Always, because an engine answers from its cache and would hide a file that was damaged while it was open.
        """
        with self._gate.alone():
            rebuilds = self._rebuilds
            before = self._use_alone(session, contents)
            was_readable = rebuilds == self._rebuilds
            is_ahead = self._seq > session.feed.seq  # another read brought it later writes
            self.drop()
            after = self._use_alone(session, contents)
            return was_readable and (is_ahead or before == after)

    def drop(self) -> None:
        """Neither engine erases what it deletes, so erasing means starting again."""
        with self._gate.alone():
            self._discard()
            if self._folder is not None and self._folder.exists():
                shutil.rmtree(self._folder)

    def close(self) -> None:
        with self._gate.alone():
            if self._folder is None:
                self._discard()
                return
            if self._engine is None:
                return
            with _failure_ignored():  # unsealed, it is rebuilt next time
                try:
                    self._finish_upkeep()
                    is_in_files = self._engine.close(keep=True)
                    self._engine = None
                finally:
                    self._discard()
                if not is_in_files:
                    shutil.rmtree(self._folder)
                    return
                seal = {
                    "layout": self._layout,
                    "token": self._token,
                    "seq": self._seq,
                    "checksum": _checksum(self._folder),
                }
                (self._folder / _SEAL).write_text(json.dumps(seal))

    def _attempt(self, session: Session, query: Callable[[E], T]) -> T:
        engine = None
        try:
            engine = self._current(session)
            return query(engine)
        except BaseException as error:
            is_engines = _is_failure(error) and not isinstance(error, GraphmemError)
            if is_engines or engine is None:  # even Ctrl-C may have left a change half applied
                self._discard()
            if not is_engines:
                raise
            raise _EngineError(type(error).__name__) from error

    def _current(self, session: Session) -> E:
        if self._engine is not None and self._token != session.feed.token:
            self._discard()
        if self._engine is None:
            self._engine = self._open(session)
        if self._seq < session.feed.seq:
            if self._engine.apply(session, self._seq, self._finish_upkeep):
                self._lost_rows_at = session.feed.seq
            self._seq = session.feed.seq
            self._schedule_upkeep()
        if session.feed.seq < self._lost_rows_at:
            session.feed.is_overtaken = True
        return self._engine

    def _schedule_upkeep(self) -> None:
        if self._engine is None or self._upkeep is not None or not (backlog := self._engine.backlog()):
            return
        if self._timer is None or backlog >= 1:
            self._cancel_timer()
            self._timer = threading.Timer(0 if backlog >= 1 else _QUIET_SECONDS, self._run_upkeep)
            self._timer.daemon = True
            self._timer.start()

    def _run_upkeep(self) -> None:
        with self._gate.alone():
            if self._engine is None or self._timer is not threading.current_thread():
                return
            work, self._timer = self._engine.upkeep(), None
            self._upkeep = upkeep = Future[Publish]()
        try:
            upkeep.set_result(work())
        except BaseException as error:  # noqa: BLE001 - whoever finishes the upkeep raises it
            upkeep.set_exception(error)
        with self._gate.alone():
            try:
                if self._upkeep is upkeep:
                    self._finish_upkeep()
                    self._schedule_upkeep()
            except BaseException as error:  # noqa: BLE001 - the next read rebuilds, or explains why it cannot
                _log.warning("Dropping the index in %s after %s", self._folder or "memory", type(error).__name__)
                self._discard()

    def _finish_upkeep(self) -> None:
        if self._upkeep is not None:
            self._upkeep.exception()  # waits; if that is interrupted, the work is still known to be running
            upkeep, self._upkeep = self._upkeep, None
            upkeep.result()()

    def _cancel_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = None

    def _open(self, session: Session) -> E:
        self._token, self._lost_rows_at = session.feed.token, 0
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
            is_whole = (seal["layout"], seal["token"]) == (self._layout, self._token) and seal["checksum"] == _checksum(
                self._folder
            )
            return int(seal["seq"]) if is_whole else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def _discard(self) -> None:
        self._cancel_timer()
        if self._upkeep is not None:
            self._upkeep.exception()  # waits, or it would write into the folder that is about to be emptied
        engine, self._engine, self._upkeep = self._engine, None, None
        if engine is not None:
            with _failure_ignored():
                engine.close(keep=False)


def _is_failure(error: BaseException) -> bool:
    """The engines raise built-in exceptions, and a panic in Lance's Rust is not even an `Exception`."""
    return isinstance(error, Exception) or type(error).__name__ == "PanicException"


@contextmanager
def _failure_ignored() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if not _is_failure(error):
            raise


def _checksum(folder: Path) -> int:
    checksum = 0
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        checksum = zlib.crc32(path.relative_to(folder).as_posix().encode(), checksum)
        with path.open("rb") as file:
            while block := file.read(2**20):
                checksum = zlib.crc32(block, checksum)
    return checksum
