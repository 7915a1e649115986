"""Decides what maintenance should do. It is pure, so a dry run shows exactly what a real one would."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from graphmem._core.ageing import DECAYED_BELOW, retention
from graphmem._core.records import Record
from graphmem._core.settings import Settings
from graphmem._core.terms import terms_of

_SAME_MEANING = 0.9  # cosine; it only narrows, and the guards below decide
_SAME_TOPIC = 0.5
_CLUSTER_SIZES = range(5, 51)
_COMPARED_AT_ONCE = 2_000
_PROMOTION = 0.2  # of importance
_FILLER = frozenset(
    terms_of("really actually still indeed basically please well oh ok okay yes fyi btw note again too")
)
_NEGATION = r"no|not|never|none|nobody|nothing|neither|nor|without|cannot|\w+n['’]t"
# Search ignores these as stop words, but each can turn a sentence's meaning round.
_TURNING = (
    "before|after|from|to|into|out|over|up|if|or|but|all|any|some|was|were|will|would|should|could|he|she|i|we|you"
)
_DISTINGUISHING = re.compile(rf"[-+<>$€£]?\d+(?:[.,:]\d+)*%?|\b(?i:{_NEGATION}|{_TURNING})\b|(?<=[\w,] )[A-Z][\w-]*")


@dataclass(frozen=True)
class Candidate:
    record: Record
    vector: bytes
    entities: frozenset[str]
    facts: frozenset[str]
    holds_a_fact: bool  # it is evidence for something that is still true
    is_summarised: bool


@dataclass(frozen=True)
class Step:
    action: str
    record: Record
    changes: dict[str, Any]
    related: tuple[str, ...] = ()


@dataclass
class Tidying:
    steps: list[Step] = field(default_factory=list)
    clusters: list[list[Record]] = field(default_factory=list)  # each gets a summary


def plan_tidying(candidates: Sequence[Candidate], budget: int | None, settings: Settings, now: datetime) -> Tidying:
    plan, own = Tidying(), settings.maintenance
    gone: set[int] = set()

    def archive(action: str, each: Candidate, because: str, *related: str) -> None:
        gone.add(each.record.number)
        plan.steps.append(Step(action, each.record, {"status": "archived", "archived_because": because}, related))

    def free() -> list[Candidate]:
        """A page is kept by its file, and a pin by whoever set it."""
        kept = (each for each in candidates if each.record.number not in gone)
        return [each for each in kept if not each.record.document and not each.record.memory.pinned]

    def worth(each: Candidate) -> float:
        return retention(each.record, own.half_life_days, now)

    for each in candidates:
        if each.record.memory.expires_at and each.record.memory.expires_at <= now:
            archive("expire", each, "expired")
    seen = {each.record.number: each.record.memory.sightings for each in candidates}
    for loser, winner in _near_duplicates([each for each in free() if not each.record.memory.key]):
        archive("merge", loser, "merged", winner.record.memory.id)
        seen[winner.record.number] += seen[loser.record.number]
    for each in free():
        memory = each.record.memory
        is_needed = each.holds_a_fact or (memory.key is not None and memory.status == "active")
        if (
            settings.kind(memory.kind).decays
            and not is_needed
            and worth(each) < min(DECAYED_BELOW, memory.importance / 2 + 1e-9)
        ):
            archive("decay", each, "decayed")
        elif memory.kind == "episodic" and seen[each.record.number] >= own.promote_after_sightings:
            changes = {"kind": "semantic", "importance": min(1.0, memory.importance + _PROMOTION)}
            plan.steps.append(Step("promote", each.record, changes))
    excess = 0 if budget is None else len(candidates) - len(gone) - budget
    for each in sorted(free(), key=lambda each: (each.holds_a_fact, worth(each), each.record.number))[: max(0, excess)]:
        archive("trim", each, "over_budget")
    # What has just left recall is summarised too: the summary is then the way back to it.
    cutoff = now - timedelta(days=min(own.summarise_after_days, 100_000))
    left_out = {step.record.number for step in plan.steps if step.action in ("expire", "merge", "promote")}
    old = [each for each in candidates if each.record.number not in left_out and _may_be_summarised(each, cutoff)]
    plan.clusters = list(_clusters(old))[: None if budget is None else max(0, -excess)]
    return plan


def _near_duplicates(candidates: Sequence[Candidate]) -> Iterator[tuple[Candidate, Candidate]]:
    """Pairs of (repeat, original). Similarity cannot see a changed name, number or negation, so it never decides alone."""
    groups = defaultdict(list)
    for each in candidates:
        memory = each.record.memory
        context = (
            memory.kind,
            memory.speaker,
            memory.thread,
            memory.trust,
            memory.title,
            memory.source,
            memory.expires_at,
        )
        words = tuple(term for term in terms_of(memory.text) if term not in _FILLER)
        marks = tuple(mark.casefold() for mark in _DISTINGUISHING.findall(memory.text))
        groups[context, frozenset(each.record.labels), each.entities, each.facts, words, marks].append(each)
    for first, *rest in (sorted(g, key=lambda c: -c.record.memory.importance) for g in groups.values() if len(g) > 1):
        yield from ((each, first) for each in rest if _vector(each) @ _vector(first) >= _SAME_MEANING)


def _may_be_summarised(each: Candidate, cutoff: datetime) -> bool:
    memory = each.record.memory
    # A summary must not outlive its sources' expiry, or launder their trust.
    is_plain = memory.kind == "episodic" and memory.trust == "trusted" and not memory.key and not memory.expires_at
    return is_plain and not each.is_summarised and memory.last_seen_at < cutoff


def _clusters(old: Sequence[Candidate]) -> Iterator[list[Record]]:
    by_thread = defaultdict(list)
    for each in old:
        by_thread[each.record.memory.thread].append(each)
    for thread, members in by_thread.items():
        size = _CLUSTER_SIZES[-1] if thread else _COMPARED_AT_ONCE
        for start in range(0, len(members), size):
            for cluster in [members[start : start + size]] if thread else _by_topic(members[start : start + size]):
                if len(cluster) in _CLUSTER_SIZES:
                    yield [each.record for each in cluster]


def _by_topic(members: Sequence[Candidate]) -> Iterator[list[Candidate]]:
    vectors = np.stack([_vector(each) for each in members])
    near = vectors @ vectors.T >= _SAME_TOPIC
    while near.sum(axis=1).max() >= _CLUSTER_SIZES[0]:
        chosen = np.flatnonzero(near[near.sum(axis=1).argmax()])[: _CLUSTER_SIZES[-1]]
        near[chosen, :] = near[:, chosen] = False
        yield [members[index] for index in chosen]


def _vector(each: Candidate) -> np.ndarray[Any, Any]:
    return np.frombuffer(each.vector, dtype="<f4")
