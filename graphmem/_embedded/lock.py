"""One process holds a store at a time, and says who it is."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from graphmem.errors import FailedPreconditionError

LOCK_FILE = "lock"
_HOLDER_FILE = "holder.json"  # apart from the lock, which Windows lets nobody else read


class Holder(NamedTuple):
    pid: int
    program: str
    address: str | None = None  # where it serves the store
    socket: str | None = None  # where it shares it with its user; "" until it is ready to
    user: int | None = None


class StoreLock:
    """The operating system releases it when the process dies, so it is never stale."""

    def __init__(self, folder: Path, socket: str | None = None) -> None:
        self._folder = folder
        self.socket = socket
        self._lock = FileLock(folder / LOCK_FILE, thread_local=False)
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            raise FailedPreconditionError(_held_message(folder), "STORE_HELD") from None
        self.announce(None)

    def announce(self, address: str | None) -> None:
        program = Path(sys.argv[0]).name if sys.argv[0].strip("-cm") else "python"
        holder = Holder(os.getpid(), program, address, self.socket, None if self.socket is None else os.getuid())
        with suppress(OSError):  # a full disk must not keep anyone from reading, or from forgetting
            (self._folder / _HOLDER_FILE).write_text(json.dumps(holder._asdict()))

    def release(self) -> None:
        (self._folder / _HOLDER_FILE).unlink(missing_ok=True)
        self._lock.release()


def holder_of(folder: Path) -> Holder | None:
    """Who holds a store now, if anyone does and has said so."""
    try:
        told = json.loads((folder / _HOLDER_FILE).read_text())
        with FileLock(folder / LOCK_FILE, timeout=0):
            return None  # the file is left over from a process that was killed
    except Timeout:
        return Holder(told["pid"], told["program"], *map(told.get, Holder._fields[2:]))
    except (OSError, ValueError):
        return None


def _held_message(folder: Path) -> str:
    holder = holder_of(folder)
    if holder is None:
        return f"The store {folder} is held by another process. Close it there, and retry."
    held = f"The store {folder} is held by process {holder.pid} ({holder.program})"
    if holder.address:
        return f'{held}, which serves it. Use graphmem.connect("{holder.address}"), or stop that server.'
    return f"{held}. Close it there, or share the store with `graphmem serve`."
