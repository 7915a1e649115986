"""Dates as people and spreadsheets write them. What could be read two ways is refused, never guessed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

from graphmem._documents.rows.columns import broken
from graphmem._wire.times import BEGINNING, END

_FIX = "write it like 2026-03-01 or 2026-03-01T09:30Z"
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d{1,2}) ?([./-]) ?(\d{1,2}) ?\2 ?(\d{4}|\d{2})(?![\d:])")
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[./年-] ?(\d{1,2}) ?[./月-] ?(\d{1,2})(?!\d)[.日]?")
_DOTTED_CLOCK = re.compile(r"(?<=\d )\d{1,2}(?:\.\d\d){1,2}(?![\d.])")
_MONTH = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_SERIAL_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_SERIALS = (25_569, 73_051)  # 1970 to 2100
_EPOCH_SECONDS = (6e8, 4.2e9)  # 1989 to 2103; no serial number or 20260301 is this large
# CST, IST and BST are left out: each names several zones.
_ZONE_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_ZONE_HOURS |= {"AEST": 10, "AEDT": 11, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


class _UnknownZoneError(Exception):
    pass


class Dates:
    """Reads the dates of one file, all of which settle whether the day or the month comes first."""

    def __init__(self, values: Iterable[tuple[int, str]]) -> None:
        self._shown_at: dict[str, int] = {}  # what comes first -> the first line that proves it
        for line, value in values:
            if (match := _YEAR_LAST.search(_tidy(value))) and (first := _proven_first(match)):
                self._shown_at.setdefault(first, line)

    def read(self, value: str, line: int, column: str) -> datetime:
        value = _tidy(value)
        try:
            moment = _from_number(value) if _NUMBER.fullmatch(value) else self._from_text(value, line)
        except _UnknownZoneError:
            raise broken(line, f"{column} has an unclear time zone; write an offset, such as +01:00") from None
        except (ValueError, OverflowError):
            moment = None
        if moment is None or not BEGINNING < moment < END:
            shown = f" ({value})" if re.fullmatch(r"[\d ./:,T-]{1,30}", value) else ""
            raise broken(line, f"{column}{shown} is not a whole date; {_FIX}, or rename the column if it holds none")
        return moment

    def _from_text(self, value: str, line: int) -> datetime | None:
        if len(_YEAR_FIRST.findall(value)) + len(_YEAR_LAST.findall(value)) > 1:
            return None  # a range, whose end would be taken for a time
        with suppress(ValueError):
            return _aware(datetime.fromisoformat(value))
        if match := _YEAR_FIRST.search(value):
            year, month, day = map(int, match.groups())
        elif match := _YEAR_LAST.search(value):
            year, month, day = self._in_order(match, line)
        else:
            return _parse(value) if _MONTH.search(value) else None
        value = f"{value[: match.start()]} {year:04}-{month:02}-{day:02} {value[match.end() :].strip()}".strip()
        with suppress(ValueError):  # many times faster than dateutil
            return _aware(datetime.fromisoformat(value))
        return _parse(value)

    def _in_order(self, match: re.Match[str], line: int) -> tuple[int, int, int]:
        left, right, year = int(match[1]), int(match[3]), int(match[4])
        if len(match[4]) == 2:
            if match[2] == "-":
                raise broken(line, f"{match[0]} could start or end with the year; {_FIX}")
            year += 2000 if year < 69 else 1900
        if len(self._shown_at) > 1:
            day, month = self._shown_at["day"], self._shown_at["month"]
            raise broken(day, f"the day comes first here, but the month does on line {month}; {_FIX}")
        # Those who write dates with dots put the day first.
        first = next(iter(self._shown_at), "day" if match[2] == "." else None)
        if first is None and left != right and max(left, right) <= 12:
            raise broken(line, f"{match[0]} could have the day or the month first, and no other date tells; {_FIX}")
        return (year, right, left) if first == "day" else (year, left, right)


def _tidy(value: str) -> str:
    """A time such as 10.30 would be taken for a fraction, and 10.30.00 for a date."""
    return _DOTTED_CLOCK.sub(lambda clock: clock[0].replace(".", ":"), " ".join(value.split()))


def _proven_first(match: re.Match[str]) -> str | None:
    left, right = int(match[1]), int(match[3])
    return "day" if right <= 12 < left <= 31 else "month" if left <= 12 < right <= 31 else None


def _from_number(value: str) -> datetime | None:
    if re.fullmatch(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d(?:\d{4}|\d{6})?", value):
        return _parse(value)
    if re.fullmatch(r"20\d\d(?:0[1-9]|1[0-2])[0-3]\d[0-2]\d", value):
        return None  # a date with its hour, or epoch seconds
    number = float(value.replace(",", "."))
    if _SERIALS[0] <= number < _SERIALS[1]:
        return _SERIAL_ZERO + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if _EPOCH_SECONDS[0] <= number / per_second < _EPOCH_SECONDS[1]:
            return datetime.fromtimestamp(number / per_second, UTC)
    return None


def _parse(value: str) -> datetime | None:
    if len(value) > 100:
        return None
    # dateutil reads GMT+2 as two hours behind, as POSIX does and nobody else.
    value = re.sub(r"(?:GMT|UTC) ?([+-][\d:]+)(?: \(.*\))?", r"\1", value.upper())
    value = re.sub(r"( [+-]\d{4}) [A-Z]+$", r"\1", value)  # Go names the zone after its offset
    # It also fills in what is missing, which two defaults bring to light.
    one, other = (
        parser.parse(value, default=datetime(year, month, month), tzinfos=_zone)  # noqa: DTZ001
        for year, month in ((2000, 1), (2004, 3))
    )
    return _aware(one) if one == other else None


def _zone(name: str | None, offset: int | None) -> int:
    if offset is not None or name is None:
        return offset or 0
    if name not in _ZONE_HOURS:
        raise _UnknownZoneError
    return _ZONE_HOURS[name] * 3_600


def _aware(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
