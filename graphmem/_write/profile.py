"""Corrects or forgets one line of a profile, which is a fact or a preference."""

import re
from collections.abc import Sequence
from dataclasses import replace

from graphmem._ledger.ledger import Session
from graphmem._ledger.records import IN_GRAPH, Record
from graphmem._ledger.selection import Selection
from graphmem._store.revision import Revision
from graphmem._wire.digests import digest
from graphmem._write.admission import admit
from graphmem._write.analysis import extraction_of
from graphmem._write.forgetting import forget
from graphmem._write.writer import Writer
from graphmem.errors import NotFoundError
from graphmem.types import Claim, Fact, Forgotten, Memory, Observation, Remembered
from graphmem_extractors._keys import name_key
from graphmem_extractors._people import is_machine


def correct_line(writer: Writer, namespace: str, line: str, value: str) -> Remembered:
    with writer.store.reading(namespace) as session:
        fact, sources = _line(session, line)
    ids, first = [record.memory.id for record in sources], sources[0].memory
    if fact is None:
        given = Observation(
            value, kind=first.kind, key=first.key, speaker=first.speaker, replaces=[] if first.key else ids
        )
    else:
        types = {"subject_type": fact.subject_type, "object_type": fact.object_type}
        claim = Claim(subject=fact.subject, predicate=fact.predicate, object=value, **types)
        text = f"{fact.subject} {writer.store.vocabulary.get(fact.predicate).wording} {value}."
        given = Observation(text, kind="semantic", source="a correction", claims=[claim], replaces=ids)
    draft = admit(given, namespace, writer.store.clock(), writer.kinds)
    return writer.keep(namespace, [replace(draft, replaced_words=fact.object if fact else "")])[0]


def forget_line(writer: Writer, namespace: str, line: str) -> Forgotten:
    """A text that states nothing else goes. One that does keeps those facts, and loses the words of this one."""
    with writer.store.reading(namespace) as session:
        fact, sources = _line(session, line, with_enders=True)
        blanked = {r.number: text for r in sources if fact and (text := _blanked(r, line, fact, session))}
        if fact is None and sources[0].memory.key:  # or its earlier value would come back
            sources = session.memories.versions(sources[0].memory.key)
        edited = [replace(r, memory=replace(r.memory, text=blanked[r.number])) for r in sources if r.number in blanked]
        for echo, changed in _echoes(fact, sources, session) if fact else ():
            sources.append(echo)
            edited.append(changed)
    windows = writer.analyser.embed(edited)
    with writer.store.revising(namespace) as revision:
        current = revision.session.memories.by_numbers([record.number for record in sources])
        texts = {record.number: record.memory.text for record in sources}
        kept = set()
        for record, own in zip(edited, windows, strict=True):
            if fact and (stored := current.get(record.number)) and stored.memory.text == texts[record.number]:
                _blank(revision, stored, record.memory, fact)
                revision.session.analyses.put_windows(record.number, own)
                kept.add(record.number)
        return forget(revision, current.keys() - kept, writer.store.clock())


def _line(session: Session, id_: str, *, with_enders: bool = False) -> tuple[Fact | None, list[Record]]:
    fact = session.facts.describe([id_]).get(id_)
    numbers = {number for number, _ in session.facts.sources([id_]).get(id_, ())}
    records = list(session.memories.by_numbers(numbers).values()) if fact else session.memories.by_ids([id_])
    if not records:
        raise NotFoundError("No line of a profile has that id. Read the profile again.", "LINE_NOT_FOUND")
    if fact and with_enders:
        enders = session.memories.by_ids({each.memory_id for each in fact.ended_by})
        records += [each for each in enders if each not in records and _words(fact).search(each.memory.text)]
    return fact, records


def _echoes(fact: Fact, sources: Sequence[Record], session: Session) -> list[tuple[Record, Record]]:
    """Where a machine repeated it in the same threads, or a reply is titled with that; each also without the words."""
    threads = {record.memory.thread for record in sources if record.memory.thread}
    selections = (Selection(statuses=IN_GRAPH, equal={"thread": thread}) for thread in threads)
    numbers = {number for each in selections for number in session.memories.matching(each)}
    found = []
    for record in session.memories.by_numbers(numbers - {each.number for each in sources}).values():
        memory = record.memory
        text = _without(fact, memory.text) if is_machine(memory.speaker) else memory.text
        changed = replace(memory, text=text, title=memory.title and _without(fact, memory.title))
        found += [(record, replace(record, memory=changed))] if changed != memory else []
    return found


def _blanked(record: Record, id_: str, fact: Fact, session: Session) -> str | None:
    """None if all of it must go. The length stays, since its reading cites places in it."""
    others = set(session.facts.stated_by([record.number]).get(record.number, ())) - {id_}
    is_editable = not record.document and record.memory.event is None
    if not others or not is_editable or not _words(fact).search(record.memory.text):
        return None
    return _without(fact, record.memory.text)


def _blank(revision: Revision, record: Record, to: Memory, fact: Fact) -> None:
    """No model reads it again, so that its other facts stay exactly as they are."""
    session, words, key = revision.session, _words(fact), name_key(fact.object)
    stored = session.analyses.extractions([record.number])[record.number]
    if findings := stored.findings():
        gone = {
            n for n, name in enumerate(findings.names) if words.search(name.spelling) or name_key(name.spelling) in key
        }
        findings = findings._replace(
            names=[
                name._replace(spelling="", score=0.0) if n in gone else name for n, name in enumerate(findings.names)
            ],
            claims=[claim for claim in findings.claims if gone.isdisjoint((claim.subject, claim.object))],
            aliases=[alias for alias in findings.aliases if not words.search(" ".join(alias))],
        )
    stated = [
        replace(claim, sentence=_without(fact, claim.sentence))
        for claim in stored.stated
        if not words.search(f"{claim.subject} {claim.object}")
    ]
    derived = session.memories.with_derived([record.number]) - {record.number}
    record = revision.change(record, text=to.text, title=to.title, fingerprint=digest(record.memory.id))
    revision.set_extraction(record.number, extraction_of(record, findings, stated, explicit=stored.explicit))
    revision.delete(derived)
    session.ask_for_erasure()


def _without(fact: Fact, text: str) -> str:
    return _words(fact).sub(lambda found: "_" * len(found[0]), text)


def _words(fact: Fact) -> re.Pattern[str]:
    return re.compile(r"(?<!\w)" + r"\W+".join(map(re.escape, fact.object.split())) + r"(?:e?s)?(?!\w)", re.IGNORECASE)
