"""Lets a held memory in, or deletes it."""

from dataclasses import replace
from datetime import datetime

from graphmem._ledger.ledger import Session
from graphmem._ledger.records import HELD, Record
from graphmem._store.revision import Revision
from graphmem._write.admission import Draft
from graphmem._write.forgetting import forget
from graphmem._write.observations import add_sighting, original_of
from graphmem._write.replacing import note_stated
from graphmem._write.versions import next_version, order_versions
from graphmem.errors import FailedPreconditionError, NotFoundError, PermissionDeniedError
from graphmem.types import Memory


def stored_record(session: Session, id_: str) -> Record:
    if found := session.memories.by_ids([id_]):
        return found[0]
    raise NotFoundError(f"No memory in namespace {session.namespace} has that id. Check both.", "MEMORY_NOT_FOUND")


def decide(revision: Revision, id_: str, approve: bool, reviewer: str | None, now: datetime) -> Memory | None:
    session = revision.session
    record = stored_record(session, id_)
    if record.memory.status not in HELD:
        raise FailedPreconditionError(
            "That memory is not waiting for review. List those that are by status.", "NOT_HELD"
        )
    if not approve:
        forget(revision, [record.number], now, with_twins=False)
        return None
    if record.memory.author and (reviewer or record.memory.author) == record.memory.author:
        raise PermissionDeniedError("Name a reviewer other than the memory's author.", "OWN_REVIEW")
    key = record.memory.key
    draft = Draft(replace(record, memory=replace(record.memory, status="active")), if_version=record.if_version)
    has_derived = len(session.memories.with_derived([record.number])) > 1
    if not has_derived and (original := original_of(draft, session)):
        replaced = session.memories.by_numbers([old for _, old in session.notes.replaced_by([record.number])])
        revision.delete([record.number])
        record = add_sighting(revision, original, record)
        note_stated(revision, record, [each.memory.id for each in replaced.values()], record.memory.last_seen_at)
    else:
        version = next_version(draft, session.memories).memory.version if key else 1
        record = session.memories.change(record, status="active", version=version, if_version=None)
        revision.enter(record.number, session.analyses.extractions([record.number])[record.number])
    if key:
        order_versions(revision, key)
    revision.finish()
    return stored_record(session, record.memory.id).memory


def refuse_unreviewed(session: Session, kind: str, what: str) -> None:
    """For writes that cannot be held, because they replace something."""
    if session.upkeep.policy().holds(kind):
        raise FailedPreconditionError(
            f'{what} cannot be held for review. Add "{kind}" to this namespace\'s allow_kinds, or use `remember`.',
            "REVIEW_REQUIRED",
        )
