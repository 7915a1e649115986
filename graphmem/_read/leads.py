"""Lists the leads that are open for review."""

from graphmem._facts.retractions import retracted_triples
from graphmem._ledger.leads import StoredLead
from graphmem._ledger.records import SEARCHABLE, Record
from graphmem._read.evidence import cited_in
from graphmem._read.view import View
from graphmem.types import Lead
from graphmem_extractors._keys import name_key

_MOST_ABOUT_ONE = 10_000


def lead_page(
    view: View, about: str | None, after: tuple[int, int], limit: int
) -> tuple[list[Lead], tuple[int, int] | None]:
    """With the place to go on from, if there may be more."""
    session = view.session
    if about is None:
        page = session.leads.page(after, limit)
    else:
        keys = {name_key(about), *(entity.key for entity in view.directory.named(about))}
        page = sorted(lead for lead in session.leads.about(keys, _MOST_ABOUT_ONE) if lead[:2] > after)[:limit]
    rejected = retracted_triples(session.corrections.retractions(), session.names.get, view.vocabulary)
    records = session.memories.by_numbers({lead.memory for lead in page})
    shown = [each for each in page if each.triple not in rejected and records[each.memory].memory.status in SEARCHABLE]
    return [_described(lead, records[lead.memory]) for lead in shown], page[-1][:2] if len(page) == limit else None


def _described(lead: StoredLead, record: Record) -> Lead:
    subject, subject_type, object_, object_type = lead.names
    return Lead(
        subject=subject,
        predicate=lead.predicate,
        object=object_,
        subject_type=subject_type,
        object_type=object_type,
        confidence=lead.confidence,
        ended=lead.ended,
        said_at=record.memory.occurred_at,
        evidence=cited_in(record, lead.sentence, lead.line),
    )
