"""The read path, top to bottom."""

from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime
from functools import partial

from graphmem._facts.edges import Period
from graphmem._models.planner import load_scorer
from graphmem._planning.deciding import Question, understand
from graphmem._planning.wording import sentence_for
from graphmem._read.attributes import split_conditions, without_whom_to_tell
from graphmem._read.evidence import evidence_for, with_evidence
from graphmem._read.gaps import Gaps, gaps_in
from graphmem._read.paths import Outcome, answer, reaches_anything
from graphmem._read.ranked import Ranked
from graphmem._read.results import hits_of, result_of
from graphmem._read.search import embedding_ahead, search
from graphmem._read.strategy import STRATEGIES, choose_strategy
from graphmem._read.supersession import demote_superseded
from graphmem._read.view import View
from graphmem._running.tracing import span
from graphmem._wire import limits
from graphmem.errors import InvalidArgumentError
from graphmem.types import PathQuery, Plan, Recall, Route, Step
from graphmem_extractors._vocabulary import OUTAGE

DEFAULT_LIMIT = 10
_REACHED_SEARCHED = 5  # of the entities that a chain ends in, when text must answer


def recall(view: View, text: str, *, limit: int, strategy: str, as_of: datetime | None, explain: bool) -> Recall:
    _check(text, limit, strategy)
    with embedding_ahead(text, view) if strategy in ("auto", "hybrid") else nullcontext(view) as view:
        question = understood(view, text, as_of, for_graph=strategy != "semantic")
        return _answered(view, text, question, limit=limit, strategy=strategy, as_of=as_of, explain=explain)


def plan(view: View, text: str, as_of: datetime | None) -> Plan:
    _check(text, 1, "auto")
    question = understood(view, text, as_of, for_graph=True)
    return _plan("graph" if question.query else "hybrid" if question.entities else "semantic", question, view)


def run_query(view: View, query: PathQuery, as_of: datetime | None, limit: int = DEFAULT_LIMIT) -> Recall:
    limits.within(limit, 1, limits.HITS, "limit")
    named = tuple(entity for route in query.routes for name in route.start for entity in view.directory.named(name))
    question = Question(entities=named, query=query, period=Period.instant(as_of or view.now))
    return _answered(view, query.then_search or "", question, limit=limit, strategy="graph", as_of=as_of, explain=False)


def impact(view: View, name: str, as_of: datetime | None) -> Recall:
    route = Route(start=(name,), steps=(Step(predicates=OUTAGE, direction="in", repeat=True),))
    return run_query(view, PathQuery(routes=(route,)), as_of)


def connection(view: View, start: str, end: str, as_of: datetime | None) -> Recall:
    route = Route(start=(start,), steps=(Step(direction="both", repeat=True),))
    return run_query(view, PathQuery(routes=(route,), targets=(end,)), as_of)


def _check(text: str, limit: int, strategy: str) -> None:
    if not text.strip():
        raise InvalidArgumentError("The question is empty. Ask something.", "EMPTY_TEXT")
    limits.at_most(len(text), limits.QUERY_CHARS, "The question's length", "Shorten it.")
    limits.within(limit, 1, limits.HITS, "limit")
    if strategy not in STRATEGIES:
        raise InvalidArgumentError(f"strategy must be one of {', '.join(STRATEGIES)}.")


@span("plan")
def understood(view: View, text: str, as_of: datetime | None, *, for_graph: bool) -> Question:
    scorer, choices = partial(load_scorer, view.settings.models), view.choices() if for_graph else []
    probe = partial(reaches_anything, view=view)

    def read(words: str) -> Question:
        return understand(words, view.directory, choices, scorer, view.vocabulary, as_of or view.now, probe)

    asked = without_whom_to_tell(text)
    plain, where = split_conditions(asked, view) if choices else (text, {})
    if plain != text and (question := read(plain)).query and not question.query.then_search:
        return replace(question, query=replace(question.query, where=where, with_owners=asked != text))
    return read(text)


def _answered(
    view: View, text: str, question: Question, *, limit: int, strategy: str, as_of: datetime | None, explain: bool
) -> Recall:
    query = question.query
    outcome = answer(query, view, as_of or view.now) if query else Outcome(unknown=question.unknown)
    gaps = gaps_in(query, outcome, view, as_of) if query else Gaps()
    strategy = choose_strategy(strategy, question, outcome)
    steps = list(outcome.steps)
    if query and query.then_search and outcome.answers:
        ranked, searched = _about_what_was_reached(text, question, outcome, view, limit, as_of)
        strategy, steps, outcome = "hybrid", steps + searched, replace(outcome, answers=())
    else:
        ranked = evidence_for(outcome.answers, replace(view, selection=view.happened_by(as_of)), limit)
        if strategy != "graph" and not view.is_empty:
            found, searched = search(text, question, view, limit=limit, spread=strategy == "hybrid", as_of=as_of)
            ranked, steps = with_evidence(found, ranked), steps + searched
    ranked = gaps.joined_to(demote_superseded(ranked, question, view), limit, is_searched=strategy != "graph")
    plan = replace(_plan(strategy, question, view), steps=tuple(steps))
    return result_of(plan, outcome, gaps, hits_of(ranked, text, view, explain=explain), view)


def _about_what_was_reached(
    text: str, question: Question, outcome: Outcome, view: View, limit: int, as_of: datetime | None
) -> tuple[list[Ranked], list[str]]:
    reached = outcome.answers[:_REACHED_SEARCHED]
    names = " ".join(each.entity.name for each in reached)
    for start in outcome.starts:
        text = text.replace(start.name, "")
    question = replace(question, entities=tuple(each.entity for each in reached))
    found, steps = search(f"{names}: {text}", question, view, limit=limit, spread=True, as_of=as_of)
    paths = {each.entity.key: tuple(edge.fact_id for edge in each.path) for each in reached}
    mentioned = view.session.entities.mentioned_in([each.record.number for each in found])
    ranked = []
    for each in found:
        path = next((paths[key] for key in mentioned.get(each.record.number, ()) if key in paths), None)
        ranked.append(replace(each, path=path, mentions=tuple) if path else each)
    sources = view.session.facts.sources({id_ for path in paths.values() for id_ in path})
    on_the_way = {number for each in sources.values() for number, _ in each}
    # A note that only leads there is in each hit's path already. A page may say more.
    return [each for each in ranked if each.record.document or each.record.number not in on_the_way] or ranked, steps


def _plan(strategy: str, question: Question, view: View) -> Plan:
    why = sentence_for(question.query, view.vocabulary) if question.query else question.doubt
    return Plan(strategy=strategy, why=why, query=question.query, not_understood=question.not_understood)
