"""A namespace as the lines of a snapshot, a page at a time. It holds what was given, and nothing that a model made."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from graphmem._core.records import STATUSES
from graphmem._core.selection import Selection
from graphmem._core.snapshot_format import VERSION, to_line
from graphmem._ledger.ledger import Session

_ALL = Selection(statuses=STATUSES)


class Place(NamedTuple):
    """Where a line stands: its section, then its key there."""

    section: int
    name: str
    number: int


START = Place(-1, "", 0)
_Lines = Iterator[tuple[str, int, str]]  # name, number, line


def lines_after(session: Session, after: Place, limit: int) -> list[tuple[Place, str]]:
    """Empty only at the end."""
    for section in range(max(0, after.section), len(_SECTIONS)):
        key = after[1:] if section == after.section else ("", -1)
        if lines := list(islice(_SECTIONS[section](session, key, limit), limit)):
            return [(Place(section, name, number), line) for name, number, line in lines]
    return []


def _header(session: Session, after: tuple[str, int], _: int) -> _Lines:
    if after[1] < 0:
        counters = dict(sorted(session.upkeep.counters().items()))
        yield (
            "",
            0,
            to_line("header", format="graphmem", version=VERSION, policy=session.upkeep.policy(), counters=counters),
        )


def _documents(session: Session, after: tuple[str, int], limit: int) -> _Lines:
    for document in session.documents.page(after[0], limit):
        yield document.id, 0, to_line("document", id=document.id, source=document.source, digest=document.digest)


def _memories(session: Session, after: tuple[str, int], limit: int) -> _Lines:
    records = session.memories.page(_ALL, after[1], limit)
    extractions = session.analyses.extractions([record.number for record in records])
    for record in records:
        fields = {name: value for name, value in vars(record.memory).items() if name != "namespace"}
        fields |= {name: value for name, value in vars(record).items() if name not in ("memory", "number")}
        extraction, seen = extractions[record.number], session.memories.sightings(record.number)
        yield (
            "",
            record.number,
            to_line("memory", **fields, seen=seen, explicit=extraction.explicit, claims=extraction.stated),
        )


def _aliases(session: Session, after: tuple[str, int], _: int) -> _Lines:
    for key, alias in session.corrections.aliases().items():
        if key > after[0]:
            yield key, 0, to_line("alias", name=alias.name, of=alias.of)


def _retractions(session: Session, after: tuple[str, int], _: int) -> _Lines:
    retractions = sorted(session.corrections.retractions())
    numbers = session.memories.matching(_ALL) if retractions else []
    for place, (subject, predicate, object_, last_number) in enumerate(retractions):
        if place > after[1]:
            covers = bisect_right(numbers, last_number)
            yield "", place, to_line("retraction", subject=subject, predicate=predicate, object=object_, covers=covers)


def _threads(session: Session, after: tuple[str, int], limit: int) -> _Lines:
    """A thread's events come before its own line, so the length that it gives is never ahead of them."""
    resumed = [session.threads.get(after[0])] if after[1] >= 0 else []
    for state in (*resumed, *session.threads.page(after[0], limit)):
        events = session.threads.events(state.id, after[1] + 1 if state.id == after[0] else 0, limit)
        for event in events:
            yield state.id, event.position or 0, to_line("event", thread=state.id, event=event)
        if state.updated_at:
            yield state.id, -1, to_line("thread", **vars(state))


_SECTIONS: tuple[Callable[[Session, tuple[str, int], int], _Lines], ...] = (
    _header,
    _documents,
    _memories,
    _aliases,
    _retractions,
    _threads,
)
