"""What holds of a person: their facts, those of their family and pets, and their keyed preferences."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime

from graphmem._facts.edges import Edge, Period
from graphmem._ledger.facts import FactQuery
from graphmem._ledger.records import SEARCHABLE, Record
from graphmem._ledger.selection import Selection
from graphmem._read.supersession import successors_of
from graphmem._read.view import View
from graphmem.types import Evidence, Fact, Profile, ProfileLine
from graphmem_extractors._dates import find_dates
from graphmem_extractors._keys import name_key
from graphmem_extractors._people import GROUP_OF, GROUPS, PLANS, USER

_FAMILY, _PREFERENCES = "family and pets", "preferences"
_ORDER = [*GROUPS, _PREFERENCES]
_MOST = 2_000


def profile_of(view: View, subject: str, *, history: bool) -> Profile:
    keys = _keys_of(subject, view)
    own = _edges(view, subjects=keys)
    is_kin = [e.object.key for e in own if GROUP_OF[e.predicate] == _FAMILY and (e.valid_to or view.now) >= view.now]
    unnamed = (each for key in keys for each in view.session.entities.page("", _MOST, containing=f"{key}s"))
    kin = {*is_kin, *(each.key for each in unnamed if name_key(each.name.partition("'s ")[0]) in keys)} - keys
    facts = view.session.facts.describe([edge.fact_id for edge in (*own, *_edges(view, subjects=kin))])
    theirs = {edge.fact_id for edge in own}
    lines = [_of_fact(id_, fact, view, is_own=id_ in theirs) for id_, fact in facts.items()]
    stating = {each.memory_id for fact in facts.values() for each in fact.evidence}
    lines += _preferences(view, subject, keys, stating)
    lines.sort(key=lambda line: (_ORDER.index(line.group), line.since or view.now, line.text))
    past = [line for line in lines if line.until and line.until <= view.now]
    current = tuple(line for line in lines if line not in past)
    # A backdated move is cut in two by what was said of the old place meanwhile.
    held = {(line.text, line.evidence.memory_id) for line in current}
    past = [line for line in past if history and (line.text, line.evidence.memory_id) not in held]
    return Profile(subject=subject, lines=current, history=tuple(past))


def _keys_of(subject: str, view: View) -> set[str]:
    """The "user" who has given their name is known by that too."""
    keys = {each.key for each in view.directory.named(subject)} or {name_key(subject)}
    query = FactQuery(Period.instant(view.now), predicates=["has_name"])
    names = view.session.facts.edges([id_ for _, id_ in view.session.facts.page(query, None, _MOST)])
    keys |= {e.subject.key for e in names if {e.object.key, name_key(e.object.name.split()[0])} & keys}
    return keys | {edge.object.key for edge in names if edge.subject.key in keys}


def _edges(view: View, subjects: Collection[str]) -> list[Edge]:
    page = view.session.facts.page(FactQuery(Period(), subjects, GROUP_OF), None, _MOST)
    return view.session.facts.edges([id_ for _, id_ in page])


def _of_fact(id_: str, fact: Fact, view: View, *, is_own: bool) -> ProfileLine:
    said = f"{view.vocabulary.get(fact.predicate).wording} {fact.object}"
    return ProfileLine(
        id=id_,
        group=GROUP_OF[fact.predicate] if is_own else _FAMILY,
        text=said if is_own else f"{fact.subject} {said}",
        subject=fact.subject,
        predicate=fact.predicate,
        value=fact.object,
        since=fact.valid_from,
        until=fact.valid_to or passed_at(fact),
        evidence=fact.evidence[-1],
    )


def passed_at(fact: Fact) -> datetime | None:
    """Nobody withdraws a plan that has been carried out, so it lasts until the latest date in its sentence."""
    if fact.predicate != PLANS or not fact.valid_from:
        return None
    ahead = [date.stop for date in find_dates(fact.evidence[-1].sentence, fact.valid_from, "future")]
    return max((stop for stop in ahead if stop > fact.valid_from and (stop - fact.valid_from).days > 1), default=None)


def _preferences(view: View, subject: str, keys: set[str], stating: set[str]) -> Iterator[ProfileLine]:
    memories, searchable = view.session.memories, Selection(statuses=SEARCHABLE)
    records = memories.foremost(replace(searchable, equal={"kind": "preference"}), _MOST)
    records += [each for each in memories.foremost(searchable, _MOST, keyed=True) if each not in records]
    own = [record for record in records if _is_theirs(record, keys) and record.memory.id not in stating]
    successors = successors_of([record.number for record in own], view, view.now)
    later = memories.by_numbers(successors.values())
    for record in own:
        memory, successor = record.memory, later.get(successors.get(record.number, 0))
        cited = Evidence(memory_id=memory.id, source=memory.source, line=memory.line, sentence=memory.text[:1_000])
        yield ProfileLine(
            id=memory.id,
            group=_PREFERENCES,
            text=f"{memory.key}: {cited.sentence}" if memory.key else cited.sentence,
            subject=subject,
            predicate=memory.key or "prefers",
            value=cited.sentence,
            since=memory.occurred_at,
            until=record.withdrawn_at or (successor.memory.last_seen_at if successor else None),
            evidence=replace(cited, trust=memory.trust),
        )


def _is_theirs(record: Record, keys: set[str]) -> bool:
    """By a key such as lena/editor, or by its speaker. A preference of nobody's is the user's."""
    memory = record.memory
    owners = [name_key(part) for part in (memory.key or "").split("/")[:-1]]
    if not keys.isdisjoint(owners):
        return True
    is_anybodys = not memory.speaker and not owners
    return memory.kind == "preference" and (USER in keys if is_anybodys else name_key(memory.speaker or "") in keys)
