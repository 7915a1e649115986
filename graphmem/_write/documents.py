"""Replaces a document's chunks with those of its new text."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from graphmem._documents.parsed import Chunk
from graphmem._ledger.ledger import Session
from graphmem._ledger.records import HELD, Analysis, Record
from graphmem._running.precedence import giving_way
from graphmem._store.revision import Revision
from graphmem._wire.digests import digest
from graphmem._wire.times import checked_time, in_zone
from graphmem._write.admission import Draft, admit
from graphmem._write.analysis import extraction_of
from graphmem._write.history import settle_history
from graphmem._write.kinds import Kinds
from graphmem._write.versions import next_version, order_versions
from graphmem.errors import InvalidArgumentError
from graphmem.types import Observation
from graphmem_extractors._by_model.keeping import carried_over
from graphmem_extractors._records import LOCAL, Findings

_SECOND_STEP = re.compile(
    r"^[# ]*(?:step )?1[.):] .*?^[# ]*(?:step )?[12][.):] ", re.IGNORECASE | re.MULTILINE | re.DOTALL
)
_AS_IN_REMEMBER = ("key", "source", "speaker", "thread", "author", "tags", "metadata", "importance", "trust")


@dataclass(frozen=True, kw_only=True)
class IncomingDocument:
    id: str
    source: str
    digest: str
    occurred_at: datetime | None
    chunks: tuple[Chunk, ...]


def admit_document(document: IncomingDocument, namespace: str, now: datetime, kinds: Kinds) -> Iterator[Draft]:
    if not document.id or not document.source:
        raise InvalidArgumentError("A document needs an id and a source. Set both.")
    dated = checked_time(document.occurred_at, "occurred_at") or now
    repeats: Counter[str] = Counter()
    for place, chunk in enumerate(giving_way(document.chunks)):
        try:
            draft = admit(_as_observation(chunk, dated, place), namespace, now, kinds)
        except InvalidArgumentError as error:
            raise InvalidArgumentError(
                f"Line {chunk.line}: {error}" if chunk.line else str(error), error.reason
            ) from None
        content = digest(_content_of(chunk))
        repeats[content] += 1
        cited = {} if chunk.source else {"source": document.source, "line": chunk.line, "page": chunk.page}
        record = Record(
            memory=replace(draft.record.memory, title=chunk.title, headings=chunk.headings, **cited),  # type: ignore[arg-type]
            fingerprint=digest(content, repeats[content]),
            document=document.id,
            subject=chunk.subject,
            is_converted=chunk.is_converted,
            utc_offset=chunk.utc_offset_minutes,
        )
        yield replace(draft, record=record)


def _content_of(chunk: Chunk) -> dict[str, object]:
    """A chunk is the same if it only moved, or its front matter changed. Stored fingerprints are of these fields."""
    fields = {name: value for name, value in vars(chunk).items() if name != "utc_offset_minutes"}
    return fields | {"line": None, "page": None} | ({} if chunk.is_entry else {"metadata": {}})


def _as_observation(chunk: Chunk, dated: datetime, place: int) -> Observation:
    is_explicit = chunk.skip_extraction or bool(chunk.claims)
    is_note = chunk.is_entry and not is_explicit
    kind = "episodic" if is_note else "procedure" if _SECOND_STEP.search(chunk.text) else "document"
    return Observation(
        chunk.text,
        kind=chunk.kind or kind,
        title=chunk.title if chunk.trust == "untrusted" else None,  # to be screened; a page's may be of any length
        occurred_at=in_zone(chunk.occurred_at, chunk.utc_offset_minutes)
        or dated + timedelta(microseconds=place if is_note else 0),  # later notes win
        expires_at=chunk.expires_at,
        claims=chunk.claims if is_explicit else None,
        **{name: getattr(chunk, name) for name in _AS_IN_REMEMBER},
    )


def current_chunks(session: Session, document_id: str) -> dict[str, Record]:
    """By fingerprint."""
    return {r.fingerprint: r for r in session.memories.chunks(document_id) if r.memory.status != "replaced"}


def store_document(
    revision: Revision,
    document: IncomingDocument,
    drafts: Sequence[Draft],
    analysis_of: Callable[[Draft], Analysis],
    now: datetime,
    *,
    revive: bool,
) -> None:
    session = revision.session
    leftover, before = current_chunks(session, document.id), session.documents.get(document.id)
    forgotten = set(before.forgotten if before and not revive else ())
    keys = set()
    staying = {draft.record.fingerprint for draft in drafts}
    edited = [record for fingerprint, record in leftover.items() if fingerprint not in staying]
    read = _read_by_a_model(edited, session)
    for draft in giving_way(drafts):
        new = draft.record.memory
        if unchanged := leftover.pop(draft.record.fingerprint, None):
            unchanged = session.memories.change(unchanged, line=new.line, page=new.page, source=new.source)
            if new.metadata != unchanged.memory.metadata and not draft.record.is_converted:
                unchanged = session.memories.change(unchanged, metadata=new.metadata)
            if unchanged.memory.archived_because == "file_removed":
                revision.change(unchanged, status="active", archived_because=None)
                keys.add(new.key or "")
        elif digest(new.text) in forgotten:
            continue
        elif new.key and new.status not in HELD:
            revision.add(next_version(draft, session.memories), analysis_of(draft))
            keys.add(new.key)
        else:
            record = replace(draft.record, memory=replace(new, version=2 if before else 1))
            revision.add(record, _with_what_was_read(draft.record, analysis_of(draft), read))
    # Old text stays, out of search, only where it is the evidence for a piece of history.
    for record in leftover.values():
        if record.memory.key:
            keys.add(record.memory.key)
            revision.delete([record.number])
        elif session.claims.placed([record.number]) or len(session.memories.with_derived([record.number])) > 1:
            revision.change(record, status="replaced", last_seen_at=document.occurred_at or now)
        else:
            revision.delete([record.number])
    for key in sorted(keys):
        order_versions(revision, key)
    session.documents.put(document.id, document.source, document.digest, forgotten)
    if leftover:
        settle_history(revision, document.id)


def _read_by_a_model(records: Sequence[Record], session: Session) -> list[tuple[Record, Findings]]:
    stored = session.analyses.extractions([record.number for record in records])
    read = [(record, found) for record in records if (found := stored[record.number].findings())]
    return [(r, found) for r, found in read if found.reader != LOCAL or any(claim.reader for claim in found.claims)]


def _with_what_was_read(record: Record, analysis: Analysis, read: Sequence[tuple[Record, Findings]]) -> Analysis:
    """Or mending a typo would end the facts beside it, until a model had read the passage again."""
    own = analysis.extraction
    if not read or own.has_failed or not (findings := own.findings()):
        return analysis
    for old, found in read:
        findings = carried_over(old.passage, found, record.passage, findings)
    carried = extraction_of(record, findings, own.stated, explicit=own.explicit)
    return analysis._replace(extraction=replace(carried, topic=own.topic))


def move_document(session: Session, old_id: str, new_id: str, source: str) -> None:
    if not new_id or not source:
        raise InvalidArgumentError("A move needs a new_id and a source. Set both.")
    old = session.documents.get(old_id)
    if old is None or session.documents.get(new_id):
        return
    for record in session.memories.chunks(old_id):
        own = record.memory.source  # a row may name a source of its own
        session.memories.change(record, document=new_id, source=source if own == old.source else own)
    session.documents.delete([old_id])
    session.documents.put(new_id, source, old.digest, old.forgotten)
