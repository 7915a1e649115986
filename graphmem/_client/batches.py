"""Splits a long stream of messages into requests that each finish well within a deadline."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from google.protobuf.message import Message

M = TypeVar("M", bound=Message)

_ITEMS = 256
_BYTES = 50_000  # a few seconds of model time on two cores


def batches(messages: Iterable[M]) -> Iterator[list[M]]:
    batch: list[M] = []
    size = 0
    for message in messages:
        if batch and (len(batch) == _ITEMS or size + message.ByteSize() > _BYTES):
            yield batch
            batch, size = [], 0
        batch.append(message)
        size += message.ByteSize()
    if batch:
        yield batch
