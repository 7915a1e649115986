"""Decides what maintenance should do. It is pure, so a dry run shows exactly what a real one would."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from graphmem._facts.ageing import known_as_of
from graphmem._facts.edges import Edge
from graphmem._ledger.records import Record
from graphmem._settings.schema import Settings
from graphmem._text.sameness import gist_of, have_same_names
from graphmem_extractors._people import GROUP_OF

_SAME_TOPIC = 0.5
_CLUSTER_SIZES = range(5, 51)
_COMPARED_AT_ONCE = 2_000
_PROMOTION = 0.2  # of importance


@dataclass(frozen=True)
class Candidate:
    record: Record
    vector: bytes
    entities: frozenset[str]  # the keys of those that it mentions
    facts: tuple[Edge, ...]  # that it is evidence for, now or in the past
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
    for loser, winner in _near_duplicates([each for each in free() if not each.record.memory.key], worth):
        archive("merge", loser, "merged", winner.record.memory.id)
        seen[winner.record.number] += seen[loser.record.number]
    for each in free():
        memory = each.record.memory
        if seen[each.record.number] >= own.promote_after_sightings and _may_be_promoted(each, settings):
            changes = {"kind": "semantic", "importance": min(1.0, memory.importance + _PROMOTION)}
            plan.steps.append(Step("promote", each.record, changes))
    excess = 0 if budget is None else len(candidates) - len(gone) - budget
    for each in sorted(free(), key=lambda each: (_is_current(each), worth(each), each.record.number))[: max(0, excess)]:
        archive("trim", each, "over_budget")
    # What has just left recall is summarised too: the summary is then the way back to it.
    cutoff = now - timedelta(days=min(own.summarise_after_days, 100_000))
    left_out = {step.record.number for step in plan.steps if step.action in ("expire", "merge", "promote")}
    old = [each for each in candidates if each.record.number not in left_out and _may_be_summarised(each, cutoff)]
    plan.clusters = list(_clusters(old))[: None if budget is None else max(0, -excess)]
    return plan


def _is_current(each: Candidate) -> bool:
    return each.holds_a_fact or (each.record.memory.key is not None and each.record.memory.status == "active")


def _may_be_promoted(each: Candidate, settings: Settings) -> bool:
    """Repeating itself must not get untrusted text into the start-up block, or any text past a schema."""
    memory = each.record.memory
    return memory.kind == "episodic" and memory.trust == "trusted" and not settings.kind("semantic").schema


def _near_duplicates(
    candidates: Sequence[Candidate], worth: Callable[[Candidate], float]
) -> Iterator[tuple[Candidate, Candidate]]:
    """Pairs of (repeat, the one kept). Similarity cannot see a changed name, number or negation, so it has no say."""
    groups = defaultdict(list)
    for each in candidates:
        memory = each.record.memory
        thread = memory.thread if memory.kind == "episodic" else None  # the rest outlive the talk that they came up in
        origin = memory.speaker, thread, memory.trust, memory.title, memory.source, memory.derived_from
        standing = memory.kind, memory.expires_at, frozenset(each.record.labels), _in_graph(each)
        if gist := gist_of(memory.text):
            groups[origin, standing, gist].append(each)
    for group in groups.values():
        # The first to state a fact dates it. Otherwise keep the one that will last longest, or both might go.
        group.sort(key=lambda each: each.record.memory.occurred_at.timestamp() if each.facts else -worth(each))
        kept: list[Candidate] = []
        for each in group:
            text = each.record.memory.text
            if original := next((one for one in kept if have_same_names(one.record.memory.text, text)), None):
                yield each, original
            else:
                kept.append(each)


def _in_graph(each: Candidate) -> Hashable:
    """The graph knows names that have no capital: `orders` is not `order`."""
    # What is told of a person is a phrase, such as "aisle seats", which the gist already covers.
    told = {key for e in each.facts if e.predicate in GROUP_OF for key in (e.subject.key, e.object.key)}
    facts = ((edge.fact_id, edge.valid_to) for edge in each.facts if edge.predicate not in GROUP_OF)
    return each.entities - told, frozenset(facts), any(edge.valid_to for edge in each.facts)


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


def retention(record: Record, half_life_days: float, now: datetime) -> float:
    """Importance, halving while a memory lies unused. Each use makes that slower."""
    return float(record.memory.importance * 0.5 ** _half_lives(record, half_life_days, now))


def _half_lives(record: Record, half_life_days: float, now: datetime) -> float:
    memory = record.memory
    # `recorded_at` counts, or importing last year's notes would archive them at once.
    used_at = max(known_as_of(memory), memory.recorded_at, record.recalled_at or memory.recorded_at)
    uses = record.recalls + memory.helped + memory.sightings - 1
    return max(0.0, (now - used_at) / timedelta(days=1)) / (half_life_days * (1 + math.log1p(uses)))
