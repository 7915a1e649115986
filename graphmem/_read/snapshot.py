"""A namespace as the lines of a snapshot. It leaves out the vectors and readings that our own models make again."""

from bisect import bisect_right
from collections.abc import Iterator

from graphmem._ledger.ledger import Session
from graphmem._ledger.records import STATUSES, kept_findings
from graphmem._ledger.selection import EVERYTHING_SEARCHABLE, Selection
from graphmem._read.markdown_export import markdown_lines
from graphmem._read.view import View
from graphmem._running.scope import stop_if_unwanted
from graphmem._wire.snapshot_format import VERSION, to_line
from graphmem._wire.times import from_micros

_ALL = Selection(statuses=STATUSES)
_PAGE, _EVERY = 500, 2**31 - 1


def lines_of(session: Session) -> Iterator[str]:
    counters = dict(sorted(session.upkeep.counters().items()))
    yield to_line("header", format="graphmem", version=VERSION, policy=session.upkeep.policy(), counters=counters)
    for each in session.documents.page("", _EVERY):
        yield to_line("document", id=each.id, source=each.source, digest=each.digest, forgotten=each.forgotten)
    yield from _memories(session)
    for pair in session.notes.all_replacements():
        ids = {number: record.memory.id for number, record in session.memories.by_numbers(pair[:2]).items()}
        yield to_line("replacement", **pair._asdict() | {"old": ids[pair.old], "new": ids[pair.new]})
    for alias in session.corrections.aliases().values():
        yield to_line("alias", name=alias.name, of=alias.of)
    retractions = sorted(session.corrections.retractions())
    numbers = session.memories.matching(_ALL) if retractions else []
    for subject, predicate, object_, last_number, at in retractions:
        covers = bisect_right(numbers, last_number)
        yield to_line(
            "retraction", subject=subject, predicate=predicate, object=object_, covers=covers, at=from_micros(at)
        )
    for state in session.threads.page("", _EVERY):
        for start in range(0, state.length, _PAGE):
            yield from (
                to_line("event", thread=state.id, event=e) for e in session.threads.events(state.id, start, _PAGE)
            )
        yield to_line("thread", **vars(state))


def markdown_of(view: View) -> Iterator[str]:
    memories = view.session.memories.page(EVERYTHING_SEARCHABLE, 0, _EVERY)
    facts = view.session.facts.describe(view.session.facts.latest(view.now, _EVERY))
    return markdown_lines((record.memory for record in memories), facts.values())


def _memories(session: Session) -> Iterator[str]:
    after = 0
    while records := session.memories.page(_ALL, after, _PAGE):
        stop_if_unwanted()
        extractions, after = session.analyses.extractions([record.number for record in records]), records[-1].number
        for record in records:
            fields = {name: value for name, value in vars(record.memory).items() if name != "namespace"}
            fields |= {name: value for name, value in vars(record).items() if name not in ("memory", "number")}
            extraction, seen = extractions[record.number], session.memories.sightings(record.number)
            fields |= {"explicit": extraction.explicit, "claims": extraction.stated}
            yield to_line("memory", **fields, seen=seen, reading=kept_findings(record, extraction))
