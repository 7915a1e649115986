"""Kùzu, or its fork Ladybug. They have one API, and differ only in their traps."""

import importlib
import importlib.util  # Kùzu's COPY from Arrow fails unless this was imported
import sys
from pathlib import Path
from typing import Any

from graphmem.errors import FailedPreconditionError

_ENGINES = ("kuzu", "ladybug")
# By default each database reserves 8 TiB of addresses, and the 16th fails to open.
_SIZES = {"max_db_size": 2**34, "buffer_pool_size": 2**28, "max_num_threads": 1}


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


def open_database(name: str, file: Path | None) -> Any:
    """With no file, in memory."""
    return load_engine(name).Database(str(file or ":memory:"), **_SIZES)


def connect(name: str, database: Any) -> Any:
    connection = load_engine(name).Connection(database)
    if name == "ladybug":  # or the third COPY of edges from Arrow crashes the process
        connection.execute("CALL enable_cached_prepared_statement='none'")
    return connection
