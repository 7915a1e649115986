"""Switches off the libraries' telemetry, and leaves the environment of the host process as it was."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Each library reads its variable once, as it starts.
_VARIABLES = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "LANCEDB_LOG": "error"}
_lock = threading.Lock()
_inside: list[None] = []
_before: dict[str, str | None] = {}


@contextmanager
def starting_quietly() -> Iterator[None]:
    """Several threads may start libraries at once; the last to finish puts the variables back."""
    with _lock:
        if not _inside:
            _before.update({name: os.environ.get(name) for name in _VARIABLES})
            os.environ.update(_VARIABLES)
        _inside.append(None)
    try:
        yield
    finally:
        with _lock:
            _inside.pop()
            for name, value in () if _inside else _before.items():
                if value is None:
                    os.environ.pop(name, None)
                else:
                    os.environ[name] = value
