"""Runs maintenance, and reverts it. It is planned on a snapshot, so the write lock is held only to apply it."""

from collections.abc import Iterator, Sequence
from datetime import datetime

import numpy as np

from graphmem._ledger.ledger import Session
from graphmem._ledger.records import SEARCHABLE, STATUSES, Record
from graphmem._ledger.selection import EVERYTHING_SEARCHABLE, Selection
from graphmem._ledger.upkeep import Applied
from graphmem._models.embedder import Vectors, centred, embedder_name, load_embedder
from graphmem._settings.schema import DEFAULT_EMBEDDER
from graphmem._store.revision import Revision
from graphmem._text.summary import summarise
from graphmem._upkeep.tidying import Candidate, Step, plan_tidying
from graphmem._write.admission import Draft, admit
from graphmem._write.writer import Writer
from graphmem.errors import NotFoundError
from graphmem.types import Change, Maintenance, Observation
from graphmem_extractors._vocabulary import PHRASE_TYPE

_PAGE = 1_000
_SUMMARY_SENTENCES = 4
_SUMMARIES_PER_RUN = 200  # each costs a model call; the next run goes on from here


def maintain(writer: Writer, namespace: str, *, dry_run: bool) -> Maintenance:
    now = writer.store.clock()
    is_default = embedder_name(writer.store.settings.models) == DEFAULT_EMBEDDER  # which need not be loaded to know
    centre = None if is_default else load_embedder(writer.store.settings.models).centre
    with writer.store.ledger.read(namespace) as session:  # with what has expired, so that the run reports it
        session.refuse_if_paused()
        plan = plan_tidying(
            list(_candidates(session, now, centre)), session.upkeep.policy().size_budget, writer.store.settings, now
        )
    clusters = plan.clusters[:_SUMMARIES_PER_RUN]
    summaries = [_summary_of(cluster, writer, now) for cluster in clusters]
    if dry_run or not (plan.steps or summaries):
        planned = [Change(action=s.action, memory_id=s.record.memory.id, related=s.related) for s in plan.steps]
        planned += [Change(action="summarise", memory_id=None, related=d.record.memory.derived_from) for d in summaries]
        return Maintenance(run_id=None, at=now, changes=tuple(planned))
    analyses = writer.analyser.analyse(summaries)
    with writer.store.namespace(namespace) as owner, owner.write(expires=False) as revision:
        session = revision.session
        applied = list(_apply(plan.steps, revision))
        for cluster, draft, analysis in zip(clusters, summaries, analyses, strict=True):
            # Another run may have got there first.
            if _are_unedited(cluster, session) and not session.memories.by_fingerprint(draft.record.fingerprint):
                number = revision.add(draft.record, analysis).number
                applied.append(Applied(number, "summarise", draft.record.memory.derived_from, {}, {}))
        run_id = f"run-{session.feed.seq:010}"  # so that they sort in order
        session.upkeep.add_run(run_id, now, applied)
        revision.finish()
        return Maintenance(run_id=run_id if applied else None, at=now, changes=_described(applied, session))


def revert(revision: Revision, run_id: str | None, now: datetime) -> Maintenance:
    session = revision.session
    run_id = run_id or session.upkeep.latest_run()
    applied = session.upkeep.take_run(run_id) if run_id else []
    if not applied:
        raise NotFoundError("There is no such run of maintenance left to revert. Check its id.", "RUN_NOT_FOUND")
    undone = []
    for change in reversed(applied):
        record = session.memories.by_numbers([change.memory])[change.memory]
        if change.action == "summarise" and (
            record.memory.pinned or len(session.memories.with_derived([record.number])) > 1
        ):
            continue  # deleting it would delete what someone has built on it
        # Whoever changed it since knew better.
        if all(getattr(record.memory, name) == value for name, value in change.after.items()):
            before = dict(change.before)
            if "status" in before:
                before["status"] = "superseded" if record.withdrawn_at else "active"
            revision.change(record, **before)
            undone.append(change)
    changes = _described(undone[::-1], session)
    revision.delete([change.memory for change in undone if change.action == "summarise"])
    revision.finish()
    return Maintenance(run_id=run_id, at=now, changes=changes)


def _candidates(session: Session, now: datetime, centre: Vectors | None) -> Iterator[Candidate]:
    summaries = session.memories.matching(Selection(statuses=STATUSES, equal={"kind": "summary"}))
    summarised = {id_ for each in session.memories.by_numbers(summaries).values() for id_ in each.memory.derived_from}
    after = 0
    while records := session.memories.page(EVERYTHING_SEARCHABLE, after, _PAGE):
        numbers = [record.number for record in records]
        windows, stated = session.analyses.windows(numbers), session.facts.stated_by(numbers)
        edges = {e.fact_id: e for e in session.facts.edges({id_ for ids in stated.values() for id_ in ids})}
        entities = session.entities.mentioned_in(numbers)
        named = session.entities.by_keys({key for keys in entities.values() for key in keys})
        for record in records:
            facts = tuple(edges[id_] for id_ in stated.get(record.number, ()))
            yield Candidate(
                record=record,
                vector=centred(np.frombuffer(windows[record.number][0].vector, "<f4"), centre).tobytes(),
                entities=frozenset(key for key in entities.get(record.number, ()) if named[key].type != PHRASE_TYPE),
                facts=facts,
                holds_a_fact=any(edge.valid_to is None or edge.valid_to > now for edge in facts),
                is_summarised=record.memory.id in summarised,
            )
        after = numbers[-1]


def _summary_of(cluster: Sequence[Record], writer: Writer, now: datetime) -> Draft:
    memories = sorted((record.memory for record in cluster), key=lambda memory: memory.occurred_at)
    summary = Observation(
        summarise([(memory.speaker, memory.text) for memory in memories], _SUMMARY_SENTENCES),
        kind="summary",
        title=f"Summary of {len(memories)} memories",
        occurred_at=memories[-1].occurred_at,
        claims=[],  # its sources have already stated their facts, each at its own time
        derived_from=[memory.id for memory in memories],
    )
    return admit(summary, memories[0].namespace, now, writer.kinds)


def _are_unedited(records: Sequence[Record], session: Session) -> bool:
    """A summary must not repeat what was forgotten or corrected while it was being written."""
    stored = session.memories.by_numbers([record.number for record in records])
    return all(r.number in stored and stored[r.number].memory.text == r.memory.text for r in records)


def _apply(steps: Sequence[Step], revision: Revision) -> Iterator[Applied]:
    memories = revision.session.memories
    current = memories.by_numbers({step.record.number for step in steps})
    for step in steps:
        kept = [each for each in memories.by_ids(step.related) if each.memory.status in SEARCHABLE]
        # One that was written to since the plan was made is left for the next run.
        if current.get(step.record.number) == step.record and len(kept) == len(step.related):
            record = memories.by_numbers([step.record.number])[step.record.number]
            before = {name: getattr(record.memory, name) for name in step.changes}
            revision.change(record, **step.changes)
            yield Applied(record.number, step.action, step.related, before, step.changes)


def _described(applied: Sequence[Applied], session: Session) -> tuple[Change, ...]:
    records = session.memories.by_numbers({change.memory for change in applied})
    return tuple(Change(action=c.action, memory_id=records[c.memory].memory.id, related=c.related) for c in applied)
