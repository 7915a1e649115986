"""How time tells on a memory."""

from datetime import datetime, timedelta

from graphmem._settings.schema import Settings
from graphmem.types import Memory

_DAY = timedelta(days=1)


def known_as_of(memory: Memory) -> datetime:
    return max(memory.last_seen_at, memory.confirmed_at or memory.last_seen_at)


def is_stale(memory: Memory, settings: Settings, now: datetime) -> bool:
    days = settings.kind(memory.kind).stale_after_days
    return bool(days and (now - known_as_of(memory)) / _DAY > days)


def track_record(helped: int, failed: int) -> float:
    """Scales a score: from 0.5 to 1.5, and 1 for a memory that nobody has reported on."""
    return 0.5 + (helped + 1) / (helped + failed + 2)
