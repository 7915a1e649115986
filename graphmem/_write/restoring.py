"""Loads the lines of a snapshot. The models run again, so a snapshot suits any embedder."""

import json
from collections.abc import Callable, Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any, NamedTuple

from graphmem._facts.retractions import Retraction
from graphmem._ledger.corrections import Alias
from graphmem._ledger.notes import Replacement
from graphmem._ledger.records import STATUSES, WRITE_MODES, Analysis, Policy, Record, ThreadState
from graphmem._ledger.selection import Selection
from graphmem._store.revision import Revision
from graphmem._wire.snapshot_format import VERSION, check_types, too_new, with_times
from graphmem._wire.times import checked_time, to_micros
from graphmem._write.admission import Draft, check_text, checked_name, checked_predicate
from graphmem._write.analysis import with_stated
from graphmem._write.threads import admit_event, checked_thread
from graphmem._write.writer import Writer
from graphmem.errors import FailedPreconditionError, GraphmemError, InvalidArgumentError
from graphmem.types import Event, Memory
from graphmem_extractors._keys import name_key
from graphmem_extractors._linking import alias_votes, unpacked
from graphmem_extractors._records import ExtractedClaim, Findings

_ALL = Selection(statuses=STATUSES)

_Load = Callable[[Revision], None]


class _Restored(NamedTuple):
    draft: Draft
    stated: tuple[ExtractedClaim, ...]
    seen: list[datetime]


def restore(writer: Writer, namespace: str, lines: Sequence[str], *, dry_run: bool) -> None:
    parsed = [_parse(line, namespace) for line in lines]
    with writer.store.reading(namespace):  # which refuses if writes are paused, before any model runs
        if dry_run:
            return
    analyses = iter(writer.analyser.analyse([each.draft for each in parsed if isinstance(each, _Restored)]))
    with writer.store.revising(namespace) as revision:
        for each in parsed:
            if isinstance(each, _Restored):
                _load_memory(revision, each, next(analyses))
            else:
                each(revision)
        revision.finish()


def _parse(line: str, namespace: str) -> _Load | _Restored:
    try:
        given = with_times(json.loads(line))
        type_ = given.pop("type")
        return _memory(given, namespace) if type_ == "memory" else _READERS[type_](given)
    except GraphmemError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise InvalidArgumentError(
            f"A line of the snapshot is malformed ({type(error).__name__}). Export it again.", "BAD_SNAPSHOT"
        ) from None


def _header(given: dict[str, Any]) -> _Load:
    if given["version"] > VERSION:
        raise too_new(given["version"])
    policy, counters = Policy(**given["policy"]), {str(name): int(n) for name, n in given["counters"].items()}
    check_types(policy)
    WRITE_MODES.index(policy.write_mode)

    def load(revision: Revision) -> None:
        session = revision.session
        corrections = session.corrections.aliases() or session.corrections.retractions()
        if session.memories.count(_ALL) or session.threads.count() or corrections:
            raise FailedPreconditionError(
                f"The namespace {session.namespace} is not empty. Restore into a new one.", "NAMESPACE_NOT_EMPTY"
            )
        session.upkeep.set_policy(policy)
        session.upkeep.set_counters(counters)

    return load


def _memory(given: dict[str, Any], namespace: str) -> _Restored:
    seen = [datetime.fromisoformat(at) for at in given.pop("seen")]
    stated = tuple(ExtractedClaim(**with_times(claim)) for claim in given.pop("claims"))
    explicit, reading = given.pop("explicit"), given.pop("reading", None)
    own = {each.name: given.pop(each.name) for each in fields(Record) if each.name in given}
    given |= {name: tuple(value) for name, value in given.items() if isinstance(value, list)}
    memory = Memory(namespace=namespace, **given)
    record = Record(memory=memory, **own)
    check_types(record, memory, *stated)
    check_text(memory.text)
    STATUSES.index(memory.status)
    for at in (*seen, *(value for value in vars(memory).values() if isinstance(value, datetime))):
        checked_time(at, "A snapshot's time")
    return _Restored(
        Draft(record, stated if explicit else None, findings=reading and _findings(reading, memory.text)), stated, seen
    )


def _findings(given: object, text: str) -> Findings:
    findings = unpacked(json.dumps(given).encode())
    check_types(*findings.names, *findings.claims)
    if not all(0 <= claim.confidence <= 1 and 0 <= claim.start <= len(text) for claim in findings.claims):
        raise ValueError("claims")
    return findings


def _load_memory(revision: Revision, restored: _Restored, analysis: Analysis) -> None:
    memories, draft = revision.session.memories, restored.draft
    if memories.by_ids([draft.record.memory.id]):
        raise InvalidArgumentError("The snapshot holds one memory twice. Export it again.", "BAD_SNAPSHOT")
    # The claims of a plugin come from the snapshot, since it may not be installed here.
    record = revision.add(
        draft.record, analysis._replace(extraction=with_stated(draft.record, analysis.extraction, restored.stated))
    )
    for at in restored.seen:
        memories.add_sighting(record.number, at)


def _document(given: dict[str, Any]) -> _Load:
    row = str(given["id"]), str(given["source"]), str(given["digest"]), list(map(str, given.get("forgotten", ())))
    return lambda revision: revision.session.documents.put(*row)


def _alias(given: dict[str, Any]) -> _Load:
    alias = Alias(checked_name(given["name"], "name"), given["of"] and checked_name(given["of"], "of"))

    def load(revision: Revision) -> None:
        if name_key(alias.name) not in revision.session.corrections.aliases():
            revision.session.corrections.set_alias(name_key(alias.name), alias)
            revision.vote(alias_votes(*alias))

    return load


def _retraction(given: dict[str, Any]) -> _Load:
    at = to_micros(checked_time(given.get("at"), "at"))
    subject, object_ = checked_name(given["subject"], "subject"), checked_name(given["object"], "object")
    predicate, covers = checked_predicate(given["predicate"]), int(given["covers"])

    def load(revision: Revision) -> None:
        numbers = revision.session.memories.matching(_ALL)
        revision.session.corrections.add_retraction(
            Retraction(subject, predicate, object_, max(numbers[:covers], default=0), at)
        )
        revision.refold(numbers)

    return load


def _replacement(given: dict[str, Any]) -> _Load:
    ids, stale = (str(given["old"]), str(given["new"])), [(int(start), int(end)) for start, end in given["stale"]]
    rest = checked_time(given["at"], "A snapshot's time"), float(given["confidence"]), str(given["reader"]), stale

    def load(revision: Revision) -> None:
        numbers = {record.memory.id: record.number for record in revision.session.memories.by_ids(ids)}
        if len(numbers) < 2:
            raise InvalidArgumentError("The snapshot lacks a memory that it names. Export it again.", "BAD_SNAPSHOT")
        revision.replace(Replacement._make((numbers[ids[0]], numbers[ids[1]], *rest)))

    return load


def _event(given: dict[str, Any]) -> _Load:
    thread, values = checked_thread(given["thread"]), with_times(given["event"])
    event = admit_event(Event(**values), int(values["position"]), values["at"])
    check_types(event)
    return lambda revision: revision.session.threads.add_events(thread, [event])


def _thread(given: dict[str, Any]) -> _Load:
    state = ThreadState(**given)
    check_types(state)
    checked_thread(state.id)
    return lambda revision: revision.session.threads.put(state)


_READERS = {
    "header": _header,
    "document": _document,
    "alias": _alias,
    "retraction": _retraction,
    "replacement": _replacement,
    "event": _event,
    "thread": _thread,
}
