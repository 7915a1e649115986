"""The windows that no LanceDB table has, searched in memory: all of a small namespace, and the latest of a large.

Each append to a table leaves a fragment, which slows every search until a compaction, and a read must wait for neither.
"""

from array import array
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence, Set
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphmem._index.lexicon import Lexicon
from graphmem._index.shelf import Scored, Scores, Shelf


class Condition(NamedTuple):
    """A selection, as both parts of the index apply it. It holds only digests and numbers, so nothing can inject."""

    labels: Sequence[Sequence[str]] = ()  # one of each
    since: int | None = None
    until: int | None = None
    numbers: Collection[int] | None = None
    but: Sequence[int] = ()


class Row(NamedTuple):
    """A row of the table."""

    memory: int
    vector: bytes
    terms: str
    title: str | None
    speaker: str | None
    labels: list[str]
    occurred_at: int


Mask = NDArray[np.bool_]


class Recent:
    def __init__(self) -> None:
        self.rows: dict[int, Sequence[Row]] = {}  # by memory
        self._start_again()

    def add(self, number: int, rows: Sequence[Row]) -> None:
        self.rows[number] = rows
        slots = self._shelf.add(number, [np.frombuffer(row.vector, "<f4") for row in rows])
        for slot, row in zip(slots, rows, strict=True):
            terms = row.terms.split()
            self._lengths.append(len(terms))
            self._times.append(row.occurred_at)
            for term in terms:
                self._holding[term].append(slot)
            for label in row.labels:
                self._labelled[label].append(slot)

    def remove(self, number: int) -> Sequence[Row]:
        rows = self.rows.pop(number)
        self._shelf.remove(number)
        if self._shelf.is_sparse:
            self._start_again()
        return rows

    def meeting(self, condition: Condition) -> Mask:
        owners = self._shelf.owners
        mask = np.ones(len(owners), bool)
        for choices in condition.labels:
            mask &= sum(self._counts(self._labelled, label) for label in choices) > 0
        if condition.since is not None:
            mask &= np.array(self._times) >= condition.since
        if condition.until is not None:
            mask &= np.array(self._times) < condition.until
        if condition.numbers is not None:
            mask &= np.isin(owners, list(condition.numbers))
        return mask & ~np.isin(owners, condition.but) if condition.but else mask

    def nearest(self, vector: Scores, condition: Condition, limit: int) -> Scored:
        return self._shelf.best(self._shelf.cosines(vector), self.meeting(condition), limit)

    def matching(self, terms: Set[str], lexicon: Lexicon, condition: Condition, limit: int) -> Scored:
        damping, scores = lexicon.damping(np.array(self._lengths)), np.zeros(len(self._lengths), np.float32)
        for term in sorted(terms):
            counts = self._counts(self._holding, term)
            scores += lexicon.rarity(term) * counts / (counts + damping)
        return self._shelf.best(scores, self.meeting(condition) & (scores > 0), limit)

    def _counts(self, slots: Mapping[str, Sequence[int]], key: str) -> NDArray[np.int64]:
        return np.bincount(np.array(slots.get(key, ()), np.int64), minlength=len(self._lengths))

    def _start_again(self) -> None:
        self._shelf, self._lengths, self._times = Shelf(), array("i"), array("q")
        self._holding: dict[str, array[int]] = defaultdict(partial(array, "i"))  # a slot for each time that it is used
        self._labelled: dict[str, array[int]] = defaultdict(partial(array, "i"))
        for number, rows in self.rows.items():
            self.add(number, rows)
