"""Marks text that no longer holds, and ranks it below the text that took its place."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from graphmem._facts.edges import Edge
from graphmem._planning.deciding import Question
from graphmem._read.ranked import Ranked
from graphmem._read.view import View
from graphmem_extractors._people import GROUP_OF

_MARGIN = 0.001


def successors_of(numbers: Collection[int], view: View, at: datetime) -> dict[int, int]:
    """What had made each memory untrue by then: by replacing it, or by ending what it tells of a person."""
    facts = view.session.facts
    stated = facts.stated_by(numbers)
    edges = {e.fact_id: e for e in facts.edges({id_ for ids in stated.values() for id_ in ids})}
    enders = facts.enders([id_ for id_, e in edges.items() if e.predicate in GROUP_OF and _has_ended(e, at)])
    found: dict[int, int] = {}
    for number, ids in stated.items():
        holding = {_triple(edges[id_]) for id_ in ids if not _has_ended(edges[id_], at)}
        ended = (id_ for id_ in ids if enders.get(id_, number) != number and _triple(edges[id_]) not in holding)
        if first := next(ended, None):
            found[number] = enders[first]
    return found | view.session.notes.successors(numbers, at)


def demote_superseded(ranked: Sequence[Ranked], question: Question, view: View) -> list[Ranked]:
    """Demotion is only ever to just below a successor, so an old and exact answer is never buried."""
    at = question.period.start or view.now
    stated = view.session.facts.stated_by([each.record.number for each in ranked])
    edges = {e.fact_id: e for e in view.session.facts.edges({id_ for ids in stated.values() for id_ in ids})}
    enders = view.session.facts.enders([id_ for id_, edge in edges.items() if edge.valid_to])
    asked = {entity.key for entity in question.entities}
    scores = {each.record.number: each.score for each in ranked}
    current = {each.record.memory.key: each.score for each in ranked if not _is_old_version(each, at)}
    ceilings: dict[int, float] = {}  # text about a change that is still to come goes below the text that holds
    for number, ids in stated.items():
        for id_ in ids:
            if (ender := enders.get(id_, number)) != number and _outlasts(edges[id_], question.period.end):
                ceilings[ender] = max(scores[number], ceilings.get(ender, scores[number]))
    replaced = successors_of(scores.keys(), view, at)
    result = []
    # Newest first, so that a chain of hand-overs ends up in order.
    for each in sorted(ranked, key=lambda each: each.record.memory.last_seen_at, reverse=True):
        number = each.record.number
        ended = _ended_facts([edges[id_] for id_ in stated.get(number, ())], asked, at)
        successors = [scores[n] for edge in ended if (n := enders.get(edge.fact_id)) in scores and n != number]
        if replaced.get(number) in scores and not each.outlives_change:
            successors.append(scores[replaced[number]])
        if number in ceilings and not any(_outlasts(edges[id_], question.period.end) for id_ in stated.get(number, ())):
            successors.append(ceilings[number])
        if _is_old_version(each, at) and each.record.memory.key in current:
            successors.append(current[each.record.memory.key])
        if (excess := each.score - min(successors, default=float("inf")) + _MARGIN) > 0 and not each.path:
            each = replace(each, signals={**each.signals, "superseded": -excess})
            scores[number] = each.score
        is_superseded = ended or number in replaced or _is_old_version(each, at)
        result.append(replace(each, superseded=True) if is_superseded else each)
    return sorted(result, key=lambda each: (-each.score, each.record.number))


def _ended_facts(stated: list[Edge], asked: set[str], at: datetime) -> list[Edge]:
    """A page states many facts: one that ended counts only if it is about what was asked, or if all of them did."""
    holding = {_triple(edge) for edge in stated if not _has_ended(edge, at)}
    ended = [edge for edge in stated if _triple(edge) not in holding]
    return [edge for edge in ended if not holding or asked & {edge.subject.key, edge.object.key}]


def _triple(edge: Edge) -> tuple[str, str, str]:
    return edge.subject.key, edge.predicate, edge.object.key


def _outlasts(edge: Edge, end: datetime | None) -> bool:
    return end is not None and edge.valid_from < end and (edge.valid_to is None or edge.valid_to >= end)


def _has_ended(edge: Edge, at: datetime) -> bool:
    return edge.valid_to is not None and edge.valid_to <= at


def _is_old_version(each: Ranked, at: datetime) -> bool:
    return each.record.withdrawn_at is not None and each.record.withdrawn_at <= at
