"""Bulk work gives way to the reads in flight.

A read lets go of the GIL for every row that it fetches, and a busy thread then keeps it for 5 ms, which made a recall
many times slower. The GIL belongs to the process, so this state does too.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from graphmem._core.scope import current_scope

T = TypeVar("T")

_READ_SECONDS = 0.5  # an older read is not waited for: it may itself be waiting for a lock that the bulk work holds
_WAIT_PER_WORK = 3  # so that under ceaseless reads, bulk work still runs for a quarter of the time
_SHORTEST_WAIT = 0.02  # about a recall; a shorter wait would help none
_LATELY_SECONDS = 60


class _Allowance(threading.local):
    """How long this thread may wait. Working earns more."""

    seconds = _READ_SECONDS
    since = 0.0


class _Reads:
    def __init__(self) -> None:
        self.in_flight: dict[threading.Event, float] = {}  # with the time until which each is waited for
        self.last_started = -float("inf")


_reads = _Reads()
_allowance = _Allowance()


@contextmanager
def taking_precedence() -> Iterator[None]:
    done, now = threading.Event(), time.monotonic()
    _reads.in_flight[done], _reads.last_started = now + _READ_SECONDS, now
    try:
        yield
    finally:
        del _reads.in_flight[done]
        done.set()


def expects_reads() -> bool:
    """Whether bulk work should keep its slices short, at some cost in speed."""
    return time.monotonic() - _reads.last_started < _LATELY_SECONDS


def give_way() -> None:
    """In bulk work, wait for the reads that are in flight now, but not for any that start meanwhile."""
    if not _reads.in_flight or not current_scope().is_bulk:
        return
    now = time.monotonic()
    allowed = min(_READ_SECONDS, _allowance.seconds + (now - _allowance.since) * _WAIT_PER_WORK)
    if allowed < _SHORTEST_WAIT:
        return
    for done, until in _reads.in_flight.copy().items():
        done.wait(min(until, now + allowed) - time.monotonic())
    _allowance.since = time.monotonic()
    _allowance.seconds = allowed - (_allowance.since - now)


def giving_way(items: Iterable[T]) -> Iterator[T]:
    for item in items:
        give_way()
        yield item
