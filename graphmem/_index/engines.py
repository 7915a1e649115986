"""Kùzu, or its fork Ladybug. They have one API, and differ only in their traps."""

import importlib
import importlib.util  # Kùzu's COPY from Arrow fails unless this was imported
import sys
from pathlib import Path
from typing import Any

from graphmem.errors import FailedPreconditionError, ResourceExhaustedError

_ENGINES = ("kuzu", "ladybug")
# By default each database reserves 8 TiB of addresses, and the 16th fails to open.
LEAST_ROOM, _ROOM_IN_MEMORY, _BUFFER_BYTES = 2**26, 2**32, 2**28


def loaded_engine() -> str | None:
    return next((name for name in _ENGINES if name in sys.modules), None)


def check_engine(name: str) -> None:
    if (other := loaded_engine()) not in (None, name):
        raise FailedPreconditionError(
            f"This process has imported {other}, so it cannot use {name}. Set indexes.graph_engine to {other}, "
            "or start another process.",
            "ENGINE_CONFLICT",
        )
    if other is None and importlib.util.find_spec(name) is None:
        raise FailedPreconditionError(
            f"indexes.graph_engine is {name}, which is not installed. Install graphmem's extra `ladybug`.",
            "ENGINE_MISSING",
        )


def load_engine(name: str) -> Any:
    check_engine(name)
    return importlib.import_module(name)


def open_database(name: str, file: Path | None, room: int = LEAST_ROOM) -> Any:
    """`room` is a power of two: the size that its file may reach. With no file, it is in memory."""
    sizes = {"max_db_size": room if file else _ROOM_IN_MEMORY, "buffer_pool_size": _BUFFER_BYTES, "max_num_threads": 1}
    try:
        return load_engine(name).Database(str(file or ":memory:"), **sizes)
    except RuntimeError as error:
        if "mmap" not in str(error).lower():
            raise
        raise ResourceExhaustedError(
            "The graph cannot reserve its addresses. Nothing stored is lost. Raise this process's limit on address "
            "space (ulimit -v), or lower indexes.open_namespaces.",
            "ADDRESS_SPACE",
        ) from None


def connect(name: str, database: Any) -> Any:
    connection = load_engine(name).Connection(database)
    if name == "ladybug":  # or the third COPY of edges from Arrow crashes the process
        connection.execute("CALL enable_cached_prepared_statement='none'")
    return connection
