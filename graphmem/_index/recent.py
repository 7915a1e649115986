"""The windows that the LanceDB table does not have yet, searched in memory meanwhile.

Each append to a table leaves a fragment, which slows every search until a compaction, and a read must wait for neither.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence, Set
from typing import Any, NamedTuple

import numpy as np

from graphmem._index.lexicon import Lexicon

Scored = list[tuple[float, int]]  # a window's score and its memory


class Row(NamedTuple):
    """A row of the table."""

    memory: int
    vector: bytes
    terms: str
    title: str | None
    speaker: str | None
    labels: list[str]
    occurred_at: int


class Recent:
    def __init__(self) -> None:
        self.rows: dict[int, Sequence[Row]] = {}  # by memory
        self._holding: dict[str, set[int]] = defaultdict(set)  # the memories with each term
        self._vectors: tuple[Any, list[int]] | None = None

    def add(self, number: int, rows: Sequence[Row]) -> None:
        self.rows[number], self._vectors = rows, None
        for term in _terms_in(rows):
            self._holding[term].add(number)

    def remove(self, number: int) -> Sequence[Row]:
        rows, self._vectors = self.rows.pop(number), None
        for term in _terms_in(rows):
            self._holding[term].remove(number)
            if not self._holding[term]:
                del self._holding[term]
        return rows

    def nearest(self, vector: Any, allowed: Collection[int], limit: int) -> Scored:
        if not allowed:
            return []
        if self._vectors is None:
            rows = [row for each in self.rows.values() for row in each]
            matrix = np.frombuffer(b"".join(row.vector for row in rows), "<f4").reshape(len(rows), -1)
            self._vectors = matrix, [row.memory for row in rows]
        matrix, numbers = self._vectors
        scored = zip(np.einsum("ij,j->i", matrix, vector).tolist(), numbers, strict=True)  # BLAS would start threads
        return sorted((each for each in scored if each[1] in allowed), reverse=True)[:limit]

    def matching(self, terms: Set[str], lexicon: Lexicon, allowed: Collection[int], limit: int) -> Scored:
        promise: dict[int, float] = defaultdict(float)
        for term in sorted(terms):
            rarity = lexicon.rarity(term)
            for number in self._holding.get(term, ()):
                promise[number] += rarity
        likely = sorted(((score, n) for n, score in promise.items() if n in allowed), reverse=True)[: 2 * limit]
        scored = ((lexicon.bm25(row.terms.split(), terms), n) for _, n in likely for row in self.rows[n])
        return [each for each in scored if each[0]]


def _terms_in(rows: Sequence[Row]) -> set[str]:
    return {term for row in rows for term in row.terms.split()}
