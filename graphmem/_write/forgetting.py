"""Deletes memories, with all that was derived from them and all that repeats them out of sight."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import astuple, replace
from datetime import datetime

from graphmem._ledger.ledger import Session
from graphmem._ledger.records import IN_GRAPH, Record
from graphmem._ledger.selection import Selection
from graphmem._store.revision import Revision
from graphmem._text.sameness import gist_of, have_same_names
from graphmem._text.summary import sentences_of
from graphmem._wire.digests import digest
from graphmem._write.analysis import extraction_of
from graphmem._write.versions import order_versions
from graphmem.types import Forgotten
from graphmem_extractors._by_model.keeping import without_names_from
from graphmem_extractors._linking import alias_votes

_IDS_REPORTED = 10_000
_BATCH = 1_000
_IN_ITS_PLACE = "[forgotten]"


def forget(revision: Revision, numbers: Collection[int], now: datetime, *, with_twins: bool = True) -> Forgotten:
    session = revision.session
    doomed = sorted(session.memories.with_derived({*numbers, *(_twins_of(numbers, session) if with_twins else ())}))
    ids: list[str] = []
    keys, chunks = set(), defaultdict(set)
    for records in _in_batches(doomed, session):
        for record in records:
            ids.append(record.memory.id)
            keys.add(record.memory.key)
            if record.document and record.memory.status != "replaced":
                chunks[record.document].add(digest(record.memory.text))
            if with_twins and record.memory.thread and record.memory.event is not None:
                _erase_from_thread(record, session)
        revision.delete([record.number for record in records])
        _take_names_from_neighbours(records, revision)
    for key in filter(None, keys):
        order_versions(revision, key)
    for id_, digests in chunks.items():
        if document := session.documents.get(id_):
            session.documents.put(id_, document.source, document.digest, {*document.forgotten, *digests})
    if doomed:
        session.ask_for_erasure()
    extended = session.facts.describe(revision.finish()).values()
    restored = tuple(fact for fact in extended if fact.valid_to is None or fact.valid_to > now)
    return Forgotten(count=len(ids), ids=tuple(ids[:_IDS_REPORTED]), restored=restored)


def _in_batches(numbers: Sequence[int], session: Session) -> Iterator[list[Record]]:
    for start in range(0, len(numbers), _BATCH):
        yield list(session.memories.by_numbers(numbers[start : start + _BATCH]).values())


def _twins_of(numbers: Collection[int], session: Session) -> list[int]:
    """Archived memories that say the same. No search shows them, so nobody would know to forget them too."""
    archived = session.memories.archived()
    if not archived:
        return []
    alike = defaultdict(list)
    for memory in (record.memory for batch in _in_batches(sorted(numbers), session) for record in batch):
        alike[memory.speaker, gist_of(memory.text)].append(memory.text)
    return [
        record.number
        for batch in _in_batches(archived, session)
        for record in batch
        for own in [record.memory.text]
        if any(have_same_names(own, text) for text in alike.get((record.memory.speaker, gist_of(own)), ()))
    ]


def _take_names_from_neighbours(gone: Sequence[Record], revision: Revision) -> None:
    """A model that read a page or a thread may have put a forgotten passage's name in place of another's "it"."""
    session = revision.session
    if not session.readings.has_had_a_model():
        return
    said = "\n".join(text for each in gone for text in (*each.memory.headings, each.memory.text))
    groups = [session.memories.chunks(document) for document in {each.document for each in gone} if document]
    threads = {each.memory.thread for each in gone if each.memory.thread}
    for thread in threads:
        numbers = session.memories.matching(Selection(statuses=IN_GRAPH, equal={"thread": thread}))
        groups.append([record for batch in _in_batches(numbers, session) for record in batch])
    for group in groups:
        left = "\n".join(text for each in group for text in astuple(each.passage) if isinstance(text, str))
        left += "\n".join(heading for each in group for heading in each.memory.headings)
        records = {each.number: each for each in group}
        for number, own in session.analyses.extractions(records).items():
            found = own.findings()
            if found and (kept := without_names_from(said, left, found)) != found:
                revision.set_extraction(number, extraction_of(records[number], kept, own.stated, explicit=False))


def _erase_from_thread(record: Record, session: Session) -> None:
    """Its sentence, wherever the thread has it; or the whole event, if the memory has been reworded since."""
    thread, said = record.memory.thread or "", record.memory.text.rstrip(".!")
    state = session.threads.get(thread)
    for start in range(0, state.length, _BATCH):
        for event in session.threads.events(thread, start, _BATCH):
            if said in event.text or (event.position == record.memory.event and _IN_ITS_PLACE not in event.text):
                session.threads.set_text(thread, event.position or 0, _without(said, event.text))
    if state.summary and (record.memory.event or 0) < state.summarised:  # it may say the same in other words
        session.threads.put(replace(state, summary=None, summarised=0))


def _without(said: str, text: str) -> str:
    kept = text.replace(said, _IN_ITS_PLACE)
    return kept if said in text and len(sentences_of(text)) > 1 else _IN_ITS_PLACE


def forget_documents(revision: Revision, ids: Collection[str], now: datetime) -> None:
    chunks = [chunk.number for id_ in ids for chunk in revision.session.memories.chunks(id_)]
    forget(revision, chunks, now, with_twins=False)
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
    revision.session.memories.clear_requests()
    revision.session.ask_for_erasure()
