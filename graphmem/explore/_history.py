"""How the graph came to be as it is."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

from graphmem._client.client import Client
from graphmem._wire.times import BEGINNING, system_clock, to_instant
from graphmem.errors import InvalidArgumentError
from graphmem.explore._frames import CITATION, TRIPLE, citation, fact_row, frame, in_order
from graphmem.explore._graph import resolve
from graphmem.types import When

if TYPE_CHECKING:
    from pandas import DataFrame

_QUOTED = 200  # characters of a passage that was edited


def ownership_timeline(client: Client, entity: str | None = None) -> "DataFrame":
    """Each spell of ownership, of one entity or of all, in order of time."""
    if entity is not None:
        resolve(client, entity)
    facts = sorted(
        client.facts(predicate="owns", object=entity, history=True),
        key=lambda fact: (fact.object, fact.valid_from or BEGINNING, fact.subject),
    )
    rows = ({**fact_row(fact), "entity": fact.object, "owner": fact.subject} for fact in facts)
    return frame(rows, ("entity", "owner", "valid_from", "valid_to", "contested", "trust", *CITATION))


def changes(client: Client, start: When, end: When | None = None) -> "DataFrame":
    """What happened after `start`, up to and at `end` or now, with the sentence that says so.

    A fact "began" or "ended"; or was "recorded" then, with a date outside the period; or was "retracted". A page was
    "edited". `recorded_at` is when the store learnt of it.
    """
    return frame(changes_in(client, start, end), ("at", "change", *TRIPLE, *CITATION, "recorded_at"))


def changes_in(client: Client, start: When, end: When | None) -> list[dict[str, Any]]:
    since, until = to_instant(start, "start"), system_clock() if end is None else to_instant(end, "end")
    if until < since:
        raise InvalidArgumentError("start is later than end, which is now unless you give one. Put the earlier first.")

    def within(at: datetime | None) -> bool:
        return at is not None and since < at <= until

    rows, blank = [], dict.fromkeys((*TRIPLE, *CITATION))
    for fact in in_order(client.facts(history=True)):
        events = [("ended", fact.valid_to, fact.ended_by), ("began", fact.valid_from, fact.evidence)]
        events += [] if within(fact.valid_from) else [("recorded", fact.recorded_at, fact.evidence)]
        rows += [{**vars(fact), **citation(by), "at": at, "change": what} for what, at, by in events if within(at)]
    for each in (each for each in client.retractions() if within(each.at)):
        rows.append({**blank, **vars(each), "change": "retracted", "recorded_at": each.at})
    for chunk in client.memories():
        if chunk.version > 1 and not chunk.key and within(at := chunk.recorded_at):
            place = {"source": chunk.source, "line": chunk.line, "page": chunk.page, "sentence": chunk.text[:_QUOTED]}
            rows.append({**blank, **place, "at": at, "change": "edited", "recorded_at": at})
    return sorted(rows, key=lambda row: (row["at"], row["change"] != "ended"))
