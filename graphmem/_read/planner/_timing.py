"""Works out which time a question is about, and which of its hops that applies to."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from graphmem._core.graph import Period
from graphmem._read.planner._clauses import Clause
from graphmem._read.planner._query import Hop, When
from graphmem._read.planner._routes import Step
from graphmem._read.planner._terms import Tag, Terms, has, only
from graphmem_extractors._records import Referent

_TICK = timedelta(microseconds=1)
_SELECTORS: dict[str, When] = {"first": "first", "previous": "previous", "former": "former", "upcoming": "upcoming"}


class Timing(NamedTuple):
    present: datetime  # now, or the caller's `as_of`
    period: Period | None = None  # what the question's own dates name
    mark: str = ""  # a time word that no link took
    sequence: When | None = None
    pivots: tuple[Referent, ...] = ()


def named_period(terms: Terms, present: datetime) -> Period | None:
    """The time that the dates among `terms` name, with "before", "since" and "between" applied."""
    dates = [(i, term.period) for i, term in enumerate(terms) if term.period]
    if not dates:
        return None
    at, first = dates[0]
    lead = terms[at - 1].text.lower() if at else ""
    if len(dates) > 1 and first.start and dates[-1][1].end and first.start < dates[-1][1].end:
        return Period(first.start, dates[-1][1].end)
    if lead in ("since", "after"):
        start = first.start if lead == "since" else first.end
        return Period(start, present + _TICK) if start and start <= present else Period(start, None)
    if at and terms[at - 1].value == "before":
        return Period(None, first.start)
    return first


def timing_of(clause: Clause, anchor: Sequence[Referent], present: datetime) -> Timing:
    terms = clause.terms
    in_past = any(term.tense == "past" or term.value == "then" for term in terms)
    dated: Terms = terms
    if not has(terms, Tag.DATE):
        # A date in another clause counts when it stands alone, or the question looks back to it.
        parts = [part for part in clause.context if has(part, Tag.DATE)]
        alone = [part for part in parts if not has(part, Tag.NAME, Tag.SPEAKER, Tag.FAILURE)]
        looks_back = in_past and not clause.sequence and not any(_is_selector(term.value) for term in terms)
        dated = next(iter(alone or (parts if looks_back else [])), ())
    period = _moment_for(named_period(dated, present), present)
    marks = [term.value for term in only([*terms, *clause.asides], Tag.TIME) if term.value != "now"]
    if has(clause.asides, Tag.NAME, Tag.VERB, Tag.WORD):
        marks = [term.value for term in only(terms, Tag.TIME) if term.value != "now"]
    timing = Timing(present, period, next(iter(marks), ""))
    if not clause.sequence or has(clause.sequence[1:2], Tag.DATE):
        return timing
    pivots = tuple(entity for term in clause.sequence for entity in term.entities if entity not in anchor)
    is_before = clause.sequence[0].value == "before"
    if clause.sequence[0].tag is Tag.SUCCESSION:
        return Timing(present, sequence="replaced" if is_before else "after", pivots=clause.sequence[1].entities)
    if pivots and (is_before or clause.sequence[0].text.lower() == "after"):
        return timing._replace(sequence="before" if is_before else "after", pivots=pivots, period=None)
    if is_before and (event := named_period(clause.sequence, present)) and event.start:
        return timing._replace(period=Period.instant(event.start - _TICK))
    return timing._replace(mark=timing.mark or "previous") if is_before else timing


def _is_selector(mark: str) -> bool:
    return mark in _SELECTORS or mark == "ever"


def _moment_for(period: Period | None, present: datetime) -> Period | None:
    """A day means how it ended, so that the day of a hand-over has one owner; "before March" means just before."""
    if period is None or period.end is None:
        return period
    if period.start is None:
        return Period.instant(period.end - _TICK)
    if period.end - period.start <= timedelta(days=1):
        return Period.instant(present if period.start <= present < period.end else period.end - _TICK)
    return period


def timed(steps: Sequence[Step], timing: Timing) -> tuple[Hop, ...]:
    """Gives each hop its period. A word such as "previous" goes to the hop that it stands beside."""
    now = Period.instant(timing.present)
    past = [i for i, step in enumerate(steps) if "past" in step.marks]
    spoken = [i for i, step in enumerate(steps) if step.marks]
    focus = (past or spoken or [len(steps) - 1])[-1]
    placed = any(timing.mark in step.marks for step in steps)
    hops = []
    for i, step in enumerate(steps):
        marks = step.marks | ({timing.mark} if i == focus and not placed else set())
        # "Who owns the database that X used in March" asks for today's owner.
        is_present = bool(past) and i > past[-1] and not marks.isdisjoint({"now", "present"})
        hop = replace(step.hop, period=now if is_present else timing.period or now)
        if timing.sequence and i == focus:
            hop = replace(hop, when=timing.sequence, pivots=timing.pivots)
        elif "ever" in marks and not timing.period:
            hop = replace(hop, period=Period(None, now.end))
        elif when := next((when for mark, when in _SELECTORS.items() if mark in marks), None):
            is_plural = hop.kind is not None and hop.kind.plural
            if not timing.period:
                hop = replace(hop, when="former" if when == "previous" and is_plural else when)
        elif "past" in marks and not timing.period and not hop.transitive and "now" not in marks:
            hop = replace(hop, when="lately")
        hops.append(hop)
    return tuple(hops)
