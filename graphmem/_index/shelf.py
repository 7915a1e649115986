"""Vectors in memory, each in a numbered slot, searched exactly."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]
Scored = list[tuple[float, int]]  # a slot's score and its memory

_SPARE = 256  # slots


class Shelf:
    """A removal only empties slots. Its owner starts a new shelf once this one `is_sparse`."""

    def __init__(self) -> None:
        self.slots: dict[int, range] = {}  # by memory
        self._vectors = np.zeros((0, 0), np.float32)
        self._owners = np.zeros(0, np.int64)
        self._used = self._emptied = 0

    @property
    def owners(self) -> NDArray[np.int64]:
        """The memory in each slot, or 0."""
        return self._owners[: self._used]

    @property
    def is_sparse(self) -> bool:
        return 2 * self._emptied > self._used + _SPARE

    def add(self, number: int, vectors: Sequence[Scores]) -> range:
        start, self._used = self._used, self._used + len(vectors)
        if self._used > len(self._owners):
            self._vectors = np.resize(self._vectors, (3 * self._used // 2 + _SPARE, len(vectors[0])))
            self._owners = np.resize(self._owners, len(self._vectors))
        self._vectors[start : self._used], self._owners[start : self._used] = vectors, number
        self.slots[number] = range(start, self._used)
        return self.slots[number]

    def remove(self, number: int) -> None:
        slots = self.slots.pop(number)
        self._owners[slots.start : slots.stop] = 0
        self._emptied += len(slots)

    def vectors_of(self, number: int) -> Scores:
        return self._vectors[self.slots[number].start : self.slots[number].stop]

    def cosines(self, vector: Scores) -> Scores:
        if not self._used:
            return np.zeros(0, np.float32)
        found: Scores = np.einsum("ij,j->i", self._vectors[: self._used], vector)  # BLAS would start threads
        return found

    def best(self, scores: Scores, allowed: NDArray[np.bool_], limit: int) -> Scored:
        slots = np.flatnonzero(allowed & (self.owners > 0))
        if len(slots) > limit:  # ties go to the older memory, wherever it lies, so that no result depends on the past
            slots = slots[scores[slots] >= np.partition(scores[slots], -limit)[-limit]]
        slots = slots[np.lexsort((self.owners[slots], -scores[slots]))[:limit]]
        return list(zip(scores[slots].tolist(), self.owners[slots].tolist(), strict=True))
