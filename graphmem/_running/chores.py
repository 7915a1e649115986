"""Background work that outlives its own failures."""

import logging
import threading
import time
from collections.abc import Callable

from graphmem._running.scope import Scope, scoped
from graphmem.errors import CancelledError, GraphmemError

_log = logging.getLogger("graphmem")
_FIRST_RETRY, _LONGEST_RETRY = 1.0, 300.0  # seconds


def trouble_with(name: str, error: Exception) -> str:
    """An exception's own message may quote stored text."""
    return f"Background {name} failed: {error.reason if isinstance(error, GraphmemError) else type(error).__name__}."


class Chore:
    """Runs `work` some `delay` after each `wake`. It returns the seconds until it should run again, if it should."""

    def __init__(self, name: str, work: Callable[[], float | None], *, delay: float = 0.1) -> None:
        self._name, self._work, self._delay = name, work, delay
        self._changed = threading.Condition()
        self._due: float | None = None
        self._thread: threading.Thread | None = None
        self._is_stopped = False
        self._retry = _FIRST_RETRY
        self.trouble: str | None = None

    def wake(self) -> None:
        if not self.trouble:  # or it would fail again with every write
            self._schedule(self._delay)

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify()
        if self._thread:
            self._thread.join()

    def run_once(self) -> float | None:
        try:
            again = self._work()
        except CancelledError:
            return None
        except Exception as error:  # noqa: BLE001 - whatever went wrong, the work is still to be done
            self.trouble, self._retry = trouble_with(self._name, error), min(2 * self._retry, _LONGEST_RETRY)
            _log.error("%s It will be tried again.", self.trouble)
            return self._retry
        self.trouble, self._retry = None, _FIRST_RETRY
        return again

    def _schedule(self, seconds: float) -> None:
        with self._changed:
            due = time.monotonic() + seconds
            if self._due is None or due < self._due:
                self._due = due
                self._changed.notify()
            if self._thread is None and not self._is_stopped and threading.main_thread().is_alive():
                self._thread = threading.Thread(target=self._run, name=f"graphmem {self._name}", daemon=True)
                self._thread.start()

    def _run(self) -> None:
        with scoped(Scope(is_wanted=lambda: not self._is_stopped, is_bulk=True)):
            while self._wait_until_due():
                if (again := self.run_once()) is not None:
                    self._schedule(again)

    def _wait_until_due(self) -> bool:
        with self._changed:
            while not self._is_stopped and (self._due is None or self._due > time.monotonic()):
                self._changed.wait(self._due and self._due - time.monotonic())
            self._due = None
            return not self._is_stopped
