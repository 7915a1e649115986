"""Splits a long stream of items into requests that each finish well within a deadline."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")

_ITEMS = 256
BATCH_BYTES = 50_000  # a few seconds of model time on two cores


def _message_size(message: Any) -> int:
    return int(message.ByteSize())


def batches(items: Iterable[T], size_of: Callable[[T], int] = _message_size) -> Iterator[list[T]]:
    batch: list[T] = []
    size = 0
    for item in items:
        if batch and (len(batch) == _ITEMS or size + size_of(item) > BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += size_of(item)
    if batch:
        yield batch
