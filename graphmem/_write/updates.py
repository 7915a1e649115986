"""Changes to one stored memory."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from graphmem._ledger.records import HELD, Record
from graphmem._store.revision import Revision
from graphmem._wire.digests import digest
from graphmem._write.admission import Draft, admit
from graphmem._write.review import refuse_unreviewed, stored_record
from graphmem._write.writer import Writer
from graphmem.errors import FailedPreconditionError, InvalidArgumentError, UnavailableError
from graphmem.types import Memory, Observation
from graphmem_extractors._records import ExtractedClaim


@dataclass(frozen=True, kw_only=True)
class Update:
    id: str
    text: str | None
    kind: str | None
    tags: tuple[str, ...]
    set_tags: bool
    metadata: Mapping[str, Any] | None
    importance: float | None
    pinned: bool | None
    expires_at: datetime | None
    never_expires: bool
    archived: bool | None
    confirm: bool


def update(writer: Writer, namespace: str, wanted: Update) -> Memory:
    analysis = None
    if wanted.text is not None:
        with writer.store.reading(namespace) as session:
            record = stored_record(session, wanted.id)
            extraction = session.analyses.extractions([record.number])[record.number]
        text = _changes(record, wanted, writer)["text"]
        if extraction.explicit and text != record.memory.text:
            _refuse_if_cited(extraction.stated, text)
        edited = replace(record, memory=replace(record.memory, text=text))
        (analysis,) = writer.analyser.analyse([Draft(edited, extraction.stated if extraction.explicit else None)])
        if analysis.extraction.has_failed:
            raise UnavailableError(
                "The new text could not be read, so the memory is as it was. Retry.", "READER_FAILED"
            )
    with writer.store.revising(namespace) as revision:
        record = stored_record(revision.session, wanted.id)
        changes = _changes(record, wanted, writer)
        if changes.keys() & {"text", "kind", "metadata"}:
            for kind in (record.memory.kind, changes.get("kind", record.memory.kind)):
                refuse_unreviewed(revision.session, kind, "An edit")
        record = revision.change(record, **changes)
        if analysis or wanted.confirm:
            revision.drop_guesses(record.number, as_new_too=bool(analysis))
        if analysis:
            revision.session.analyses.put_windows(record.number, analysis.windows)
            revision.set_extraction(record.number, analysis.extraction)
            _drop_summaries_of(record, revision)
        revision.finish()
    return record.memory


def _refuse_if_cited(claims: Sequence[ExtractedClaim], text: str) -> None:
    """Only the caller knows whether new words still state what it claimed."""
    if any(claim.sentence not in text for claim in claims):
        raise FailedPreconditionError(
            "This edit changes the sentence that a stated claim cites. Forget the memory, and remember the new text "
            "with its claims.",
            "CLAIM_CITED",
        )


def take_feedback(revision: Revision, id_: str, helped: bool, request_id: str | None) -> Memory:
    session, outcome = revision.session, "helped" if helped else "failed"
    record = stored_record(session, id_)
    if request_id:
        if earlier := session.memories.earlier_request(request_id):
            if earlier != (record.number, digest(outcome), outcome):
                raise InvalidArgumentError("This request_id was used for another write. Use a new one.")
            return record.memory
        session.memories.note_request(request_id, record.number, digest(outcome), outcome)
    session.upkeep.count({outcome: 1})
    record = session.memories.change(record, **{outcome: getattr(record.memory, outcome) + 1})
    return record.memory


def _changes(record: Record, wanted: Update, writer: Writer) -> dict[str, Any]:
    memory, now = record.memory, writer.store.clock()
    if memory.status in (*HELD, "replaced"):
        raise FailedPreconditionError(f"A {memory.status} memory cannot be changed. Review it, or forget it.")
    if record.document and wanted.text is not None:
        raise FailedPreconditionError("This is a chunk of a document. Edit the file, and ingest it again.")
    given = {name: getattr(wanted, name) for name in ("text", "kind", "metadata", "importance", "pinned", "expires_at")}
    given = {name: value for name, value in given.items() if value is not None}
    if wanted.tags or wanted.set_tags:
        given["tags"] = wanted.tags
    # The result must be one that `remember` would have taken.
    kept = ("text", "kind", "key", "title", "source", "speaker", "thread", "tags", "metadata", "trust", "derived_from")
    whole = Observation(**{**{name: getattr(memory, name) for name in kept}, **given})
    admitted = admit(whole, memory.namespace, now, writer.kinds).record
    if admitted.memory.status in HELD and given.keys() & {"text", "kind", "tags", "metadata"}:
        raise FailedPreconditionError(
            "This edit of untrusted text would be quarantined. Use `remember`.", "QUARANTINED"
        )
    changes = {name: getattr(admitted.memory, name) for name in given}
    # Or a later write of the old value would be taken for a repeat of this one. A chunk goes by its file.
    if not record.document and any(changes.get(name, old) != old for name in kept for old in [getattr(memory, name)]):
        changes["fingerprint"] = admitted.fingerprint
    if "text" in changes:
        changes["author"] = admitted.memory.author or memory.author  # nobody's words go under another's name
    if wanted.never_expires:
        changes["expires_at"] = None
    if wanted.confirm:
        changes["confirmed_at"] = now
    if wanted.archived and memory.status != "archived":
        changes |= {"status": "archived", "archived_because": "asked"}
    if wanted.archived is False and memory.status == "archived":
        changes = {**_brought_back(record, now), **changes}
    return changes


def _brought_back(record: Record, now: datetime) -> dict[str, Any]:
    """Whatever archived it must not do so again at once."""
    memory = record.memory
    return {
        "status": "superseded" if record.withdrawn_at else "active",
        "archived_because": None,
        "expires_at": memory.expires_at if memory.expires_at and memory.expires_at > now else None,
        "recalled_at": now,
    }


def _drop_summaries_of(record: Record, revision: Revision) -> None:
    """They may repeat the old text."""
    memories = revision.session.memories
    derived = memories.by_numbers(memories.with_derived([record.number]) - {record.number})
    revision.delete(memories.with_derived([n for n, each in derived.items() if each.memory.kind == "summary"]))
