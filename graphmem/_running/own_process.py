"""Interpreter-wide tuning, for the processes that are ours and never for a user's."""

import gc

_OBJECTS_PER_COLLECTION = 20_000  # at Python's 700, full collections slow start-up and stall a server's recalls


def tune_own_process() -> None:
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
