"""Bulk work gives way to small calls, and bulk calls take turns at the models.

A read lets go of the GIL for every row that it fetches, and a busy thread then keeps it for 5 ms, which made a recall
many times slower. The GIL belongs to the process, so this state does too.
"""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from graphmem._running.baton import in_native_code
from graphmem._running.scope import current_scope, stop_if_unwanted

T = TypeVar("T")

_READ_SECONDS = 0.5  # an older read is not waited for: it may itself be waiting for a lock that the bulk work holds
_WAIT_PER_WORK = 3  # so that under ceaseless reads, bulk work still runs for a quarter of the time
_SHORTEST_WAIT = 0.02  # about a recall; a shorter wait would help none
_AT_THE_MODELS = 2  # one bulk call embeds and reads side by side


class _Allowance(threading.local):
    """How long this thread may wait. Working earns more."""

    seconds = _READ_SECONDS
    since = 0.0


_reads: dict[threading.Event, float] = {}  # those in flight, with the time until which each is waited for
_allowance = _Allowance()
_line: deque[object] = deque()
_line_moved = threading.Condition()


@contextmanager
def taking_precedence() -> Iterator[None]:
    done = threading.Event()
    _reads[done] = time.monotonic() + _READ_SECONDS
    try:
        yield
    finally:
        del _reads[done]
        done.set()


def give_way() -> None:
    """In bulk work, wait for the reads that are in flight now, but not for any that start meanwhile."""
    if not _reads or not current_scope().is_bulk:
        return
    now = time.monotonic()
    allowed = min(_READ_SECONDS, _allowance.seconds + (now - _allowance.since) * _WAIT_PER_WORK)
    if allowed < _SHORTEST_WAIT:
        return
    for done, until in _reads.copy().items():
        done.wait(min(until, now + allowed) - time.monotonic())
    _allowance.since = time.monotonic()
    _allowance.seconds = allowed - (_allowance.since - now)


@contextmanager
def model_turn() -> Iterator[None]:
    """Around one small piece of a model's work. Only bulk work stands in line, first come first served."""
    give_way()
    stop_if_unwanted()
    if not current_scope().is_bulk:
        with in_native_code():
            yield
        return
    ticket = object()
    try:
        with _line_moved:
            _line.append(ticket)
            _line_moved.wait_for(lambda: _line.index(ticket) < _AT_THE_MODELS)
        yield
    finally:
        with _line_moved:
            _line.remove(ticket)
            _line_moved.notify_all()


def giving_way(items: Iterable[T]) -> Iterator[T]:
    for item in items:
        give_way()
        if current_scope().is_bulk:
            stop_if_unwanted()
        yield item
