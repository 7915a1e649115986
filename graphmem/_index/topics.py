"""The latest notes of a namespace by what they bear on, in memory only."""

from array import array
from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np

from graphmem._index.in_memory import InMemoryOnly
from graphmem._index.shelf import Scored, Scores, Shelf
from graphmem._ledger.ledger import Session
from graphmem._ledger.notes import Note
from graphmem_extractors._records import Topic

MOST_NOTES = 20_000  # 45 MB, and 3 ms to search


def vector_of(topic: Topic) -> Scores:
    return np.frombuffer(topic.vector, "<f2").astype(np.float32)


class Topics(InMemoryOnly):
    def __init__(self, _: Path | None = None) -> None:
        self.notes: dict[int, Note] = {}
        self._start_again()

    def load(self, session: Session) -> None:
        self._take_in(session, session.notes.latest(MOST_NOTES))

    def apply(self, session: Session, since: int, wait: Callable[[], None]) -> bool:
        self._take_in(session, list(map(int, session.feed.since("memory", since))))
        return False  # search finds a note without its topic

    def add(self, note: Note) -> None:
        self.notes[note.number] = note
        self._shelf.add(note.number, [vector_of(note.topic)])
        self._speakers.append(self._codes.setdefault(note.speaker, len(self._codes)))

    def nearest(self, vector: Scores, limit: int) -> Scored:
        return self._shelf.best(self._shelf.cosines(vector), self._shelf.owners > 0, limit)

    def nearest_of(self, speaker: str | None, vector: Scores, limit: int) -> Scored:
        is_theirs = np.array(self._speakers) == self._codes.get(speaker, -1)
        return self._shelf.best(self._shelf.cosines(vector), is_theirs, limit)

    def cosine(self, number: int, vector: Scores) -> float:
        return float(self._shelf.vectors_of(number)[0].dot(vector))

    def _take_in(self, session: Session, numbers: Collection[int]) -> None:
        self._remove(self.notes.keys() & numbers)
        for note in session.notes.active(sorted(numbers)[-MOST_NOTES:]):
            self.add(note)
        if len(self.notes) > MOST_NOTES:
            self._remove(sorted(self.notes)[: -MOST_NOTES * 19 // 20])
        if self._shelf.is_sparse:
            self._start_again()

    def _remove(self, numbers: Collection[int]) -> None:
        for number in numbers:
            del self.notes[number]
            self._shelf.remove(number)

    def _start_again(self) -> None:
        self._shelf, self._speakers = Shelf(), array("i")
        self._codes: dict[str | None, int] = {}
        for note in list(self.notes.values()):
            self.add(note)
