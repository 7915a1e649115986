"""A memory under consideration, measured against the question."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from math import fsum, log

import numpy as np

from graphmem._core.records import Window
from graphmem._index.lexicon import Lexicon, Title, title_terms
from graphmem._ledger.search_reads import SearchRow
from graphmem._models.embedder import Vectors

_SATURATION = 1.2  # BM25's k1
_LENGTH_BIAS = 0.5  # BM25's b, below the usual 0.75 because a longer turn usually says more
_DISTINCT_TITLE = 0.6  # of the greatest rarity; a title such as "Overview" falls short, and counts for less
_EXCERPT_CHARS = 2_000


@dataclass(frozen=True, slots=True)
class Candidate:
    """A long memory is measured by its best windows, so its length earns it nothing."""

    row: SearchRow
    vector: Vectors
    similarity: float
    matches: Mapping[str, float]  # BM25, for each term of the question that it holds
    keywords: float  # their sum
    pairs: int  # adjacent terms of the question that are adjacent in it too
    title: Mapping[str, float]  # each term's share of the title, by rarity
    excerpt: str  # all of a short text, or the part around its best window


Candidates = Mapping[int, Candidate]


class Measure:
    def __init__(self, terms: Sequence[str], vector: Vectors, lexicon: Lexicon) -> None:
        self._vector = vector
        self._rarity = {term: lexicon.rarity(term) for term in sorted(terms)}
        self._pairs = set(pairwise(terms))
        self._mean_length = lexicon.mean_length
        least = _DISTINCT_TITLE * log(lexicon.windows + 1)
        self.title_shares = cache(partial(_title_shares, rarity=cache(lexicon.rarity), least=least))

    def candidate(self, row: SearchRow, windows: Sequence[Window]) -> Candidate:
        vectors = [np.frombuffer(window.vector, "<f4") for window in windows]
        similarities = [float(vector.dot(self._vector)) for vector in vectors]
        nearest = similarities.index(max(similarities))
        terms = [window.terms.split() for window in windows]
        matches = [self._matches(each) for each in terms]
        keywords, _, best = max((fsum(each.values()), similarities[i], i) for i, each in enumerate(matches))
        start = max(0, int(len(row.text) * (best + 0.5) / len(windows)) - _EXCERPT_CHARS // 2)
        return Candidate(
            row=row,
            vector=vectors[nearest],
            similarity=similarities[nearest],
            matches=matches[best],
            keywords=keywords,
            pairs=len(self._pairs.intersection(pairwise(terms[best]))) if len(matches[best]) > 1 else 0,
            title=self.title_shares(title_terms(row.title)),
            excerpt=row.text if len(row.text) <= _EXCERPT_CHARS else row.text[start : start + _EXCERPT_CHARS],
        )

    def _matches(self, terms: list[str]) -> dict[str, float]:
        damping = _SATURATION * (1 - _LENGTH_BIAS + _LENGTH_BIAS * len(terms) / self._mean_length)
        held = sorted(self._rarity.keys() & terms)
        return {term: self._rarity[term] / (1 + damping / terms.count(term)) for term in held}


def _title_shares(title: Title, rarity: Callable[[str], float], least: float) -> dict[str, float]:
    rarities = {term: rarity(term) for term in sorted(title)}
    total = max(least, sum(rarities.values()))
    return {term: each / total for term, each in rarities.items()}


def title_match(shares: Mapping[str, float], terms: frozenset[str]) -> float:
    """Squared, because half of a title is much less than half a reference to it."""
    return fsum(map(shares.__getitem__, terms.intersection(shares))) ** 2
