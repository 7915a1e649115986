"""Interpreter-wide tuning, for the processes that are ours and never for a user's."""

import gc

from graphmem._core.torch_hiding import hide_torch_from_spacy

_OBJECTS_PER_COLLECTION = 20_000  # at Python's 700, full collections slow start-up and stall a server's recalls


def tune_own_process() -> None:
    hide_torch_from_spacy()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
