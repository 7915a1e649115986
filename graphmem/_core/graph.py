"""What the planner may ask of a namespace's graph."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Literal, NamedTuple, Protocol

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


class GraphView(Protocol):
    def edges(
        self,
        keys: Collection[str],
        predicates: Collection[str] | None,
        direction: Direction,
        period: Period,
        limit: int,
    ) -> list[Edge]:
        """One hop: up to `limit` facts that leave or enter `keys` and hold at some moment of `period`.

        Predicates match exactly, so name the narrower ones too. None is every predicate.
        """
        ...


class Directory(Protocol):
    def find(self, phrases: Collection[str]) -> Mapping[str, Sequence[Referent]]:
        """The entities that each phrase is a name, alias or unambiguous short form of, however it is written."""
        ...

    def near(self, phrase: str, limit: int) -> list[Referent]:
        """Entities spelt somewhat like `phrase`, likeliest first. For suggestions only."""
        ...

    def of_type(self, entity_type: str, limit: int) -> list[Referent]: ...
