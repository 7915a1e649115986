"""Puts hops and periods into words, for the steps of `--explain`."""

from collections.abc import Sequence
from datetime import timedelta

from graphmem._core.graph import Period
from graphmem._read.planner._query import Hop
from graphmem_extractors._records import Referent

_WHEN = {
    "previous": "that ended last",
    "former": "that have ended",
    "first": "that began first",
    "upcoming": "that have yet to begin",
}


def describe_hop(hop: Hop) -> str:
    facts = f"{' or '.join(hop.predicates)} facts" if hop.predicates else "any facts"
    words = [{"out": f"outgoing {facts}", "in": f"incoming {facts}", "both": facts}[hop.direction]]
    if hop.when in _WHEN:
        words.append(_WHEN[hop.when])
    if hop.pivots:
        words.append(f"from {'after' if hop.when == 'after' else 'before'} {names(hop.pivots)}")
    if hop.transitive:
        words.append("at any depth")
    if hop.kind and not hop.kind.loose:
        words.append(f"(type {' or '.join(sorted(hop.kind.types))})")
    if hop.within:
        words.append(f"(also reached from {names(hop.within[0].starts)})")
    return " ".join(words)


def describe_period(period: Period) -> str:
    start, end = period
    if start is None:
        return f"up to {end:%Y-%m-%d}" if end else "at any time"
    if end is None:
        return f"from {start:%Y-%m-%d}"
    last = end - timedelta(microseconds=1)
    return f"on {start:%Y-%m-%d}" if last.date() == start.date() else f"from {start:%Y-%m-%d} to {last:%Y-%m-%d}"


def names(entities: Sequence[Referent]) -> str:
    return " and ".join(dict.fromkeys(entity.name for entity in entities))
