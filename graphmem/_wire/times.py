"""Times are aware UTC in Python, and whole microseconds since 1970 in storage."""

from datetime import UTC, date, datetime, timedelta, timezone
from typing import overload

from graphmem.errors import InvalidArgumentError
from graphmem.types import When

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)

BEGINNING = datetime(100, 1, 1, tzinfo=UTC)  # the start of a fact of which only the end is known
END = datetime(9000, 1, 1, tzinfo=UTC)  # both stay clear of datetime's own limits, so arithmetic cannot overflow


def system_clock() -> datetime:
    return datetime.now(UTC)


@overload
def to_micros(moment: datetime) -> int: ...
@overload
def to_micros(moment: None) -> None: ...
def to_micros(moment: datetime | None) -> int | None:
    return None if moment is None else (moment - _EPOCH) // _MICROSECOND


@overload
def from_micros(micros: int) -> datetime: ...
@overload
def from_micros(micros: None) -> None: ...
def from_micros(micros: int | None) -> datetime | None:
    return None if micros is None else _EPOCH + micros * _MICROSECOND


def to_instant(when: object, name: str) -> datetime:
    """Read a caller's `When`. `name` is the argument's, for the error."""
    if isinstance(when, str):
        try:
            parsed = datetime.fromisoformat(when.strip())
        except ValueError:
            raise InvalidArgumentError(
                f"{name} is not an ISO 8601 time. Write it like 2026-03-01 or 2026-03-01T09:30Z."
            ) from None
        return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    if isinstance(when, datetime):
        if when.utcoffset() is None:
            raise InvalidArgumentError(f"{name} has no time zone. Give it one, such as tzinfo=datetime.UTC.")
        return when
    if isinstance(when, date):
        return datetime(when.year, when.month, when.day, tzinfo=UTC)
    raise InvalidArgumentError(f"{name} must be a datetime, a date or an ISO 8601 string, not {type(when).__name__}.")


def checked_time(when: When | None, name: str) -> datetime | None:
    """Like `to_instant`, for a time that is optional and must be one that we can store."""
    if when is None:
        return None
    moment = to_instant(when, name)
    if not BEGINNING < moment < END:
        raise InvalidArgumentError(f"{name} must be between the years {BEGINNING.year} and {END.year}.")
    return moment


def utc_offset_minutes(when: When | None) -> int:
    offset = None if when is None else to_instant(when, "occurred_at").utcoffset()
    return int(offset.total_seconds() // 60) if offset else 0


def in_zone(when: When | None, offset_minutes: int) -> datetime | None:
    """The same instant, as its speaker's clock showed it."""
    at = checked_time(when, "occurred_at")
    if not -1_440 < offset_minutes < 1_440:
        raise InvalidArgumentError("utc_offset_minutes must be less than a day. Correct it.")
    return at and at.astimezone(timezone(timedelta(minutes=offset_minutes)))
