"""A path query: where to start, which facts to follow, and when they must hold."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from graphmem._core.graph import Period
from graphmem_extractors._records import Referent

# What a failure travels back along: a host takes down what runs on it, and that takes down its dependents.
OUTAGE_PREDICATES = ("depends_on", "runs_on")

# Which of an entity's facts a hop takes, relative to its period.
When = Literal["during", "lately", "previous", "former", "first", "upcoming", "before", "after", "replaced"]


class Kind(NamedTuple):
    """What a noun such as "caches" or a word such as "who" asks for."""

    types: frozenset[str] = frozenset()  # empty: anything
    loose: bool = False  # helps to choose a reading, but filters nothing
    hint: str = ""  # narrows to the names that contain it, where any do
    plural: bool = False


@dataclass(frozen=True)
class Hop:
    predicates: tuple[str, ...]  # empty: any
    direction: Literal["out", "in", "both"]
    period: Period
    transitive: bool = False
    keeps_start: bool = False  # the entities that it starts from are among its results
    kind: Kind | None = None
    when: When = "during"
    pivots: tuple[Referent, ...] = ()  # for "before" and "after": whose arrival or departure marks the moment
    within: "tuple[Route, ...]" = ()  # readings of a further condition that its results must meet

    def reversed(self) -> "Hop":
        """The same facts walked from the other end, which the kind and conditions of this one say nothing about."""
        direction: Literal["out", "in"] = "in" if self.direction == "out" else "out"
        return replace(self, direction=direction, kind=None, within=())


@dataclass(frozen=True)
class Route:
    starts: tuple[Referent, ...]
    hops: tuple[Hop, ...]
    shared: bool = False  # only what every start leads to


@dataclass(frozen=True)
class PathQuery:
    routes: tuple[Route, ...] = ()  # readings, likeliest first: the first that the graph bears out is the answer
    targets: tuple[Referent, ...] = ()  # for a yes-or-no question, the only answers that count
    excluded: tuple[Referent, ...] = ()
    listing: Kind | None = None  # in place of routes: every entity of a kind
    guessed: str = ""  # unlisted words whose meaning was taken from the kinds on either side


def impact_query(start: Referent, period: Period) -> PathQuery:
    """Everything that a failure of `start` reaches."""
    return PathQuery((Route((start,), (Hop(OUTAGE_PREDICATES, "in", period, transitive=True),)),))


def connection_query(a: Referent, b: Referent, period: Period) -> PathQuery:
    """A shortest path from `a` to `b`, along any facts in either direction."""
    return PathQuery((Route((a,), (Hop((), "both", period, transitive=True),)),), targets=(b,))
