"""Exports that are being fetched. Each is made in one transaction, and waits here compressed, never on the disk."""

import json
import secrets
import threading
import time
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from graphmem.errors import ConflictError

_PAGE_CHARS = 1_000_000
_IDLE_SECONDS = 300.0


@dataclass
class _Export:
    pages: list[bytes]
    used_at: float


class Exports:
    def __init__(self) -> None:
        self._open: dict[tuple[str, str], _Export] = {}
        self._lock = threading.Lock()

    def add(self, namespace: str, lines: Iterable[str]) -> str:
        pages, size = [], 0
        held: list[str] = []
        for line in lines:
            if size > _PAGE_CHARS:
                pages.append(zlib.compress(json.dumps(held).encode(), 1))
                held, size = [], 0
            held.append(line)
            size += len(line)
        id_, now = secrets.token_hex(8), time.monotonic()
        with self._lock:
            self._open = {key: each for key, each in self._open.items() if now - each.used_at < _IDLE_SECONDS}
            self._open[namespace, id_] = _Export([*pages, zlib.compress(json.dumps(held).encode(), 1)], now)
        return id_

    def page(self, namespace: str, id_: str, number: int) -> tuple[list[str], bool]:
        """With whether more follow."""
        with self._lock:
            export = self._open.get((namespace, id_))
            if export is None or not 0 <= number < len(export.pages):
                raise ConflictError(
                    "This export was dropped by a purge, a restart or a long pause. Export again.", "EXPORT_DISTURBED"
                )
            export.used_at, has_more = time.monotonic(), number + 1 < len(export.pages)
            if not has_more:
                del self._open[namespace, id_]
        return json.loads(zlib.decompress(export.pages[number])), has_more

    def clear(self) -> None:
        with self._lock:
            self._open.clear()
