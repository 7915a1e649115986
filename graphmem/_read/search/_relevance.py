"""How well each candidate matches the question by itself."""

from graphmem._read.search._candidates import Candidates, title_match
from graphmem._read.search._literals import exact_matches
from graphmem._read.search._query import Query
from graphmem._read.search._weights import Signals


def relevance(query: Query, candidates: Candidates) -> Signals:
    terms, best = frozenset(query.terms), best_keywords(candidates)
    pairs = max(1, len(query.terms) - 1)
    texts = {n: f"{c.row.title or ''}\n{c.row.text}".lower() for n, c in candidates.items()} if query.literals else {}
    return {
        "meaning": {n: c.similarity for n, c in candidates.items()},
        "keywords": {n: c.keywords / best for n, c in candidates.items() if c.matches},
        "phrases": {n: c.pairs / pairs for n, c in candidates.items() if c.pairs},
        "exact": exact_matches(query.literals, texts),
        "title": {n: title_match(c.title, terms) for n, c in candidates.items() if c.title},
    }


def best_keywords(candidates: Candidates) -> float:
    """BM25 has no scale of its own, so it is taken as a share of the best."""
    return max((each.keywords for each in candidates.values()), default=0) or 1.0
