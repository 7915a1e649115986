"""Finds the dates that a text names, counting relative ones from when it was said."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from graphmem_extractors._dates_calendar import DAY, Prefer, Range, around, day, months, nearest, part


class DateSpan(NamedTuple):
    """Characters `begin` to `end` name the time from `start` up to, but not including, `stop`."""

    begin: int
    end: int
    start: datetime
    stop: datetime


_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}  # northern, by whole months
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNTS = {word: n for n, word in enumerate(_NUMBERS, 1)} | {"a": 1, "an": 1, "a couple of": 2, "a few": 3}
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4}
_SHIFTS = {"last": -1, "previous": -1, "this past": -1, "this": 0, "next": 1, "this coming": 1}
_NAMED_DAYS = {
    "the day before yesterday": -2, "yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "this morning": 0,
    "this afternoon": 0, "this evening": 0, "the day after tomorrow": 2, "tomorrow": 1,
}  # fmt: skip
_PARTS: dict[str, Literal["first", "early", "mid", "late", "last"]] = {
    "start": "first", "beginning": "first", "early": "early", "mid": "mid", "middle": "mid", "late": "late",
    "end": "last",
}  # fmt: skip

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_WEEKDAY_BEFORE = rf"(?:(?:{_WEEKDAY}|mon|tues?|wed|thu|thurs|fri|sat|sun),? )?"
_DAY = r"(?P<day>[0-3]?\d)(?P<th>st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_WHICH_YEAR = rf"(?:\.?,? (?:of )?(?:{_YEAR}|(?P<year_shift>last|this|next) year))"
_SHIFT = r"(?P<shift>this past|this coming|last|this|next)"
_COUNT = rf"(?P<count>\d{{1,3}}|a couple of|a few|an?|{'|'.join(_NUMBERS)})"
_UNIT = r"(?P<unit>day|week|fortnight|month|year)s?"
# A date is never part of an identifier, a path, a version or a time of day.
_LEFT = r"(?:(?<![\w./:#=@$-])|(?<=mid-))"
_RIGHT = r"(?![\w/%]|[.:_-]\w)"

_ANY_CUE = re.compile(
    r"\d|day|night|week|month|year|quarter|morning|afternoon|evening|tomorrow|"
    + "|".join(rf"\b{word}" for word in (*_MONTHS, *_SEASONS))
)
_PART_BEFORE = re.compile(r"\b(?:(?:the )?(start|beginning|middle|end) of |(early|mid|late)(?: in |[ -]))$", re.I)
_DURING = re.compile(r"\b(?:in|during|since|until|till|through|throughout|as of|as at|effective|starting) $", re.I)
_RELATIVE_TO = re.compile(r"\b(?:before|after|from|between|prior to|around|\w*(?<!ed) by|\d{4} (?:and|to)) $", re.I)
_MONTH_RANGE = re.compile(rf"\b(?:between|from|in) {_MONTH} (?:and|to|or) $", re.I)
_PERSON_FOLLOWS = re.compile(r"['’]s\b| (?:[A-Z][a-z]|(?:\w+ed|left|said|took|is|was|has|had|who)\b)")
_QUANTITY_FOLLOWS = re.compile(r" ?(?:ms|[kmgt]i?b|[a-z]+(?<![aisu])s)\b", re.I)
_ORDINARY_MONTHS = frozenset({"march", "april", "may", "june", "august"})  # also verbs or first names

Match = re.Match[str]
_Resolver = Callable[[Match, datetime, Prefer], Range | None]
_RULES: list[tuple[tuple[str, ...], re.Pattern[str], _Resolver]] = []


def find_dates(text: str, at: datetime, prefer: Prefer = "past") -> list[DateSpan]:
    """The dates in `text`, in order. `prefer` picks the year or the week where the text leaves it out."""
    lowered = text.lower()
    cues = {"0" if cue.isdigit() else cue for cue in _ANY_CUE.findall(lowered)}
    if not cues:
        return []
    found = []
    for needs, pattern, resolve in _RULES:
        if cues.isdisjoint(needs):
            continue
        for match in pattern.finditer(text):
            try:
                named = resolve(match, at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC), prefer)
            except (ValueError, OverflowError, KeyError):  # 31 February, year 10000, or a letter that only folds to i
                continue
            if named:
                found.append(_narrowed(match, named))
    spans: list[DateSpan] = []
    for span in sorted(found, key=lambda span: (span.begin, -span.end)):
        if not spans or span.begin >= spans[-1].end:
            spans.append(span)
    return spans


def _narrowed(match: Match, named: Range) -> DateSpan:
    """Takes in a leading "mid-" or "the end of"."""
    if (before := _before(_PART_BEFORE, match)) and (which := _PARTS.get((before[1] or before[2]).lower())):
        return DateSpan(before.start(), match.end(), *part(named, which))
    return DateSpan(match.start(), match.end(), *named)


def _before(pattern: re.Pattern[str], match: Match) -> Match | None:
    return pattern.search(match.string, max(0, match.start() - 24), match.start())


def _rule(needs: tuple[str, ...], pattern: str, right: str = _RIGHT) -> Callable[[_Resolver], _Resolver]:
    """Registers a form of date. It is tried only on text that holds one of the cues in `needs` ("0" is any digit)."""

    def register(resolve: _Resolver) -> _Resolver:
        _RULES.append((needs, re.compile(f"{_LEFT}(?:{pattern}){right}".replace(" ", r"\s"), re.I), resolve))
        return resolve

    return register


def _word(match: Match, group: str) -> str:
    return " ".join((match.groupdict().get(group) or "").lower().split())


def _month(match: Match) -> int:
    return _MONTHS.index(_word(match, "month")[:3]) + 1


def _yearly(match: Match, in_year: Callable[[int], Range], at: datetime, prefer: Prefer) -> Range:
    """Picks the year of something that comes round once in each."""
    if year := _word(match, "year"):
        return in_year(int(year))
    if year_shift := _word(match, "year_shift"):
        return in_year(at.year + _SHIFTS[year_shift])
    shift = _SHIFTS.get(_word(match, "shift"))
    if shift == 0:
        earlier = in_year(at.year - 1)  # a winter runs over the new year
        return earlier if at < earlier[1] else in_year(at.year)
    if shift:
        prefer = "past" if shift < 0 else "future"
    return nearest(lambda n: in_year(at.year + n), at, prefer, current=not shift)


@_rule(("0",), rf"{_YEAR}(?P<mark>[-/])(?P<m>\d\d?)(?P=mark)(?P<d>\d\d?)(?:T\d\d:[\d:.+-]*\dZ?)?")
def _iso_day(match: Match, at: datetime, prefer: Prefer) -> Range:
    return day(int(match["year"]), int(match["m"]), int(match["d"]))


@_rule(("0",), rf"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark){_YEAR}")
def _numeric_day(match: Match, at: datetime, prefer: Prefer) -> Range | None:
    if match["mark"] == "." and len(match["a"]) == len(match["b"]) == 2 and int(match["b"]) <= 12:
        return day(int(match["year"]), int(match["b"]), int(match["a"]))  # whoever writes dots puts the day first
    low, high = sorted((int(match["a"]), int(match["b"])))
    return day(int(match["year"]), low, high) if high > 12 or low == high else None


@_rule(_MONTHS, rf"{_WEEKDAY_BEFORE}{_MONTH}\.? (?:the )?{_DAY}{_WHICH_YEAR}?")
@_rule(_MONTHS, rf"{_WEEKDAY_BEFORE}(?:the )?{_DAY} (?:of )?{_MONTH}{_WHICH_YEAR}?")
@_rule(_MONTHS, rf"{_DAY}-{_MONTH}-{_YEAR}")
def _named_day(match: Match, at: datetime, prefer: Prefer) -> Range | None:
    if match["month"] in ("may", "march") and not (match["th"] or match["year"] or _is_after_on(match)):
        return None  # "node 3 may fail"
    return _yearly(match, lambda year: day(year, _month(match), int(match["day"])), at, prefer)


def _is_after_on(match: Match) -> bool:
    return match.string[max(0, match.start() - 4) : match.start()].lower().split() == ["on"]


@_rule(_MONTHS, rf"(?:the )?first of {_MONTH}{_WHICH_YEAR}?")
def _first_of_month(match: Match, at: datetime, prefer: Prefer) -> Range:
    return _yearly(match, lambda year: day(year, _month(match), 1), at, prefer)


@_rule(("0",), r"(?:(?<=on )|(?<=from )|(?<=since )|(?<=until )|(?<=of ))the (?P<day>[0-3]?\d)(?:st|nd|rd|th)")
def _day_of_month(match: Match, at: datetime, prefer: Prefer) -> Range | None:
    if re.match(r" (?!(?:and|at|the|we|i|it|so|but|after|when)\b)[a-z]", match.string[match.end() : match.end() + 8]):
        return None  # "on the 3rd floor"

    def in_month(shift: int) -> Range:
        first = around(at, "month", shift)[0]
        return day(first.year, first.month, int(match["day"]))

    return nearest(in_month, at, prefer)


@_rule(_MONTHS, rf"(?:{_SHIFT} )?{_MONTH}{_WHICH_YEAR}?")
def _whole_month(match: Match, at: datetime, prefer: Prefer) -> Range | None:
    if not (match["year"] or match["year_shift"] or _is_surely_a_month(match)):
        return None
    return _yearly(match, lambda year: months(year, _month(match)), at, prefer)


def _is_surely_a_month(match: Match) -> bool:
    word = match["month"]
    if len(word) > 3 and word.lower() not in _ORDINARY_MONTHS:
        return True
    if word == "March" and match.start() > 0:
        return True
    if match["shift"]:
        return word.istitle() or word not in ("may", "march", "mar")
    if _before(_PART_BEFORE, match) or _before(_DURING, match):
        return not re.match(r"['’]s\b", match.string[match.end() : match.end() + 3])
    introduced = _before(_RELATIVE_TO, match) or _before(_MONTH_RANGE, match)
    return bool(introduced) and word != "may" and not _PERSON_FOLLOWS.match(match.string, match.end())


@_rule(("0",), rf"(?:(?P<before>(?:19|20)\d\d)[ -])?(?-i:Q)(?P<n>[1-4]){_WHICH_YEAR}?")
@_rule(("quarter",), rf"(?:the )?(?P<n>first|second|third|fourth) quarter{_WHICH_YEAR}?")
def _quarter(match: Match, at: datetime, prefer: Prefer) -> Range:
    first = 3 * (_ORDINALS.get(_word(match, "n")) or int(match["n"])) - 2
    if year := _word(match, "before"):
        return months(int(year), first, 3)
    return _yearly(match, lambda year: months(year, first, 3), at, prefer)


@_rule(tuple(_SEASONS), rf"(?:{_SHIFT} |the )?(?P<season>{'|'.join(_SEASONS)}){_WHICH_YEAR}?")
def _season(match: Match, at: datetime, prefer: Prefer) -> Range | None:
    introduced = match["season"].islower() and (_before(_DURING, match) or _before(_PART_BEFORE, match))
    if not (match["shift"] or match["year"] or introduced):
        return None
    return _yearly(match, lambda year: months(year, _SEASONS[_word(match, "season")], 3), at, prefer)


@_rule(("0",), rf"{_YEAR}(?:-(?P<m>0[1-9]|1[0-2]))?")
def _year(match: Match, at: datetime, prefer: Prefer) -> Range | None:
    if match["m"]:
        return months(int(match["year"]), int(match["m"]))
    if not any(_before(cue, match) for cue in (_DURING, _RELATIVE_TO, _PART_BEFORE)):
        return None
    return None if _QUANTITY_FOLLOWS.match(match.string, match.end()) else months(int(match["year"]), 1, 12)


@_rule(("day", "night", "morning", "afternoon", "evening", "tomorrow"), f"(?P<name>{'|'.join(_NAMED_DAYS)})")
def _near_day(match: Match, at: datetime, prefer: Prefer) -> Range:
    return around(at, "day", _NAMED_DAYS[_word(match, "name")])


@_rule(("day",), rf"(?<!every )(?<!each )(?:{_SHIFT} )?(?P<name>{_WEEKDAY})(?: (?:of )?(?P<week>last|this|next) week)?")
def _weekday(match: Match, at: datetime, prefer: Prefer) -> Range:
    def in_week(shift: int) -> Range:
        start = around(at, "week", shift)[0] + _WEEKDAYS.index(_word(match, "name")[:3]) * DAY
        return start, start + DAY

    if match["week"]:
        return in_week(_SHIFTS[_word(match, "week")])
    if shift := _SHIFTS.get(_word(match, "shift")):
        return nearest(in_week, at, "past" if shift < 0 else "future", current=False)
    return nearest(in_week, at, prefer)


_UNIT_CUES = ("day", "week", "night", "month", "quarter", "year")


@_rule(_UNIT_CUES, rf"{_COUNT} {_UNIT} (?:(?P<ago>ago|back)|from (?:now|today))")
@_rule(_UNIT_CUES, rf"in {_COUNT} {_UNIT}['’]?s? time")
def _counted(match: Match, at: datetime, prefer: Prefer) -> Range:
    count = (_COUNTS.get(_word(match, "count")) or int(match["count"])) * (-1 if _word(match, "ago") else 1)
    unit = _word(match, "unit")
    days = {"day": 1, "week": 7, "fortnight": 14}.get(unit)
    return around(at, "day", count * days) if days else around(at, unit, count)


@_rule(_UNIT_CUES, rf"(?<!the ){_SHIFT} (?P<unit>weekend|week|month|quarter|year)")
@_rule(_UNIT_CUES, r"(?:(?<=start of )|(?<=beginning of )|(?<=end of ))the (?P<unit>week|month|quarter|year)")
def _adjacent(match: Match, at: datetime, prefer: Prefer) -> Range:
    return around(at, _word(match, "unit"), _SHIFTS.get(_word(match, "shift"), 0))


@_rule(("week",), r"(?:(?<=over )|(?<=at )|(?<=on ))the weekend")
def _weekend(match: Match, at: datetime, prefer: Prefer) -> Range:
    return nearest(lambda shift: around(at, "weekend", shift), at, prefer)


@_rule(_UNIT_CUES, rf"the (?:last|past) (?:{_COUNT} )?{_UNIT}(?! of)")
def _recent(match: Match, at: datetime, prefer: Prefer) -> Range:
    count = _COUNTS.get(_word(match, "count")) or int(match["count"] or 1)
    days = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}[_word(match, "unit")]
    return around(at, "day", -count * days)[0], around(at, "day")[1]
