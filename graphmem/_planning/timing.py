"""The time that a question's dates name."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from graphmem._facts.edges import Period
from graphmem._planning.words import Term

_TICK = timedelta(microseconds=1)


def named_period(terms: Sequence[Term], present: datetime) -> Period | None:
    """With "before", "since" and "between" applied."""
    dates = [(at, term.date) for at, term in enumerate(terms) if term.date]
    if not dates:
        return None
    (at, first), (_, last) = dates[0], dates[-1]
    lead = terms[at - 1].text.lower() if at else ""
    if len(dates) > 1 and first.start < last.stop:
        return Period(first.start, last.stop)
    if lead in ("since", "after"):
        start = first.start if lead == "since" else first.stop
        return Period(start, present + _TICK if start <= present else None)
    return Period(None, first.start) if lead in ("before", "until") else Period(first.start, first.stop)


def moment_for(period: Period, present: datetime) -> Period:
    """A day means how it ended, so that the day of a hand-over has one owner; "before March" means just before."""
    if period.end is None:
        return period
    if period.start is None:
        return Period.instant(period.end - _TICK)
    if period.end - period.start <= timedelta(days=1):
        return Period.instant(present if period.start <= present < period.end else period.end - _TICK)
    return period
