"""How the graph came to be as it is."""

from typing import TYPE_CHECKING

from graphmem._client.client import Client
from graphmem._wire.times import BEGINNING, system_clock, to_instant
from graphmem.errors import InvalidArgumentError
from graphmem.explore._frames import CITATION, TRIPLE, citation, fact_row, frame, in_order
from graphmem.explore._graph import resolve
from graphmem.types import When

if TYPE_CHECKING:
    from pandas import DataFrame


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
    """Each fact that "began" or "ended" after `start`, up to and at `end` or now, with the sentence that says so."""
    since, until = to_instant(start, "start"), system_clock() if end is None else to_instant(end, "end")
    if until < since:
        raise InvalidArgumentError("start is later than end, which is now unless you give one. Put the earlier first.")
    rows = [
        {**vars(fact), **citation(evidence), "at": at, "change": change}
        for fact in in_order(client.facts(history=True))
        for change, at, evidence in (("ended", fact.valid_to, fact.ended_by), ("began", fact.valid_from, fact.evidence))
        if at is not None and since < at <= until
    ]
    rows.sort(key=lambda row: (row["at"], row["change"] == "began"))
    return frame(rows, ("at", "change", *TRIPLE, *CITATION))
