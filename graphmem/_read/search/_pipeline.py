"""Search from top to bottom: read the question, gather candidates, score them, and pick a varied few."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import NamedTuple

import numpy as np

from graphmem._index.search import LanceSearch
from graphmem._ledger.records import Record
from graphmem._models.embedder import Vectors, load_embedder, start_loading_embedder
from graphmem._models.reranker import load_reranker
from graphmem._planning.deciding import Question
from graphmem._read.ranked import Ranked
from graphmem._read.search._candidates import Candidates
from graphmem._read.search._diversity import diversify
from graphmem._read.search._links import lead
from graphmem._read.search._notes import Notes
from graphmem._read.search._paths import mention, path_of
from graphmem._read.search._pool import Pool
from graphmem._read.search._query import Query, read_query, split_question
from graphmem._read.search._relevance import relevance
from graphmem._read.search._spreading import Spread
from graphmem._read.search._surroundings import surroundings
from graphmem._read.search._timing import standing, timing
from graphmem._read.search._weights import WEIGHTS, Signals, Strengths, best_first, totals, weighted
from graphmem._read.view import View
from graphmem._running.baton import in_native_code
from graphmem._running.tracing import span
from graphmem.types import Fact

_BACKGROUND = 0.3  # the pull of the text around a question on its vector
_SPARE = 10  # hits beyond the limit, among which superseded text can find its successor
_BY_WORDS, _PASSED_ON = 0.7, 0.6
_LOGIT_RANGE = 20.0  # about the gap between a cross-encoder's best and worst


class Gathered(NamedTuple):
    query: Query
    candidates: Candidates
    signals: Signals
    links: Spread
    notes: Notes


@span("search")
def search(
    text: str, question: Question, view: View, *, limit: int, spread: bool, as_of: datetime | None = None
) -> tuple[list[Ranked], list[str]]:
    """Returns at least `limit` memories if there are that many, best first, and the steps that found them."""
    found = gathered(text, question, view, limit=limit, spread=spread, as_of=as_of)
    return _pick(found, view, limit + _SPARE), _steps(found.query, found.candidates, found.links)


def gathered(
    text: str, question: Question, view: View, *, limit: int, spread: bool, as_of: datetime | None
) -> Gathered:
    start_loading_embedder(view.settings.models)
    view = replace(view, selection=view.happened_by(as_of))
    asked, background = split_question(text)
    speakers = view.namespace.search.use(view.session, lambda index: index.lexicon.speakers_among(asked))
    names = {entity.name for entity in question.entities}
    query = read_query(asked, background, speakers, names, as_of or view.now, view.settings.models.language)
    # The models run before the index is entered.
    with span("embed"):
        vector, notes = _embed(query, view), Notes(query, view, question.period.start or view.now)
    entities = [entity for entity in question.entities if not background or entity.name.lower() in asked.lower()]

    def gather(index: LanceSearch) -> tuple[Candidates, Spread, Signals, Signals]:
        pool = Pool(query, vector, index, view)
        pool.add_matches(limit, notes.proposed())
        links = Spread(query, pool, view)
        named = links.from_question(entities) if spread else {}
        direct = totals(relevance(query, pool.candidates) | named | notes.signals(pool.candidates))
        pool.add_neighbours(direct)
        notes.add_successors(pool, direct)
        return pool.candidates, links, named, links.from_hits(direct) if spread else {}

    candidates, links, named, linked = view.namespace.search.use(view.session, gather)
    signals = relevance(query, candidates) | notes.signals(candidates)
    signals |= surroundings(query, candidates, totals(signals)) | named
    signals |= timing(query, candidates, totals(signals))
    signals |= {**linked, "lead": lead(totals(signals), totals(signals | linked))}
    if view.settings.ranking.reranker:
        signals["reranker"] = _reranked(view.settings.ranking.reranker, query, candidates, totals(signals), view)
    signals["successor"] = notes.inherited(totals(signals), candidates)
    return Gathered(query, candidates, signals, links, notes)


def _embed(query: Query, view: View) -> Vectors:
    texts = (query.paraphrase, *filter(None, [query.background]))
    with in_native_code():
        ahead = view.embedded.get(texts)
        vectors = ahead.result() if ahead else load_embedder(view.settings.models).embed(texts, as_questions=True)
    blend: Vectors = vectors[0] + _BACKGROUND * vectors[1:].sum(axis=0)
    return blend / np.linalg.norm(blend)


def _reranked(model: str, query: Query, candidates: Candidates, scores: Strengths, view: View) -> Strengths:
    """Added to the other signals, which know of links and neighbours that the model cannot see."""
    best = best_first(scores, view.settings.ranking.rerank_depth)
    rows = [(candidates[number].row, candidates[number].excerpt) for number in best]
    passages = [": ".join(filter(None, (row.title, row.speaker, excerpt))) for row, excerpt in rows]
    logits = (
        load_reranker(model, view.settings.ranking.reranker_revision, view.settings.models.device).logits(
            query.text, passages
        )
        if best
        else []
    )
    return {number: (logit - min(logits)) / _LOGIT_RANGE for number, logit in zip(best, logits, strict=True)}


def _pick(found: Gathered, view: View, count: int) -> list[Ranked]:
    _, candidates, signals, links, notes = found
    settings, own = view.settings.ranking, totals(signals)
    standings = {n: standing(candidate.row, own[n], view.now, settings) for n, candidate in candidates.items()}
    scores = {number: sum(standings[number].values(), own[number]) for number in candidates}
    losses = diversify(candidates, scores, count, settings.diversity)
    parts = {number: weighted(signals, number) | standings[number] for number in losses}
    passed = [links.hops[number].start.number for number in losses if number in links.hops]
    records = view.session.memories.by_numbers({*losses, *passed})
    return [
        Ranked(
            records[number],
            {name: part for name, part in (*parts[number].items(), ("diversity", -loss)) if part},
            mentions=partial(_path, number, links, records),
            relevance=_relevance(number, found),
            outlives_change=number in notes.outliving,
        )
        for number, loss in losses.items()
    ]


def _relevance(number: int, gathered: Gathered) -> float:
    """By its meaning or its words alone, or a share of that of the hit that led to it."""
    _, candidates, signals, links, notes = gathered

    def own(each: int) -> float:
        found = candidates[each]
        by_words = max(_BY_WORDS * found.coverage, signals["exact"].get(each, 0.0))
        return min(1.0, max(0.0, found.similarity, by_words, notes.bearing.get(each, 0.0)))

    leading = [*candidates[number].row.before[:1], *([links.hops[number].start.number] if number in links.hops else ())]
    replaced = (
        [own(old) for old in candidates if notes.successor(old) == number] if number in signals["successor"] else []
    )
    return max([own(number), *replaced, *(_PASSED_ON * own(each) for each in leading if each in candidates)])


def _path(number: int, links: Spread, records: Mapping[int, Record]) -> tuple[Fact, ...]:
    hop, named = links.hops.get(number), links.named.get(number)
    if hop and not (named and WEIGHTS["named"] * named.strength >= hop.gain):
        return path_of(hop, records)
    return (mention(records[number], named.name),) if named else ()


def _steps(query: Query, candidates: Candidates, links: Spread) -> list[str]:
    steps = [f"Search by meaning and keywords: {len(candidates)} candidates"]
    if query.background:
        steps.append("Take the question from among the text around it")
    if query.speakers:
        steps.append(f"Prefer what {' and '.join(query.speakers)} said")
    steps += [f"Prefer the time of “{query.text[date.begin : date.end]}”" for date in query.dates]
    if links.hops:
        steps.append(f"Follow shared names from the best hits to {len(links.hops)} memories")
    return steps
