"""When a claim begins or ends, by the dates in its sentence."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from graphmem_extractors._dates import DateSpan, find_dates
from graphmem_extractors._records import FoundClaim

_AHEAD = re.compile(r"(?i)\b(?:will|going to|scheduled|due to)\b|['’]ll\b")
_BEHIND = re.compile(r"(?i)\b(?:\w{2,}ed|took|was|were|left|went|had|became|since|got|gave)\b(?! by| on| in)")
_UNTIL = re.compile(r"(?i)\b(?:until|till|through|up to)\W+(?:the )?$")
_STARTING = re.compile(r"(?i)\b(?:since|from|starting|beginning|effective|effect|as of|as at)\W+(?:on |the )*$")
_NOT_WHEN = re.compile(r"(?i)\b(?:before|by|for|of|after|following|than|about)\W+(?:the )?$")
_CHANGE = re.compile(
    r"(?i)\b(?:\w{2,}ed|took|takes|tak\w+ (?:over|on)|moves|joins|goes|went|becomes?|became|gets|now)\b"
)
_EFFECTIVE = re.compile(r"(?i)\b(?:effective|with effect|takes? effect|as of|starting)\b")
_NOTE = 400  # characters; in a text this short, a date in a sentence of its own is the date of the change

Period = tuple[datetime | None, datetime | None]


def period_of(claim: FoundClaim, siblings: Sequence[FoundClaim], text: str, at: datetime) -> Period:
    """None is "when it was said", or no end. `siblings` are its sentence's claims, and `at` the speaker's own clock."""
    if claim.day:
        return datetime.fromisoformat(claim.day).replace(tzinfo=UTC), None
    if not claim.is_dated:
        return None, None
    sentence = text[claim.start : claim.end]
    dates = _dates(sentence, at)
    if not dates and len(text) <= _NOTE and _EFFECTIVE.search(text) and len(dates := _dates(text, at)) == 1:
        return _moment(dates[0], text, at), None
    ends = [date for date in dates if _follows(_UNTIL, date, sentence)]
    has_ending = any(each.status == "ended" for each in siblings)
    is_change = has_ending or claim.status == "moved" or _CHANGE.search(sentence) or _AHEAD.search(sentence)
    begins = [date for date in dates if _follows(_STARTING, date, sentence)] or [
        date
        for date in dates
        if is_change
        and date not in ends
        and not _follows(_NOT_WHEN, date, sentence)
        and sentence[date.end :][:1] not in ("'", "’")
    ]
    begin = min(begins, key=lambda date: abs(claim.start + date.begin - claim.at), default=None)
    start = _moment(begin, sentence, at) if begin else None
    if not ends:
        return start, None
    if claim.status == "ended":
        return ends[0].start, None
    # In "A has it until May, and then B", the date ends what stands before it and begins the rest.
    is_before = claim.at <= claim.start + ends[0].begin
    if is_before or not any(each.at <= claim.start + ends[0].begin for each in siblings):
        return start, None if has_ending else ends[0].start
    return ends[0].start, None


def _dates(text: str, at: datetime) -> list[DateSpan]:
    past = find_dates(text, at, "past")
    future = find_dates(text, at, "future") if past else []
    if _AHEAD.search(text):
        return future
    if _BEHIND.search(text) or len(past) != len(future):
        return past
    return [min(pair, key=lambda date: abs(date.start - at)) for pair in zip(past, future, strict=True)]


def _moment(date: DateSpan, text: str, at: datetime) -> datetime | None:
    # "Today" is the moment of saying, so that two changes on one day keep their order.
    is_now = date.start <= at < date.stop and "since" not in text[max(0, date.begin - 12) : date.begin].lower()
    return None if is_now else date.start


def _follows(cue: re.Pattern[str], date: DateSpan, text: str) -> bool:
    return cue.search(text[max(0, date.begin - 24) : date.begin]) is not None
