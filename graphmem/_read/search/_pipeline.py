"""Vector and keyword candidates, fused by normalised score."""

import math

import numpy as np

from graphmem._core.terms import terms_of
from graphmem._index.search import LanceSearch, TermStatistics, prefilter
from graphmem._models.embedder import load_embedder
from graphmem._read.planner import Question
from graphmem._read.ranked import Ranked
from graphmem._read.view import View

_CANDIDATES = 60


def search(text: str, question: Question, view: View, *, limit: int, spread: bool) -> tuple[list[Ranked], list[str]]:
    """Returns at least `limit` memories if there are that many, best first, and the steps that found them."""
    vector = load_embedder(view.settings.models).embed([text])[0]
    terms = set(terms_of(text))
    where, count = prefilter(view.selection, view.session), max(_CANDIDATES, 2 * limit)

    def propose(index: LanceSearch) -> tuple[set[int], TermStatistics]:
        return {*index.nearest(vector, where, count), *index.matching(terms, where, count)}, index.statistics(terms)

    proposed, statistics = view.indexes.search.use(view.session, propose)
    if spread:
        proposed |= {n for entity in question.entities for n in view.session.entities.mentioning(entity.key, count)}
    windows = view.session.analyses.windows(view.session.memories.matching(view.selection, proposed))
    meaning = {n: max(float(np.frombuffer(w.vector, "<f4") @ vector) for w in each) for n, each in windows.items()}
    words = {n: max(_bm25(w.terms.split(), statistics) for w in each) for n, each in windows.items()}
    best = max(words.values(), default=0) or 1
    records = view.session.memories.by_numbers(windows)
    ranked = [Ranked(records[n], {"meaning": meaning[n], "keywords": 0.5 * words[n] / best}) for n in sorted(windows)]
    return sorted(ranked, key=lambda each: -each.score)[: 3 * limit], [f"Search: {len(ranked)} candidates"]


def _bm25(terms: list[str], statistics: TermStatistics) -> float:
    damping = 1.2 * (0.25 + 0.75 * len(terms) / (statistics.mean_length or 1))
    return sum(
        math.log(1 + (statistics.windows - frequency + 0.5) / (frequency + 0.5)) * count / (count + damping)
        for term, frequency in sorted(statistics.frequency.items())
        if (count := terms.count(term))
    )
