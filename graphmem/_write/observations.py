"""Stores one observation: as a new memory, a new version of its key, or a sighting of what is already there."""

from collections.abc import Callable
from dataclasses import replace

from graphmem._ledger.ledger import Session
from graphmem._ledger.records import HELD, Analysis, Record
from graphmem._store.revision import Revision
from graphmem._wire.chats import CHAT_TURN
from graphmem._wire.times import END
from graphmem._write.admission import Draft
from graphmem._write.replacing import note_stated
from graphmem._write.versions import next_version, place_version
from graphmem.errors import InvalidArgumentError, NotFoundError
from graphmem.types import Remembered


def store_observation(revision: Revision, draft: Draft, analysis_of: Callable[[Draft], Analysis]) -> Remembered:
    memories, key = revision.session.memories, draft.record.memory.key
    if earlier := _earlier_result(draft, revision.session):
        return earlier
    if not draft.suspicion and revision.session.upkeep.policy().holds(draft.record.memory.kind):
        draft = replace(draft, record=replace(draft.record, memory=replace(draft.record.memory, status="pending")))
    record = next_version(draft, memories) if key else draft.record
    record = replace(record, if_version=draft.if_version) if record.memory.status in HELD else record
    if len(memories.by_ids(record.memory.derived_from)) < len(record.memory.derived_from):
        raise NotFoundError("derived_from names a memory that is not in this namespace. Check the ids.")
    warnings: tuple[str, ...]
    if original := original_of(draft, revision.session):
        record, outcome, warnings = add_sighting(revision, original, record), "duplicate", ()
    else:
        analysis = analysis_of(draft)
        record, outcome, warnings = revision.add(record, analysis), "stored", analysis.warnings
    if record.memory.status in HELD:
        outcome = record.memory.status
        warnings += (f"Quarantined for review: {draft.suspicion}.",) if draft.suspicion else ()
    if key and record.memory.status not in HELD:
        place_version(revision, record)
    if draft.replaces:
        note_stated(revision, record, draft.replaces, draft.record.memory.occurred_at, draft.replaced_words)
    if draft.request_id:
        memories.note_request(draft.request_id, record.number, record.fingerprint, outcome)
    return Remembered(id=record.memory.id, outcome=outcome, version=record.memory.version, warnings=warnings)


def original_of(draft: Draft, session: Session) -> Record | None:
    """The stored memory that a draft repeats. Going back to an earlier value of a key is a new version."""
    new = draft.record
    if new.memory.status in HELD:  # a sighting can change the facts, so it too must wait for review
        return session.memories.by_fingerprint(new.fingerprint, held=True)
    if new.memory.key is None:
        return session.memories.by_fingerprint(new.fingerprint)
    # A repeat with another date is a version of its own, since one that arrives later may fall between the two.
    at = new.memory.occurred_at if draft.is_dated else END
    before = session.memories.version_before(new.memory.key, at)
    is_same = before and before.fingerprint == new.fingerprint and at in (END, before.memory.occurred_at)
    return before if is_same else None


def _earlier_result(draft: Draft, session: Session) -> Remembered | None:
    earlier = session.memories.earlier_request(draft.request_id) if draft.request_id else None
    if earlier is None:
        return None
    number, fingerprint, outcome = earlier
    if not number:
        return Remembered(id="", outcome="forgotten")
    if fingerprint != draft.record.fingerprint and not (draft.request_id or "").startswith(CHAT_TURN):
        raise InvalidArgumentError("This request_id was used for another write. Use a new one.", "REQUEST_ID_REUSED")
    memory = session.memories.by_numbers([number])[number].memory
    return Remembered(id=memory.id, outcome=outcome, version=memory.version)


def add_sighting(revision: Revision, original: Record, repeat: Record) -> Record:
    session, old, new = revision.session, original.memory, repeat.memory
    session.memories.add_sighting(original.number, new.occurred_at)
    session.upkeep.count({"repeats": 1})
    if old.status not in HELD:
        revision.relink([original.number])
    if old.status == "archived" and original.withdrawn_at is None:
        original = revision.change(original, status="active", archived_because=None)
    return session.memories.change(
        original,
        sightings=old.sightings + new.sightings,
        occurred_at=min(old.occurred_at, new.occurred_at),
        last_seen_at=max(old.last_seen_at, new.last_seen_at),
        importance=max(old.importance, new.importance),
        pinned=old.pinned or new.pinned,
        expires_at=old.expires_at and new.expires_at and max(old.expires_at, new.expires_at),
    )
