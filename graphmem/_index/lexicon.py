"""Counts of a namespace's terms, titles and speakers, kept in memory beside its LanceDB table.

Lance's own statistics count deleted rows until a compaction, so scores built on them would depend on a store's past.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from typing import Any, TypeVar

from graphmem._text.terms import terms_of

_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")
_COMMON_IN_TITLES = 64  # a term in more titles than this leads to none of them
_DISTINCT_TITLE = 0.6  # of the greatest rarity; a title such as "Overview" falls short, and counts for less
_COMMON_TITLE = 500  # memories; a title that more of them share is a label, and names no subject

Title = frozenset[str]
K = TypeVar("K")
V = TypeVar("V")


@lru_cache(maxsize=20_000)
def title_terms(title: str | None) -> Title:
    """Text that refers to "Mercury (service)" says only "Mercury"."""
    return frozenset(terms_of(_QUALIFIER.sub("", title))) if title else frozenset()


class Lexicon:
    def __init__(self) -> None:
        self.windows = 0
        self._length = 0
        self._frequency: Counter[str] = Counter()  # how many windows hold each term
        self._titled: dict[Title, set[int]] = defaultdict(set)
        self._titles_with: dict[str, set[Title]] = defaultdict(set)
        self._shares: dict[Title, dict[str, float]] = {}  # until the counts change
        self._said_by: dict[str, set[int]] = defaultdict(set)
        self._speakers_with: dict[str, set[str]] = defaultdict(set)  # by the first word of the name

    @property
    def mean_length(self) -> float:
        return self._length / self.windows if self._length else 1.0

    def frequency(self, term: str) -> int:
        return self._frequency.get(term, 0)

    def rarity(self, term: str) -> float:
        """BM25's inverse document frequency."""
        return math.log((self.windows + 1) / (self._frequency.get(term, 0) + 0.5))

    def damping(self, length: Any) -> Any:
        """BM25's, with the constants that Lance uses, for one window or an array of them."""
        return 1.2 * (0.25 + 0.75 * length / self.mean_length)

    def bm25(self, terms: Sequence[str], wanted: Set[str]) -> float:
        damping = self.damping(len(terms))
        return math.fsum(self.rarity(term) / (1 + damping / terms.count(term)) for term in wanted & set(terms))

    def title_shares(self, title: Title) -> dict[str, float]:
        """Each term's share of a title, by rarity."""
        if (shares := self._shares.get(title)) is None:
            rarities = {term: self.rarity(term) for term in sorted(title)}
            total = max(_DISTINCT_TITLE * math.log(self.windows + 1), sum(rarities.values()))
            shares = self._shares[title] = {term: each / total for term, each in rarities.items()}
        return shares

    def titles_with(self, terms: Iterable[str]) -> set[Title]:
        found = (self._titles_with.get(term, ()) for term in terms)
        return {title for titles in found if len(titles) <= _COMMON_IN_TITLES for title in titles}

    def titled(self, title: Title) -> list[int]:
        numbers = self._titled.get(title, ())
        return sorted(numbers) if len(numbers) <= _COMMON_TITLE else []

    def speakers_among(self, text: str) -> list[str]:
        """The speakers whose first name is a word of `text`."""
        return sorted({name for word in _words(text) for name in self._speakers_with.get(word, ())})

    def count_windows(self, terms: Sequence[str], *, sign: int) -> None:
        self._shares.clear()
        frequency: Counter[str] = Counter()
        for text in terms:
            split = text.split()
            frequency.update(set(split))
            self._length += sign * len(split)
        for term, count in frequency.items():
            self._frequency[term] += sign * count
            if not self._frequency[term]:
                del self._frequency[term]
        self.windows += sign * len(terms)

    def add_memory(self, number: int, title: str | None, speaker: str | None) -> None:
        if terms := title_terms(title):
            self._titled[terms].add(number)
            for term in terms:
                self._titles_with[term].add(terms)
        if speaker and (words := _words(speaker)):
            self._said_by[speaker].add(number)
            self._speakers_with[words[0]].add(speaker)

    def remove_memory(self, number: int, title: str | None, speaker: str | None) -> None:
        if (terms := title_terms(title)) and _take_last(self._titled, terms, number):
            for term in terms:
                _take_last(self._titles_with, term, terms)
        if speaker and (words := _words(speaker)) and _take_last(self._said_by, speaker, number):
            _take_last(self._speakers_with, words[0], speaker)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _take_last(sets: dict[K, set[V]], key: K, member: V) -> bool:
    """Removes a member, and says whether it was the last one under its key."""
    sets[key].discard(member)
    if sets[key]:
        return False
    del sets[key]
    return True
