"""Edges, and the spans of time in which they hold."""

from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from graphmem_extractors._records import Referent

Direction = Literal["out", "in"]


class Period(NamedTuple):
    """A half-open span of time; None leaves that side open."""

    start: datetime | None = None
    end: datetime | None = None

    @classmethod
    def instant(cls, at: datetime) -> "Period":
        return cls(at, at + timedelta(microseconds=1))


class Edge(NamedTuple):
    fact_id: str
    subject: Referent
    predicate: str
    object: Referent
    valid_from: datetime
    valid_to: datetime | None

    def holds_in(self, period: Period) -> bool:
        begins_in_time = period.end is None or self.valid_from < period.end
        return begins_in_time and (period.start is None or self.valid_to is None or self.valid_to > period.start)
