"""Deletes memories, with all that was derived from them."""

from collections.abc import Collection
from datetime import datetime

from graphmem._write.revision import Revision
from graphmem._write.versions import order_versions
from graphmem.types import Forgotten
from graphmem_extractors._linking import alias_votes

_IDS_REPORTED = 10_000
_BATCH = 1_000


def forget(revision: Revision, numbers: Collection[int], now: datetime) -> Forgotten:
    session = revision.session
    doomed = sorted(session.memories.with_derived(numbers))
    ids: list[str] = []
    keys, documents = set(), set()
    for start in range(0, len(doomed), _BATCH):
        records = session.memories.by_numbers(doomed[start : start + _BATCH])
        ids += [record.memory.id for record in records.values()]
        keys |= {record.memory.key for record in records.values() if record.memory.key}
        documents |= {record.document for record in records.values() if record.document}
        revision.delete(records)
    for key in keys:
        order_versions(revision, key)
    session.documents.mark_incomplete(documents)
    extended = session.facts.describe(revision.finish()).values()
    restored = tuple(fact for fact in extended if fact.valid_to is None or fact.valid_to > now)
    return Forgotten(count=len(ids), ids=tuple(ids[:_IDS_REPORTED]), restored=restored)


def forget_documents(revision: Revision, ids: Collection[str], now: datetime) -> None:
    forget(revision, [chunk.number for id_ in ids for chunk in revision.session.memories.chunks(id_)], now)
    revision.session.documents.delete(ids)


def drop_all_but_memories(revision: Revision) -> None:
    """Corrections and threads hold names and text, so forgetting everything takes them too."""
    corrections = revision.session.corrections
    for key, alias in corrections.aliases().items():
        revision.vote(alias_votes(*alias), -1)
        corrections.set_alias(key, None)
    for retraction in corrections.retractions():
        corrections.remove_retraction(retraction)
    revision.session.documents.clear()
    revision.session.threads.clear()
