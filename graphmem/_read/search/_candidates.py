"""A memory under consideration, measured against the question."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import fsum, inf
from typing import NamedTuple

import numpy as np

from graphmem._index.lexicon import Lexicon, title_terms
from graphmem._index.recent import Row
from graphmem._ledger.records import Window
from graphmem._ledger.search_reads import SearchRow
from graphmem._models.embedder import Vectors, centred

_SATURATION = 1.2  # BM25's k1
_LENGTH_BIAS = 0.5  # BM25's b, below the usual 0.75 because a longer turn usually says more
_EXCERPT_CHARS = 2_000


class Candidate(NamedTuple):
    """A long memory is measured by its best windows, so its length earns it nothing."""

    row: SearchRow
    vector: Vectors
    similarity: float
    matches: Mapping[str, float]  # BM25, for each term of the question that it holds
    keywords: float  # their sum
    pairs: int  # adjacent terms of the question that are adjacent in it too
    title: Mapping[str, float]  # each term's share of the title, by rarity
    excerpt: str  # all of a short text, or the part around its best window
    coverage: float  # the share of the question's terms that it holds, by rarity


Candidates = Mapping[int, Candidate]


class Measure:
    def __init__(self, terms: Sequence[str], vector: Vectors, lexicon: Lexicon, centre: Vectors | None) -> None:
        self._vector, self._centre = centred(vector, centre), centre
        self._lexicon = lexicon
        self._rarity = {term: lexicon.rarity(term) for term in sorted(terms)}
        self._padded = [(term, f" {term} ") for term in self._rarity]
        self._pairs = {pair: " {} {} ".format(*pair) for pair in pairwise(terms)}
        self._mean_length = lexicon.mean_length

    def candidate(self, row: SearchRow, windows: Sequence[Window | Row]) -> Candidate:
        vector, similarity = self._vector, -inf
        keywords, best_similarity, best = -1.0, -inf, 0
        matches: dict[str, float] = {}
        for place, window in enumerate(windows):
            own = centred(np.frombuffer(window.vector, "<f4"), self._centre)
            if (cosine := float(own.dot(self._vector))) > similarity:
                vector, similarity = own, cosine
            held = self._matches(window.terms)
            if (total := fsum(held.values()), cosine) >= (keywords, best_similarity):
                keywords, best_similarity, best, matches = total, cosine, place, held
        pairs = sum(map(f" {windows[best].terms} ".__contains__, self._pairs.values())) if len(matches) > 1 else 0
        excerpt = row.text
        if len(excerpt) > _EXCERPT_CHARS:
            start = max(0, int(len(excerpt) * (best + 0.5) / len(windows)) - _EXCERPT_CHARS // 2)
            excerpt = excerpt[start : start + _EXCERPT_CHARS]
        title = self._lexicon.title_shares(title_terms(row.title)) if row.title else {}
        coverage = fsum(map(self._rarity.__getitem__, matches)) / (fsum(self._rarity.values()) or 1)
        return Candidate(row, vector, similarity, matches, keywords, pairs, title, excerpt, coverage)

    def _matches(self, terms: str) -> dict[str, float]:
        # Searching the string is several times quicker than splitting it, and most windows hold few of the terms.
        text = f" {terms} "
        if not (held := [(term, padded) for term, padded in self._padded if padded in text]):
            return {}
        text = text.replace(" ", "  ")  # so that a term that follows itself is counted twice
        damping = _SATURATION * (1 - _LENGTH_BIAS + _LENGTH_BIAS * (terms.count(" ") + 1) / self._mean_length)
        return {term: self._rarity[term] / (1 + damping / text.count(padded)) for term, padded in held}


def title_match(shares: Mapping[str, float], terms: frozenset[str]) -> float:
    """Squared, because half of a title is much less than half a reference to it."""
    return 0.0 if terms.isdisjoint(shares) else fsum(map(shares.__getitem__, terms.intersection(shares))) ** 2
