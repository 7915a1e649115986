"""The versions of a key. The one that occurred last is current, in whatever order they arrived."""

from dataclasses import replace
from itertools import zip_longest

from graphmem._core.records import SEARCHABLE, Record
from graphmem._write.admission import Draft
from graphmem._write.revision import Revision
from graphmem.errors import ConflictError, FailedPreconditionError


def next_version(draft: Draft, versions: list[Record]) -> Record:
    """Check the draft's precondition, and give it its number."""
    current = versions[-1].memory if versions else None
    # An archived key reads as absent, so a writer that saw no value may start it again.
    accepted = {current.version} if current and current.status == "active" else {0, current.version if current else 0}
    if draft.if_version is not None and draft.if_version not in accepted:
        raise ConflictError(
            f"The key is at version {max(accepted)}, not {draft.if_version}. Read it again, and retry.",
            "VERSION_MISMATCH",
        )
    is_new = draft.record.memory.status == "active" and not draft.record.number  # and so has had no review
    if is_new and draft.record.memory.trust != "trusted" and any(each.memory.trust == "trusted" for each in versions):
        raise FailedPreconditionError("Untrusted text cannot replace a trusted key. Use another key.", "KEY_TRUSTED")
    memory = replace(draft.record.memory, version=max((each.memory.version for each in versions), default=0) + 1)
    if current and not draft.is_dated and memory.occurred_at < current.occurred_at:
        # "Now" was read before the lock, and the write that commits last must be the current one.
        memory = replace(memory, occurred_at=current.occurred_at, last_seen_at=current.occurred_at)
    return replace(draft.record, memory=memory)


def order_versions(revision: Revision, key: str) -> None:
    versions = revision.session.memories.versions(key)
    for record, successor in zip_longest(versions, versions[1:]):
        withdrawn_at = successor.memory.occurred_at if successor else None
        if withdrawn_at != record.withdrawn_at:
            status = record.memory.status
            if status in SEARCHABLE:
                status = "superseded" if successor else "active"
            revision.change(record, status=status, withdrawn_at=withdrawn_at)
