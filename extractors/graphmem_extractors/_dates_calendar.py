"""Calendar arithmetic: the day, week, month, quarter, season or year around a moment."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Literal

Prefer = Literal["past", "future"]
Range = tuple[datetime, datetime]

DAY = timedelta(days=1)
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


def day(year: int, month: int, number: int) -> Range:
    start = datetime(year, month, number, tzinfo=UTC)
    return start, start + DAY


def months(year: int, month: int, count: int = 1) -> Range:
    """`count` whole months. A month outside 1 to 12 carries into the year."""
    return _first_of(year, month), _first_of(year, month + count)


def _first_of(year: int, month: int) -> datetime:
    carry, index = divmod(month - 1, 12)
    return datetime(year + carry, index + 1, 1, tzinfo=UTC)


def around(at: datetime, unit: str, shift: int = 0) -> Range:
    """The `unit` that holds `at`, moved by `shift` of them. Weeks start on Monday."""
    today = day(at.year, at.month, at.day)[0]
    if unit == "day":
        return today + shift * DAY, today + (shift + 1) * DAY
    if unit in ("week", "weekend"):
        monday = today + (7 * shift - today.weekday()) * DAY
        return monday + (5 if unit == "weekend" else 0) * DAY, monday + 7 * DAY
    size = _MONTHS_IN[unit]
    return months(at.year, (at.month - 1) // size * size + 1 + shift * size, size)


def nearest(occurrence: Callable[[int], Range], at: datetime, prefer: Prefer, *, current: bool = True) -> Range:
    """The latest occurrence that has begun, or the first that has not ended; `current` admits the one under way."""
    step = -1 if prefer == "past" else 1
    for shift in range(-step, 9 * step, step):  # 29 February can be eight years off
        try:
            start, stop = occurrence(shift)
        except ValueError:
            continue
        if (stop <= at if prefer == "past" else start > at) or (current and start <= at < stop):
            return start, stop
    raise ValueError("no such date")


def part(whole: Range, which: Literal["first", "early", "mid", "late", "last"]) -> Range:
    """The first or last day of a range, or one of its thirds."""
    start, stop = whole
    third = (stop - start).days // 3 * DAY
    if not third:
        return whole
    return {
        "first": (start, start + DAY),
        "early": (start, start + third),
        "mid": (start + third, stop - third),
        "late": (stop - third, stop),
        "last": (stop - DAY, stop),
    }[which]
