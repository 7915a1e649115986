"""The read path, top to bottom."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from graphmem._core import limits
from graphmem._core.ageing import is_stale
from graphmem._core.graph import Period
from graphmem._core.terms import terms_of
from graphmem._read.evidence import evidence_for
from graphmem._read.planner import Outcome, PathQuery, Question, answer, connection_query, impact_query, understand
from graphmem._read.ranked import Ranked
from graphmem._read.search import search
from graphmem._read.snippets import snippet_of
from graphmem._read.strategy import STRATEGIES, choose_strategy
from graphmem._read.supersession import demote_superseded
from graphmem._read.view import View
from graphmem.errors import InvalidArgumentError
from graphmem.types import Answer, Hit, Plan, Recall

DEFAULT_LIMIT = 10
_SUGGESTIONS = 3
_EVIDENCE_BONUS = 0.1  # in a hybrid plan, as a share of the best score


def recall(view: View, text: str, *, limit: int, strategy: str, as_of: datetime | None, explain: bool) -> Recall:
    _check(text, limit, strategy)
    question = understand(text, view.directory, view.vocabulary, view.now, as_of)
    outcome = _run(question.query, view) if question.query and strategy != "semantic" else None
    strategy, why = choose_strategy(strategy, question, outcome)
    ranked = evidence_for(outcome.answers, view, limit) if outcome else []
    steps = list(outcome.steps) if outcome else []
    if strategy != "graph" and not view.is_empty:
        found, searched = search(text, question, view, limit=limit, spread=strategy == "hybrid", as_of=as_of)
        ranked, steps = _with_evidence(found, ranked), steps + searched
    hits = _hits(demote_superseded(ranked, question, view)[:limit], text, view, explain=explain)
    return _result(Plan(strategy=strategy, why=why, steps=tuple(steps)), question, outcome, hits, view)


def impact(view: View, name: str, as_of: datetime | None) -> Recall:
    return _between_names(view, [name], as_of, "Everything that depends on it or runs on it, at any distance.")


def connection(view: View, start: str, end: str, as_of: datetime | None) -> Recall:
    return _between_names(view, [start, end], as_of, "A shortest path, along any facts in either direction.")


def _between_names(view: View, names: Sequence[str], as_of: datetime | None, why: str) -> Recall:
    period = Period.instant(as_of or view.now)
    found = {name: view.directory.named(name) for name in names}
    if unknown := tuple(name for name in names if not found[name]):
        near = tuple(entity.name for name in unknown for entity in view.directory.near(name, _SUGGESTIONS))
        question = Question(entities=(), query=None, period=period, unknown=unknown, suggestions=near, reason=why)
        return _result(Plan(strategy="graph", why=why), question, None, (), view)
    first, *rest = entities = tuple(found[name][0] for name in names)
    query = connection_query(first, rest[0], period) if rest else impact_query(first, period)
    question, outcome = Question(entities=entities, query=query, period=period, reason=why), _run(query, view)
    ranked = demote_superseded(evidence_for(outcome.answers, view, DEFAULT_LIMIT), question, view)
    hits = _hits(ranked[:DEFAULT_LIMIT], "", view, explain=False)
    return _result(Plan(strategy="graph", why=why, steps=outcome.steps), question, outcome, hits, view)


def _check(text: str, limit: int, strategy: str) -> None:
    if not text.strip():
        raise InvalidArgumentError("The question is empty. Ask something.", "EMPTY_TEXT")
    limits.at_most(len(text), limits.QUERY_CHARS, "The question's length", "Shorten it.")
    limits.within(limit, 1, limits.HITS, "limit")
    if strategy not in STRATEGIES:
        raise InvalidArgumentError(f"strategy must be one of {', '.join(STRATEGIES)}.")


def _run(query: PathQuery, view: View) -> Outcome:
    return answer(query, view, view.directory, view.vocabulary, limits.ANSWERS)


def _with_evidence(found: list[Ranked], evidence: list[Ranked]) -> list[Ranked]:
    """The text behind an answer joins what search found, with a bonus, and is never ranked out of sight."""
    merged = {each.record.number: each for each in found}
    best = found[0].score if found else 1.0
    floor = found[min(2, len(found) - 1)].score if found else 1.0
    for each in (each for each in evidence if each.path):
        own = merged.get(each.record.number, replace(each, signals={}))
        bonus = max(_EVIDENCE_BONUS * best, floor - own.score)
        merged[each.record.number] = replace(each, signals={**own.signals, "evidence": bonus})
    return list(merged.values())


def _hits(ranked: Sequence[Ranked], text: str, view: View, *, explain: bool) -> tuple[Hit, ...]:
    facts = view.session.facts.describe({id_ for each in ranked for id_ in each.path})
    terms = set(terms_of(text))
    return tuple(
        Hit(
            memory=each.record.memory,
            score=each.score,
            snippet=each.snippet or snippet_of(each.record.memory.text, terms),
            superseded=each.superseded,
            stale=is_stale(each.record.memory, view.settings, view.now),
            path=(*each.mentions(), *(facts[id_] for id_ in each.path)),
            signals=each.signals if explain else {},
        )
        for each in ranked
    )


def _result(plan: Plan, question: Question, outcome: Outcome | None, hits: tuple[Hit, ...], view: View) -> Recall:
    found = outcome.answers if outcome else ()
    facts = view.session.facts.describe({edge.fact_id for each in found for edge in each.path})
    answers = tuple(
        Answer(entity=each.entity.name, type=each.entity.type, path=tuple(facts[edge.fact_id] for edge in each.path))
        for each in found
    )
    note = outcome.note if outcome else None
    if question.unknown:
        note = f"No entity is named {' or '.join(question.unknown)}."
        note += f" Did you mean {' or '.join(question.suggestions)}?" if question.suggestions else ""
    return Recall(
        plan=plan,
        answers=answers,
        hits=hits,
        truncated=bool(outcome and outcome.truncated),
        note=note,
        unknown=question.unknown,
        suggestions=question.suggestions,
    )
