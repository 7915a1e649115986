"""Finds the earlier notes that new ones make untrue. The models run before the lock is taken."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from graphmem._index.topics import Topics, vector_of
from graphmem._ledger.notes import Note, Replacement
from graphmem._ledger.records import Record
from graphmem._models.extractors import verdict_on
from graphmem._store.revision import Revision
from graphmem._store.store import Store
from graphmem._text.sameness import gist_of
from graphmem.errors import FailedPreconditionError, NotFoundError
from graphmem.types import Excerpt, Memory, Remembered
from graphmem_extractors._people import GROUP_OF
from graphmem_extractors._records import LOCAL, Topic

# `measure_chat_reader.py` fits these, and prints what they give on people that the networks were not trained on.
_WEIGHTS, _BIAS = (0.49, 7.9, 0.33), -5.29  # of `signs_of`
REPLACES, CONFLICTS = 0.6, 0.25
_RIVALS = 3
_MAY_CHANGE = 0.03  # most sentences of reference are below this, and a state or a decision well above
_SHOWN, _SHOWN_CHARS = 10, 300
_ADMITTED = ("stored", "duplicate")


class Rival(NamedTuple):
    new: Memory
    old: Memory
    cosine: float
    changes: float


class Finding(NamedTuple):
    new: str  # ids
    old: str
    chance: float
    stale: tuple[tuple[int, int], ...]


def find_replacements(store: Store, namespace: str, notes: Sequence[tuple[Record, Topic | None]]) -> list[Finding]:
    found = []
    for rival in rivals_of(store, namespace, notes):
        is_timeless = not rival.new.speaker and rival.changes < _MAY_CHANGE
        if not is_timeless and chance_of(rival, 1.0) >= REPLACES:  # or not even a sure tagger could make it so
            verdict = verdict_on(rival.new.text, rival.old.text, store.settings.models)
            found.append(Finding(rival.new.id, rival.old.id, chance_of(rival, verdict.chance), verdict.stale))
    return [each for each in found if each.chance >= CONFLICTS]


def signs_of(rival: Rival, verdict: float) -> tuple[float, float, float]:
    return _log_odds(verdict), rival.cosine, _log_odds(rival.changes)


def chance_of(rival: Rival, verdict: float) -> float:
    signs = zip(_WEIGHTS, signs_of(rival, verdict), strict=True)
    return round(1 / (1 + math.exp(-_BIAS - sum(weight * sign for weight, sign in signs))), 3)


def rivals_of(store: Store, name: str, notes: Sequence[tuple[Record, Topic | None]]) -> Iterator[Rival]:
    """For each note, those of its speaker that are nearest in topic, stored or of its own batch. A key has versions."""
    fresh = [(record.memory, topic) for record, topic in notes if topic and not record.memory.key]
    if not fresh:
        return

    def nearest(stored: Topics) -> list[list[tuple[float, Note]]]:
        each = (stored.nearest_of(memory.speaker, vector_of(topic), _RIVALS + 1) for memory, topic in fresh)
        return [[(cosine, stored.notes[number]) for cosine, number in found] for found in each]

    with store.namespace(name) as namespace, namespace.read() as session:
        near = namespace.topics.use(session, nearest)
        records = session.memories.by_numbers({note.number for found in near for _, note in found})
    batch = Topics()
    for place, ((memory, topic), found) in enumerate(zip(fresh, near, strict=True), 1):
        others = [(cosine, records[n.number].memory, n.topic) for cosine, n in found if n.number in records]
        others += [(cosine, *fresh[n - 1]) for cosine, n in batch.nearest_of(memory.speaker, vector_of(topic), _RIVALS)]
        batch.add(Note(place, memory.speaker, topic))
        others = [each for each in others if not each[1].key and not _is_rewording(memory.text, each[1].text)]
        for cosine, other, its_topic in sorted(others, key=lambda each: -each[0])[:_RIVALS]:
            if other.last_seen_at <= memory.last_seen_at:
                rival = Rival(memory, other, cosine, topic.changes)
            else:  # an older note has arrived late
                rival = Rival(other, memory, cosine, its_topic.changes)
            if _may_replace(rival.new, rival.old):
                yield rival


def note_findings(revision: Revision, findings: Sequence[Finding]) -> None:
    """Once the notes are linked. A note about systems is left to the fold, which knows what has one value."""
    session, sure = revision.session, [each for each in findings if each.chance >= REPLACES]
    records = {r.memory.id: r for r in session.memories.by_ids({id_ for each in sure for id_ in each[:2]})}
    claims = session.claims.made_by([record.number for record in records.values()])
    of_systems = {claim.memory for claim in claims if claim.predicate not in GROUP_OF}
    # The models learnt from chats with an assistant. To each other people repeat themselves, which is no change.
    small_talk = session.search.between_people([record.number for record in records.values()])
    for each in sure:
        old, new = records.get(each.old), records.get(each.new)
        if old and new and old.number not in of_systems | small_talk:
            dates = (c.valid_from for c in claims if c.memory == new.number and c.valid_from)
            at = min((date for date in dates if date > old.memory.last_seen_at), default=new.memory.last_seen_at)
            revision.replace(Replacement(old.number, new.number, at, each.chance, LOCAL, each.stale))
    revision.finish()


def note_stated(revision: Revision, new: Record, ids: Sequence[str], at: datetime, words: str = "") -> None:
    """With `words`, only what they say in the older memories is untrue."""
    olds = revision.session.memories.by_ids(ids)
    if len(olds) < len({*ids}):
        raise NotFoundError("replaces names a memory that is not in this namespace. Check the ids.", "MEMORY_NOT_FOUND")
    for old in (each for each in olds if each.number != new.number):
        if not _may_replace(new.memory, old.memory):
            raise FailedPreconditionError("Untrusted text cannot replace trusted text. Leave out replaces.")
        start = old.memory.text.lower().find(words.lower()) if words else -1
        since = max(at, old.memory.last_seen_at + timedelta(microseconds=1))
        revision.replace(Replacement(old.number, new.number, since, stale=[(start, start + len(words))] * (start >= 0)))


def with_what_changed(
    results: Sequence[Remembered], findings: Sequence[Finding], revision: Revision
) -> list[Remembered]:
    """Adds what each memory has replaced, by any means, and what it may conflict with."""
    session = revision.session
    own = {r.memory.id: r for r in session.memories.by_ids([each.id for each in results if each.outcome in _ADMITTED])}
    numbers = [record.number for record in own.values()]
    ended = session.facts.ended_by(numbers)
    sources = session.facts.sources({id_ for _, id_ in ended})
    pairs = [*session.notes.replaced_by(numbers), *((n, old) for n, id_ in ended for old, _ in sources.get(id_, ()))]
    for record in (each for each in own.values() if each.memory.key):
        before = session.memories.version_before(record.memory.key or "", record.memory.occurred_at, record.number)
        pairs += [(record.number, before.number)] if before else []
    olds = session.memories.by_numbers({old for _, old in pairs})
    doubted = {r.memory.id: r.memory for r in session.memories.by_ids({id_ for each in findings for id_ in each[:2]})}

    def changed(result: Remembered, number: int) -> Remembered:
        replaced = {olds[old].memory.id: olds[old].memory for new, old in pairs if new == number != old}
        others = (id_ for each in findings if result.id in each[:2] for id_ in each[:2] if id_ != result.id)
        conflicts = [doubted[id_] for id_ in others if id_ in doubted and id_ not in replaced]
        return replace(result, replaced=_shown([*replaced.values()]), conflicts=_shown(conflicts))

    return [changed(each, own[each.id].number) if each.id in own else each for each in results]


def _shown(memories: Sequence[Memory]) -> tuple[Excerpt, ...]:
    return tuple(Excerpt(memory_id=each.id, text=each.text[:_SHOWN_CHARS]) for each in memories[:_SHOWN])


def _may_replace(new: Memory, old: Memory) -> bool:
    return new.trust == "trusted" or old.trust != "trusted"


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 0.005), 0.995)
    return math.log(chance / (1 - chance))


def _is_rewording(one: str, other: str) -> bool:
    return one == other or (max(len(one), len(other)) <= _SHOWN_CHARS and gist_of(one) == gist_of(other))
