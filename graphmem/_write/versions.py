"""The versions of a key. The one that occurred last is current, in whatever order they arrived."""

from dataclasses import replace
from itertools import zip_longest

from graphmem._ledger.memories import Memories
from graphmem._ledger.records import SEARCHABLE, Record
from graphmem._store.revision import Revision
from graphmem._write.admission import Draft
from graphmem.errors import ConflictError, FailedPreconditionError


def next_version(draft: Draft, memories: Memories) -> Record:
    """Check the draft's precondition, and give it its number."""
    key = draft.record.memory.key or ""
    current = latest.memory if (latest := memories.version_before(key)) else None
    trusted, untrusted = (memories.highest_version(key, trust) for trust in ("trusted", "untrusted"))
    # An archived key reads as absent, so a writer that saw no value may start it again.
    accepted = {current.version} if current and current.status == "active" else {0, current.version if current else 0}
    if draft.if_version is not None and draft.if_version not in accepted:
        raise ConflictError(
            f"The key is at version {max(accepted)}, not {draft.if_version}. Read it again, and retry.",
            "VERSION_MISMATCH",
        )
    is_new = draft.record.memory.status == "active" and not draft.record.number  # and so has had no review
    if is_new and draft.record.memory.trust != "trusted" and trusted:
        raise FailedPreconditionError("Untrusted text cannot replace a trusted key. Use another key.", "KEY_TRUSTED")
    memory = replace(draft.record.memory, version=max(trusted, untrusted) + 1)
    if current and current.status == "active" and current.pinned:
        memory = replace(memory, pinned=True)
    if current and not draft.is_dated and memory.occurred_at < current.occurred_at:
        # "Now" was read before the lock, and the write that commits last must be the current one.
        memory = replace(memory, occurred_at=current.occurred_at, last_seen_at=current.occurred_at)
    return replace(draft.record, memory=memory)


def place_version(revision: Revision, record: Record) -> None:
    """Among versions that are in order already, so that a write costs the same at any length of history."""
    memories, place = revision.session.memories, (record.memory.key or "", record.memory.occurred_at, record.number)
    if earlier := memories.version_before(*place):
        _follow(revision, earlier, record)
    _follow(revision, record, memories.version_after(*place))


def order_versions(revision: Revision, key: str) -> None:
    versions = revision.session.memories.versions(key)
    for record, successor in zip_longest(versions, versions[1:]):
        _follow(revision, record, successor)


def _follow(revision: Revision, record: Record, successor: Record | None) -> None:
    withdrawn_at = successor.memory.occurred_at if successor else None
    if withdrawn_at != record.withdrawn_at:
        status = record.memory.status
        if status in SEARCHABLE:
            status = "superseded" if successor else "active"
        revision.change(record, status=status, withdrawn_at=withdrawn_at)
