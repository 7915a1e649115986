"""Brings the indexes up to date after many writes, so that the next read does not have to."""

import logging
import threading
from collections import Counter
from collections.abc import Callable

from graphmem._running.chores import trouble_with

_log = logging.getLogger("graphmem")
_WORTH_IT = 500  # memories; a read takes in fewer than this within a tenth of a second
_QUIET_SECONDS = 1.0
_MOST_BEHIND = 10_000  # memories; from here it does not wait for the writes to pause


class CatchingUp:
    def __init__(self, catch_up: Callable[[str], None]) -> None:
        self._catch_up = catch_up
        self._changed = threading.Condition()
        self._behind: Counter[str] = Counter()
        self._thread: threading.Thread | None = None
        self._is_closing = False
        self.trouble: str | None = None

    def note_write(self, namespace: str, memories: int) -> None:
        with self._changed:
            self._behind[namespace] += memories
            if self._behind[namespace] >= _WORTH_IT:
                self._changed.notify()
                if self._thread is None:
                    self._thread = threading.Thread(target=self._run, name="graphmem-catch-up", daemon=True)
                    self._thread.start()

    def note_read(self, namespace: str) -> None:
        with self._changed:
            if self._behind[namespace] < _WORTH_IT:
                del self._behind[namespace]

    def finish(self) -> None:
        """What a nightly ingestion leaves undone would otherwise fall to the morning's first question."""
        with self._changed:
            self._is_closing, thread = True, self._thread
            self._changed.notify()
        if thread is not None:
            thread.join()

    def _run(self) -> None:
        while namespace := self._next():
            try:
                self._catch_up(namespace)
                self.trouble = None
            except Exception as error:  # noqa: BLE001 - the next read tries again, and tells its caller
                self.trouble = trouble_with("indexing", error)
                _log.warning("%s", self.trouble)

    def _next(self) -> str | None:
        with self._changed:
            while not self._is_closing and self._furthest()[1] < _MOST_BEHIND and self._changed.wait(_QUIET_SECONDS):
                pass
            namespace, behind = self._furthest()
            if behind < _WORTH_IT:
                self._thread = None
                return None
            del self._behind[namespace]
            return namespace

    def _furthest(self) -> tuple[str, int]:
        return next(iter(self._behind.most_common(1)), ("", 0))
