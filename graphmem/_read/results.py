"""Turns what a read found into what its caller gets."""

from collections.abc import Sequence

from graphmem._facts.ageing import is_stale
from graphmem._read.attributes import attributes_of
from graphmem._read.gaps import Gaps
from graphmem._read.paths import Outcome
from graphmem._read.ranked import Ranked
from graphmem._read.retracted import retracted_in
from graphmem._read.snippets import snippet_of
from graphmem._read.view import View
from graphmem._text.terms import terms_of
from graphmem.types import Answer, Hit, Plan, Recall

_SUGGESTIONS = 3


def hits_of(ranked: Sequence[Ranked], text: str, view: View, *, explain: bool) -> tuple[Hit, ...]:
    facts = view.session.facts.describe({id_ for each in ranked for id_ in each.path})
    terms, retracted = set(terms_of(text)), retracted_in([each.record.number for each in ranked], view)
    return tuple(
        Hit(
            memory=each.record.memory,
            score=each.score,
            snippet=each.snippet or snippet_of(each.record.memory.text, terms),
            relevance=each.relevance,
            superseded=each.superseded,
            retracted=retracted.get(each.record.number, ()),
            stale=is_stale(each.record.memory, view.settings, view.now),
            path=(*each.mentions(), *(facts[id_] for id_ in each.path)),
            signals=each.signals if explain else {},
        )
        for each in ranked
    )


def result_of(plan: Plan, outcome: Outcome, gaps: Gaps, hits: tuple[Hit, ...], view: View) -> Recall:
    facts = view.session.facts.describe({edge.fact_id for each in outcome.answers for edge in each.path})
    answers = []
    with_owners = bool(plan.query and plan.query.with_owners)
    held = attributes_of([each.entity for each in outcome.answers], view, with_owners=with_owners)
    for (entity, edges), attributes in zip(outcome.answers, held, strict=True):
        path = tuple(facts[edge.fact_id] for edge in edges)
        is_trusted = all(fact.trust == "trusted" for fact in path) if path else view.is_vouched_for(entity.key)
        trust = "trusted" if is_trusted else "untrusted"
        answers.append(Answer(entity=entity.name, type=entity.type, path=path, trust=trust, attributes=attributes))
    near = tuple(
        dict.fromkeys(each.name for name in outcome.unknown for each in view.directory.near(name, _SUGGESTIONS))
    )
    notes = [outcome.note, gaps.note]
    if outcome.unknown:
        notes = [
            f"No entity is named {' or '.join(outcome.unknown)}.",
            f"Did you mean {' or '.join(near)}?" * bool(near),
        ]
    return Recall(
        plan=plan,
        answers=tuple(answers),
        hits=hits,
        count=outcome.count,
        verdict=outcome.verdict,
        truncated=outcome.truncated,
        incomplete=bool(gaps.note),
        note=" ".join(filter(None, notes)) or None,
        unknown=outcome.unknown,
        suggestions=near,
    )
