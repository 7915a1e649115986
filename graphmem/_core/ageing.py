"""How time tells on a memory."""

import math
from datetime import datetime, timedelta

from graphmem._core.records import Record
from graphmem._core.settings import Settings
from graphmem.types import Memory

_DAY = timedelta(days=1)


def known_as_of(memory: Memory) -> datetime:
    return max(memory.last_seen_at, memory.confirmed_at or memory.last_seen_at)


def is_stale(memory: Memory, settings: Settings, now: datetime) -> bool:
    days = settings.kind(memory.kind).stale_after_days
    return bool(days and (now - known_as_of(memory)) / _DAY > days)


def retention(record: Record, half_life_days: float, now: datetime) -> float:
    """Importance, halving while a memory lies unused. Each use makes that slower."""
    return float(record.memory.importance * 0.5 ** _half_lives(record, half_life_days, now))


def _half_lives(record: Record, half_life_days: float, now: datetime) -> float:
    memory = record.memory
    # `recorded_at` counts, or importing last year's notes would archive them at once.
    used_at = max(known_as_of(memory), memory.recorded_at, record.recalled_at or memory.recorded_at)
    uses = record.recalls + memory.helped + memory.sightings - 1
    return max(0.0, (now - used_at) / _DAY) / (half_life_days * (1 + math.log1p(uses)))


def track_record(helped: int, failed: int) -> float:
    """Scales a score: from 0.5 to 1.5, and 1 for a memory that nobody has reported on."""
    return 0.5 + (helped + 1) / (helped + failed + 2)
