"""Replaces a document's chunks with those of its new text."""

from collections.abc import Callable, Sequence
from datetime import datetime

from graphmem._core.records import Analysis, Record
from graphmem._ledger.ledger import Session
from graphmem._write.admission import Draft, IncomingDocument
from graphmem._write.revision import Revision


def new_chunks(session: Session, document_id: str, drafts: Sequence[Draft]) -> list[Draft]:
    stored = _current_chunks(session, document_id)
    return [draft for draft in drafts if draft.record.fingerprint not in stored]


def store_document(
    revision: Revision,
    document: IncomingDocument,
    drafts: Sequence[Draft],
    analysis_of: Callable[[Draft], Analysis],
    now: datetime,
) -> None:
    session = revision.session
    leftover = _current_chunks(session, document.id)
    for draft in drafts:
        if unchanged := leftover.pop(draft.record.fingerprint, None):
            session.memories.change(unchanged, line=draft.record.memory.line, source=document.source)
        else:
            revision.add(draft.record, analysis_of(draft))
    # Old text stays, out of search, only where it is the evidence for a piece of history.
    edited_at = drafts[0].record.memory.occurred_at if drafts else document.occurred_at or now
    for record in leftover.values():
        if session.claims.placed([record.number]) or len(session.memories.with_derived([record.number])) > 1:
            revision.change(record, status="replaced", withdrawn_at=edited_at)
        else:
            revision.delete([record.number])
    session.documents.put(document.id, document.source, document.digest)


def _current_chunks(session: Session, document_id: str) -> dict[str, Record]:
    return {r.fingerprint: r for r in session.memories.chunks(document_id) if r.memory.status != "replaced"}
