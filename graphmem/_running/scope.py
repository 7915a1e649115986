"""What the layers below a handler need to know about the call that they are serving."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from graphmem.errors import CancelledError


@dataclass
class Scope:
    call: str = ""
    at: datetime | None = None
    who: str | None = None  # vouched for by a token or a certificate
    is_wanted: Callable[[], bool] = lambda: True  # false once the caller has gone, or its deadline has passed
    stops_when_paused: bool = False
    audits_commits: bool = False
    is_bulk: bool = False  # it gives way to reads
    is_audited: bool = False  # a commit has recorded it
    tracer: Any = None


_current: ContextVar[Scope | None] = ContextVar("graphmem_scope", default=None)


def current_scope() -> Scope:
    return _current.get() or Scope()


@contextmanager
def scoped(scope: Scope | None) -> Iterator[None]:
    """None is for the store's own housekeeping, which is nobody's call."""
    token = _current.set(scope)
    try:
        yield
    finally:
        _current.reset(token)


def stop_if_unwanted() -> None:
    if not current_scope().is_wanted():
        raise CancelledError("The caller has gone, so the work was stopped.")
